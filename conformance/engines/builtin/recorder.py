"""Recording the calls that a parser class gets. Only a replay that has failed is recorded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.exchange import Capability, Ids, Script, ToolCall
from ...core.text import quoted
from ...core.trace import RecordedStep, Recording, TraceStep, describe_delta
from ...formats.model import Model
from .calls import ParserCalls

# The methods whose first argument is token ids. All but the last two get the prompt.
_TAKE_IDS = {
    *("start", "set_prompt_token_ids", "adjust_initial_state_from_prompt", "is_reasoning_end"),
    *("extract_content_ids", "count_reasoning_tokens"),
}
_SEND_TEXT = {"extract_reasoning", "extract_reasoning_streaming", "parse", "parse_delta", "finish"}
_FLUSH_TEXT = {"finish_streaming", "get_streaming_fallback_content"}  # they follow one of those
_NOT_CALLED = "(not called)"


def record(
    parser: ParserCalls, model: Model, capability: Capability, script: Script, lag: int
) -> Recording:
    recorder = _Recorder(model)
    parser.wrap(partial(_WatchedParser, recorder.note))
    if capability == "content_ids":
        parser.content_ids(script)
        recorder.end_step("", "", ())
    elif capability == "stream":
        for reasoning, content in parser.deltas(script, lag):
            recorder.end_step(reasoning, content, parser.streamed_calls)
    else:
        recorder.end_step(*parser.reply(script))
    return Recording(recorder.steps)


class _WatchedParser:
    """A parser that reports each call of one of its methods."""

    def __init__(self, note: Callable[..., None], parser: Any) -> None:
        self._note, self._parser = note, parser

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._parser, name)
        return partial(self._call, name, member) if callable(member) else member

    def _call(self, name: str, method: Any, /, *arguments: Any, **keywords: Any) -> Any:
        answer = method(*arguments, **keywords)
        self._note(name, arguments, keywords, answer)
        return answer


class _Recorder:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._calls: list[RecordedStep] = []  # of the engine's current step
        self.steps: list[RecordedStep] = []

    def note(
        self, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any], answer: object
    ) -> None:
        text, ids = self._given(method, arguments, keywords)
        step = RecordedStep(TraceStep(method, text, ids, self._returned(method, answer)))
        if method in _FLUSH_TEXT:
            content = _text(getattr(answer, "content", answer))
            step = replace(step, reasoning=_text(getattr(answer, "reasoning", "")), content=content)
        self._calls.append(step)

    def end_step(self, reasoning: str, content: str, calls: tuple[ToolCall, ...]) -> None:
        """Share out what the client got in this step among the calls that returned it."""
        made, self._calls = self._calls, []
        if content and not any(step.shown.method in _SEND_TEXT for step in made):
            note = "reasoning has ended, so this is content"
            made.append(RecordedStep(TraceStep(_NOT_CALLED, content, (), note)))
        shared: list[RecordedStep] = []
        for step in reversed(made):
            if step.shown.method in (*_SEND_TEXT, _NOT_CALLED):
                step = RecordedStep(step.shown, step.shown.text, reasoning, content)
            elif not reasoning.endswith(step.reasoning):  # vLLM may keep only a flush's content
                step = replace(step, reasoning="")
            reasoning = reasoning.removesuffix(step.reasoning)
            content = content.removesuffix(step.content)
            shared.append(replace(step, calls=calls))
        self.steps += reversed(shared)

    def _given(
        self, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[str, Ids]:
        if method in _TAKE_IDS:
            return self._model.decode(list(arguments[0])), tuple(arguments[0])
        match method:
            case "extract_reasoning_streaming":
                return arguments[2], tuple(arguments[5])
            case "is_reasoning_end_streaming":
                return "", tuple(arguments[1])
            case "parse_delta":
                return keywords["delta_text"], tuple(keywords["delta_token_ids"])
            case "extract_reasoning" | "parse" | "get_streaming_fallback_content":
                return arguments[0], tuple(keywords.get("model_output_token_ids", ()))
        return "", ()

    def _returned(self, method: str, answer: Any) -> str:
        """The caller checks the answer's type afterwards, so any type must do here."""
        if answer is None or isinstance(answer, bool):
            return str(answer)
        if isinstance(answer, str):
            return quoted(answer)
        if method == "extract_content_ids":
            size = len(self._model.tokenizer)
            if all(isinstance(token, int) and 0 <= token < size for token in answer):
                return f"the ids of {quoted(self._model.decode(list(answer)) or None)}"
            return "unknown ids"
        if isinstance(answer, tuple | list) and len(answer) >= 2:
            functions = (answer[2] or ()) if len(answer) > 2 else ()
            return describe_delta(_text(answer[0]), _text(answer[1]), _calls(functions))
        parts = getattr(answer, "tool_calls", None) or ()
        return describe_delta(
            _text(getattr(answer, "reasoning", None)),
            _text(getattr(answer, "content", None)),
            _calls([getattr(part, "function", None) for part in parts]),
        )


def _calls(functions: Any) -> list[ToolCall]:
    return [
        ToolCall(_text(getattr(one, "name", None)), _text(getattr(one, "arguments", None)))
        for one in functions
    ]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
