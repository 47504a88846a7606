"""The adapter for SGLang, whose processes each call `register` through an entry point.

SGLang guesses from the request whether the model will reason, and shows a detector no prompt. So
two of its plugin hooks read the prompt, and tell the grammar and the detector what it says.
"""

from __future__ import annotations

from typing import Any

from sglang.srt.parser.reasoning_parser import (
    BaseReasoningFormatDetector,
    ReasoningParser,
    StreamingParseResult,
)
from sglang.srt.plugins.hook_registry import HookRegistry, HookType

from ..plugins.family_facts import HAS_SPECIAL_MARKERS, PARSER_NAME, STOP_TOKENS, FamilyParser

# The prompt's state is noted among the template's arguments, after the template has run. Only
# those get from the request that is rendered to the request that is parsed, in every API.
STATE_ARGUMENT = "thinkcheck_prompt_state"


class ThinkcheckDetector(BaseReasoningFormatDetector):  # type: ignore[misc]
    """Until `start` is called, it is SGLang's own detector with the family's markers."""

    def __init__(self, tokenizer: Any = None, **options: Any) -> None:
        call = FamilyParser.tool_call
        super().__init__(
            FamilyParser.opener,
            FamilyParser.closer,
            think_excluded_tokens=[
                text for text in (call, *STOP_TOKENS) if text in FamilyParser.tokens
            ],
            tool_start_token=call,
            thinks_internally=not FamilyParser.prompt_opens,
            reasoning_default=reasoning_default(),
            **options,
        )
        self.think_start_self_label = FamilyParser.label
        # Only SGLang's own detector can return the reasoning in place of an empty answer.
        self._tokenizer = None if options.get("force_nonempty_content") else tokenizer
        self._parser: Any = None
        self._unsent: list[str] = []

    def start(self, state: str) -> None:
        if self._tokenizer is not None:
            self._parser = FamilyParser(self._tokenizer, chat_template_kwargs={})
            self._parser.start_state = state
            self._in_reasoning = state == "open"

    def detect_and_parse(self, text: str) -> StreamingParseResult:
        if self._parser is None:
            return super().detect_and_parse(text)
        reasoning, content = self._parser.extract_reasoning(text, None)
        return StreamingParseResult(normal_text=content, reasoning_text=reasoning)

    def parse_streaming_increment(self, new_text: str) -> StreamingParseResult:
        if self._parser is None:
            return super().parse_streaming_increment(new_text)
        delta = self._parser.extract_reasoning_streaming("", "", new_text, (), (), ())
        self._in_reasoning = not self._parser.is_answering
        return self._result(delta, send=self.stream_reasoning or not self._in_reasoning)

    def finish(self) -> StreamingParseResult:
        if self._parser is None:
            return super().finish()
        return self._result(self._parser.finish(), send=True)

    def _result(self, delta: Any, *, send: bool) -> StreamingParseResult:
        """With `stream_reasoning` off, the reasoning is sent in one piece when it has ended."""
        if delta and delta.reasoning:
            self._unsent.append(delta.reasoning)
        reasoning = ""
        if send:
            reasoning, self._unsent = "".join(self._unsent), []
        return StreamingParseResult(normal_text=delta and delta.content, reasoning_text=reasoning)


def reasoning_default() -> str:
    """SGLang's name for the thinking switch. It is used where the template does not show one."""
    switch = FamilyParser.switch
    if switch not in ("thinking", "enable_thinking") or FamilyParser.off_values:
        return "always"
    return str(switch) if FamilyParser.thinks_by_default else f"explicit_{switch}"


def read_prompt(rendered: Any, serving: Any, request: Any, *_: Any, **__: Any) -> None:
    """Runs after SGLang has rendered a request's messages."""
    if serving.reasoning_parser != PARSER_NAME:
        return
    tokenizer, arguments = serving.tokenizer_manager.tokenizer, request.chat_template_kwargs or {}
    ids = rendered.prompt_ids
    if not ids or isinstance(ids, str):  # the prompt of a multimodal model is still text
        ids = tokenizer.encode(ids or rendered.prompt, add_special_tokens=False)
    parser = FamilyParser(tokenizer, chat_template_kwargs=arguments)
    parser.start(ids)
    rendered.require_reasoning = parser.start_state != "closed"
    request.chat_template_kwargs = {**arguments, STATE_ARGUMENT: parser.start_state}
    if HAS_SPECIAL_MARKERS:
        request.skip_special_tokens = rendered.skip_special_tokens = False


def start_detector(_: None, parser: Any, *args: Any, **kwargs: Any) -> None:
    """Runs after SGLang has built a `ReasoningParser`, whose fourth argument is the request."""
    request = args[3] if len(args) > 3 else kwargs.get("request")
    state = (getattr(request, "chat_template_kwargs", None) or {}).get(STATE_ARGUMENT)
    if isinstance(parser.detector, ThinkcheckDetector) and state in ("open", "closed", "undecided"):
        parser.detector.start(state)


def register() -> None:
    ReasoningParser.DetectorMap[PARSER_NAME] = ThinkcheckDetector
    HookRegistry.register(
        "sglang.srt.entrypoints.openai.serving_chat.OpenAIServingChat._process_messages",
        read_prompt,
        HookType.AFTER,
    )
    HookRegistry.register(
        "sglang.srt.parser.reasoning_parser.ReasoningParser.__init__",
        start_detector,
        HookType.AFTER,
    )
