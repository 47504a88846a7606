"""The adapter for vLLM.

vLLM builds one parser in its front end, to split a reply, and one in its scheduler, to tell when a
grammar starts. Once a stream has left reasoning, vLLM gives the rest to its own tool parser.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, wraps
from typing import Any, NamedTuple

from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest, DeltaMessage
from vllm.entrypoints.openai.responses.protocol import ResponsesRequest
from vllm.reasoning import ReasoningParser, ReasoningParserManager

from thinkcheck.parsers.base import PART_OF_A_CHARACTER

from ..plugins.family_facts import HAS_SPECIAL_MARKERS, PARSER_NAME, STOP_TOKENS, FamilyParser

TOKENS_IN_A_CHARACTER = 4


class ReasoningEnd(NamedTuple):
    offset: int
    implicit: bool  # whether the token that ends reasoning is part of the answer


class OutputIds:
    """Finds where the answer starts among an output's ids, which may run ahead of its text."""

    def __init__(self, parser: FamilyParser, stop_ids: frozenset[int]) -> None:
        self.ids: list[int] = []
        self.answer_start = self.reasoning_tokens = 0
        self.has_answer = parser.start_state == "closed"
        self._decode, self._splitter = parser.decode_cached, parser.new_splitter()
        self._stop_ids = stop_ids
        self._lengths: list[int] = []  # of each token's text, up to the answer

    def extend(self, ids: Iterable[int]) -> None:
        for token in ids:
            self.ids.append(token)
            if not self.has_answer:
                self._read()

    def _read(self) -> None:
        unread = self.ids[len(self._lengths) :]
        text = "" if unread[-1] in self._stop_ids else self._decode(unread)
        if text.endswith(PART_OF_A_CHARACTER) and len(unread) < TOKENS_IN_A_CHARACTER:
            return
        self._lengths.append(len(text))
        if len(unread) > 1:
            self._lengths += [0] * (len(unread) - 1)
        reasoning, content = self._splitter.feed(text)
        self.has_answer = self._splitter.is_answering
        if reasoning:
            self.reasoning_tokens = len(self.ids)
        if self.has_answer:
            self.answer_start, missing = len(self.ids), len(content)
            while missing > 0:
                self.answer_start -= 1
                missing -= self._lengths[self.answer_start]


class ChoiceStream:
    """The streamed output of one choice."""

    def __init__(self, parser: FamilyParser, stop_ids: frozenset[int]) -> None:
        self.output = OutputIds(parser, stop_ids)
        self._parser, self._stop_ids = copy(parser), stop_ids
        self._held_call = ""

    @property
    def has_ended(self) -> bool:
        return bool(self._held_call or self._parser.is_answering)

    def feed(self, text: str, ids: Sequence[int]) -> DeltaMessage | None:
        self.output.extend(ids)
        delta = self._parser.extract_reasoning_streaming("", "", text, (), (), ids)
        if not self._must_flush(delta, ids):
            if delta and not delta.content:  # the usual step, which this makes quicker
                return DeltaMessage(reasoning=delta.reasoning)
            return self._message(delta)
        rest, call = self._parser.finish(), self._parser.tool_call
        if call and rest and rest.content and rest.content.startswith(call):
            self._held_call = rest.content
        return self._message(delta, rest)

    def _must_flush(self, delta: Any, ids: Sequence[int]) -> bool:
        """vLLM says that a stream is over only when it is too late to ask the tool parser.

        So what is held back goes out with the stop token.
        """
        return bool(ids) and ids[-1] in self._stop_ids

    def finish(self) -> DeltaMessage | None:
        return self._message(self._parser.finish())

    def content_ids(self) -> list[int]:
        """The tool parser finds its markers by id, and they may have come in earlier steps."""
        if self.output.has_answer:
            return self.output.ids[self.output.answer_start :]
        # The content is a call that was held, since an answer might still have followed it.
        return list(self._parser.tokenizer.encode(self._held_call, add_special_tokens=False))

    @staticmethod
    def _message(*deltas: Any) -> DeltaMessage | None:
        fields: dict[str, str] = {}
        for delta in filter(None, deltas):
            if delta.reasoning:
                fields["reasoning"] = fields.get("reasoning", "") + delta.reasoning
            if delta.content:
                fields["content"] = fields.get("content", "") + delta.content
        return DeltaMessage(**fields) if fields else None


class OlderChoiceStream(ChoiceStream):
    """Older releases never say that a stream is over, so the token limit would lose held text."""

    def __init__(
        self, parser: FamilyParser, stop_ids: frozenset[int], end_ids: frozenset[int]
    ) -> None:
        super().__init__(parser, stop_ids)
        self._end_ids = end_ids
        self._has_reasoned = self._has_end = False

    def _must_flush(self, delta: Any, ids: Sequence[int]) -> bool:
        """Reasoning that looks like a marker need not wait, if no marker's token has come."""
        self._has_reasoned |= bool(delta and delta.reasoning and delta.reasoning.strip())
        self._has_end |= not self._end_ids.isdisjoint(ids)
        return (self._has_reasoned and not self._has_end) or super()._must_flush(delta, ids)


class ThinkcheckParser(ReasoningParser):  # type: ignore[misc]
    engine_based_streaming = True  # vLLM then need not join the output so far at every step
    reasoning_start_str = FamilyParser.opener
    reasoning_end_str = FamilyParser.bridge + FamilyParser.closer
    start_token, end_token = reasoning_start_str, reasoning_end_str  # their names in older releases

    def __init__(self, tokenizer: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(tokenizer, *args, **kwargs)
        # vLLM hides null arguments from the template, so the model never saw them.
        given = kwargs.get("chat_template_kwargs") or {}
        arguments = {name: value for name, value in given.items() if value is not None}
        self._parser = parser = FamilyParser(tokenizer, chat_template_kwargs=arguments)
        # Some of vLLM's tool parsers drop a block of reasoning that they find in the content.
        parser.opens_late = True
        for token in parser.tokens:
            if token in parser.closer and parser.token_id(token) is None:
                raise ValueError(
                    f"this plugin is for {parser.families[0]}, but {token!r} is no token here"
                )
        closers = {parser.closer, *(closer for _, closer in parser.variants)}
        self._closer_ids = self._ids_of(closers)
        self._closers_are_tokens = len(self._closer_ids) == len(closers)
        self._call_ids = self._ids_of([parser.tool_call] if parser.tool_call else [])
        self._stop_ids = self._ids_of(STOP_TOKENS)
        self._stream = self._new_stream()

    def adjust_request(self, request: Any) -> Any:
        if HAS_SPECIAL_MARKERS:
            request.skip_special_tokens = False
        return request

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        return bool(self._parser.is_reasoning_end(input_ids))

    # The scheduler's questions.

    @property
    def implicit_reasoning_end_token_ids(self) -> frozenset[int]:
        return self._call_ids

    def find_reasoning_end(self, token_ids: Sequence[int]) -> ReasoningEnd | None:
        """None has vLLM ask `is_reasoning_end_streaming`, which sees the earlier tokens too."""
        for offset, token in enumerate(token_ids):
            if token in self._closer_ids or token in self._call_ids:
                return ReasoningEnd(offset, token in self._call_ids)
        return ReasoningEnd(len(token_ids), False) if self._closers_are_tokens else None

    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Iterable[int]
    ) -> bool:
        """Only a closer counts. vLLM would start the grammar in the middle of anything else."""
        if self._closers_are_tokens:
            return not self._closer_ids.isdisjoint(delta_ids)
        step = input_ids, list(delta_ids)
        parser = self._parser
        return bool(parser.has_recent_closer(*step) and parser.is_reasoning_end_streaming(*step))

    # The front end's questions.

    def set_prompt_token_ids(self, prompt_token_ids: Sequence[int]) -> None:
        self._parser.start(prompt_token_ids)
        self._stream = self._new_stream()

    adjust_initial_state_from_prompt = set_prompt_token_ids

    def extract_reasoning(self, model_output: str, request: Any) -> tuple[str | None, str | None]:
        self._stream = self._new_stream()  # tokens are counted anew
        reasoning, content = self._parser.extract_reasoning(model_output, request)
        return reasoning, content

    def extract_reasoning_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
    ) -> DeltaMessage | None:
        return self._stream.feed(delta_text, delta_token_ids)

    def has_engine_confirmed_reasoning_end(self) -> bool:
        return self._stream.has_ended

    def extract_content_ids(self, input_ids: list[int]) -> list[int]:
        return self._stream.content_ids()

    def finish_streaming(self) -> DeltaMessage | None:
        return self._stream.finish()

    def count_reasoning_tokens(self, token_ids: Sequence[int]) -> int:
        output = self._stream.output
        if not output.has_answer:
            output.extend(token_ids[len(output.ids) :])
        return output.reasoning_tokens

    def _new_stream(self) -> ChoiceStream:
        return ChoiceStream(self._parser, self._stop_ids)

    def _ids_of(self, texts: Iterable[str]) -> frozenset[int]:
        return frozenset(one for one in map(self._parser.token_id, texts) if one is not None)


class OlderThinkcheckParser(ThinkcheckParser):
    """For releases such as 0.19, where one parser streams all the choices of a request.

    They show it the prompt only through `is_reasoning_end`, and ask the same of each step's ids.
    """

    def __init__(self, tokenizer: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(tokenizer, *args, **kwargs)
        self._prompt: Sequence[int] = ()
        # vLLM passes a choice's `current_token_ids` again as its next `previous_token_ids`, so
        # that list identifies the choice. It is kept, so that no other list gets its address.
        self._choices: dict[int, tuple[Sequence[int], ChoiceStream]] = {}
        leave_nulls_out_of_last_call_delta()

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        if not input_ids:  # the output before its first step
            return False
        if not self._choices:
            self._prompt = input_ids
            self.set_prompt_token_ids(input_ids)
        if input_ids is self._prompt or input_ids == self._prompt:
            return bool(self._parser.start_state == "closed")
        return self._choices.get(id(input_ids), ((), self._stream))[1].has_ended

    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Iterable[int]
    ) -> bool:
        if self._choices:
            return self._stream.has_ended
        return super().is_reasoning_end_streaming(input_ids, delta_ids)

    def extract_reasoning_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
    ) -> DeltaMessage | None:
        if id(previous_token_ids) in self._choices:
            self._stream = self._choices.pop(id(previous_token_ids))[1]
        elif not previous_token_ids:
            self._stream = self._new_stream()
        self._choices[id(current_token_ids)] = current_token_ids, self._stream
        return self._stream.feed(delta_text, delta_token_ids)

    def _new_stream(self) -> ChoiceStream:
        if not self._closers_are_tokens or (self._parser.tool_call and not self._call_ids):
            return super()._new_stream()
        return OlderChoiceStream(self._parser, self._stop_ids, self._closer_ids | self._call_ids)


def keep_special_tokens(request_class: Any) -> None:
    """Do what `adjust_request` does, in a release that never calls it on a reasoning parser.

    A whole reply comes without its ids, so markers that are left out of its text are lost.
    """
    to_sampling_params = request_class.to_sampling_params

    @wraps(to_sampling_params)
    def with_special_tokens(*args: Any, **kwargs: Any) -> Any:
        params = to_sampling_params(*args, **kwargs)
        if PARSER_NAME in ReasoningParserManager.reasoning_parsers:  # once a server has chosen it
            params.skip_special_tokens = False
        return params

    request_class.to_sampling_params = with_special_tokens


@cache
def leave_nulls_out_of_last_call_delta() -> None:
    """vLLM 0.19 may end a streamed call with `"type": null`, which the openai SDK refuses.

    Its own parsers hide that for some models, by never giving their calls to the tool parser.
    """
    module = sys.modules.get("vllm.entrypoints.openai.chat_completion.serving")
    serving: Any = getattr(module, "OpenAIServingChat", None)
    if create := getattr(serving, "_create_remaining_args_delta", None):

        def without_nulls(*args: Any, **kwargs: Any) -> DeltaMessage:
            return DeltaMessage(**create(*args, **kwargs).model_dump(exclude_none=True))

        serving._create_remaining_args_delta = staticmethod(without_nulls)


if hasattr(ReasoningParser, "engine_based_streaming"):
    ReasoningParserManager.register_module(PARSER_NAME)(ThinkcheckParser)
else:
    ReasoningParserManager.register_module(PARSER_NAME)(OlderThinkcheckParser)
if HAS_SPECIAL_MARKERS and not hasattr(ReasoningParser, "adjust_request"):
    keep_special_tokens(ChatCompletionRequest)
    keep_special_tokens(ResponsesRequest)
