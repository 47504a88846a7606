"""Calling vLLM's current classes in the order of vLLM 0.35.0's chat API.

The server and the engine core each build their own instance. The server's reads the prompt and the
text. The core's gets only the output's steps, and decides where the grammar starts.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ...core.exchange import Ids, Script, ToolCall
from .calls import EngineIds, ParserCalls, Reply
from .replay import pieces
from .returns import (
    ReasoningAndContent,
    are_texts,
    boolean,
    delta_texts,
    pair,
    token_ids,
    wrong_type,
)
from .vllm_front_end import FrontEnd


class VllmCalls(ParserCalls, ABC):
    """What the `reasoning` and `unified` shapes share: the gate, and the steps of a stream."""

    def __init__(self, front_end: FrontEnd) -> None:
        self._front_end = front_end
        self._parser = front_end.new_parser()

    @property
    @abstractmethod
    def _gate(self) -> Any:
        """The engine core's instance."""

    @abstractmethod
    def _step(self, text: str, ids: list[int], *, finished: bool) -> ReasoningAndContent: ...

    def ended_in(self, ids: list[int], delta: Sequence[int]) -> bool:
        return self._start_in(ids, delta) is not None

    def catch_up(self, ids: list[int], delta: Sequence[int]) -> bool:
        # Asking about every token would take quadratic time.
        return self.ended_in(ids, delta[-1:])

    def grammar_start(self, ids: list[int], tokens: Ids) -> int | None:
        return self._start_in(EngineIds([*ids, *tokens]), tokens)

    def guarded_ids(self) -> frozenset[int]:
        return frozenset(getattr(self._gate, "implicit_reasoning_end_token_ids", ()))

    def answers(self, script: Script, *, streaming: bool = True) -> Iterator[bool]:
        """Ignores `streaming`, because after the prompt vLLM prefers the streaming method."""
        return super().answers(script)

    def deltas(self, script: Script, lag: int = 0) -> Iterator[ReasoningAndContent]:
        cut = pieces(self._front_end.detokenized(script), lag)
        self.start(script.prompt_ids)
        for number, (text, ids) in enumerate(cut, start=1):
            yield self._step(text, EngineIds(ids), finished=number == len(cut))
        yield "", ""

    def _start_in(self, ids: list[int], delta: Sequence[int]) -> int | None:
        """The index in `delta` where the grammar starts, if it does. `ids` ends with `delta`."""
        gate, size = self._gate, len(delta)
        found = gate.find_reasoning_end(EngineIds(delta)) if self._has_find_reasoning_end else None
        if found is not None:
            offset, implicit = (getattr(found, name, None) for name in ("offset", "implicit"))
            if not isinstance(offset, int) or implicit is None or not 0 <= offset <= size:
                wanted = "None, or an object with .implicit and an .offset of 0 to len(token_ids)"
                raise wrong_type("find_reasoning_end", found, wanted)
            if offset == size:
                return None
            return offset if implicit else offset + 1
        start = None
        for count in range(size, 0, -1):  # one token at a time, from the last to the first
            so_far = ids if count == size else EngineIds(ids[: count - size])
            if _has_ended(gate, so_far, (delta[count - 1],)):
                start = count
        return start

    @cached_property
    def _has_find_reasoning_end(self) -> bool:
        return hasattr(self._gate, "find_reasoning_end")

    def _set_prompt(self, prompt_ids: Ids) -> None:
        if self.has("set_prompt_token_ids"):
            self._parser.set_prompt_token_ids(EngineIds(prompt_ids))

    def _whole(self, script: Script) -> tuple[str, Any]:
        """The text and the request of a reply that is not streamed."""
        request = self._front_end.adjusted(script.prompt_ids)
        if self.has("is_reasoning_end"):
            self.ended(EngineIds(script.prompt_ids))
        self._set_prompt(script.prompt_ids)
        return "".join(self._front_end.detokenized(script).output_texts), request


class ReasoningCalls(VllmCalls):
    """A ReasoningParser, on a server with no tool parser."""

    @cached_property
    def _gate(self) -> Any:
        front_end, build = self._front_end, type(self._parser)
        return build(
            tokenizer=front_end.tokenizer, chat_template_kwargs=front_end.template_arguments()
        )

    def reply(self, script: Script) -> Reply:
        answer = self._parser.extract_reasoning(*self._whole(script))
        return *pair("extract_reasoning", answer), ()

    def content_ids(self, script: Script) -> list[int]:
        """Feed the whole output as one step. vLLM asks for content ids only once reasoning ends."""
        ids = EngineIds(script.output_ids)
        self.start(script.prompt_ids)
        if self._reasoning_ended:
            return list(ids)
        text = "".join(self._front_end.detokenized(script).output_texts)
        reasoning, content = self._extract(text, ids)
        if self._ends_in(ids):
            return self._extract_content_ids(ids)
        return list(ids) if content and not reasoning else []

    def start(self, prompt_ids: Ids) -> None:
        parser = self._parser
        self._adjusted = self._front_end.adjusted(prompt_ids)
        self._by_deltas = getattr(parser, "engine_based_streaming", False)
        self._gets_every_delta = getattr(parser, "opens_reasoning_in_content", False)
        self._text, self._ids = "", EngineIds()
        self._set_prompt(prompt_ids)
        self._reasoning_ended = self.ended(EngineIds(prompt_ids))
        if not self._reasoning_ended and self.has("adjust_initial_state_from_prompt"):
            parser.adjust_initial_state_from_prompt(EngineIds(prompt_ids))

    def delta(self, *texts_and_ids: Any) -> ReasoningAndContent:
        if not self._by_deltas:
            return super().delta(*texts_and_ids)
        _, _, text, _, _, ids = texts_and_ids
        return super().delta("", text, text, EngineIds(), ids, ids)

    def _step(self, text: str, ids: list[int], *, finished: bool) -> ReasoningAndContent:
        if self._reasoning_ended and not self._gets_every_delta:
            return "", text
        reasoning, content = self._extract(text, ids)
        if self._ends_in(ids) and not self._gets_every_delta:
            self._reasoning_ended = True
            if self.has("extract_content_ids"):
                self._extract_content_ids(ids)
            return reasoning, content + self._flush()[1]
        if not finished:
            return reasoning, content
        content += "" if self._reasoning_ended else self._fallback()
        more_reasoning, more_content = self._flush()
        return reasoning + more_reasoning, content + more_content

    def _extract(self, text: str, ids: list[int]) -> ReasoningAndContent:
        before, earlier = self._text, self._ids
        if not self._by_deltas:
            self._text, self._ids = before + text, EngineIds(earlier + ids)
        return self.delta(before, self._text, text, earlier, self._ids, ids)

    def _extract_content_ids(self, ids: list[int]) -> list[int]:
        return token_ids("extract_content_ids", self._parser.extract_content_ids(ids))

    def _ends_in(self, ids: list[int]) -> bool:
        if not self._by_deltas:
            return _has_ended(self._parser, self._ids, ids)
        method = "has_engine_confirmed_reasoning_end"
        return self.has(method) and boolean(method, getattr(self._parser, method)())

    def _flush(self) -> ReasoningAndContent:
        flushes = self._by_deltas and self.has("finish_streaming")
        return delta_texts("finish_streaming", self._parser.finish_streaming() if flushes else None)

    def _fallback(self) -> str:
        method = "get_streaming_fallback_content"
        text = getattr(self._parser, method)(self._text, self._adjusted) if self.has(method) else ""
        if not are_texts(text):
            raise wrong_type(method, text, "text or None")
        return text or ""


class UnifiedCalls(VllmCalls):
    """A unified Parser, which gets every step and also extracts tool calls."""

    @cached_property
    def _gate(self) -> Any:
        parser = self._front_end.new_parser()
        return getattr(parser, "reasoning_parser", None) or parser

    @property
    def streams(self) -> bool:
        return True

    def reply(self, script: Script) -> Reply:
        answer = self._parser.parse(
            *self._whole(script),
            enable_auto_tools=True,
            model_output_token_ids=EngineIds(script.ids),
        )
        match answer:
            case [reasoning, content, list() | None as calls] if are_texts(reasoning, content):
                return reasoning or "", content or "", tuple(_call("parse", c) for c in calls or ())
        raise wrong_type(
            "parse", answer, "(reasoning, content, tool_calls), each of which may be None"
        )

    def stream(self, script: Script, lag: int) -> Reply:
        reasoning, content, _ = super().stream(script, lag)
        return reasoning, content, self.streamed_calls

    @property
    def streamed_calls(self) -> tuple[ToolCall, ...]:
        return tuple(call for _, call in sorted(self._calls.items()))

    def start(self, prompt_ids: Ids) -> None:
        self._prompt_ids = EngineIds(prompt_ids)
        self._adjusted = self._front_end.adjusted(prompt_ids)
        self._calls: dict[int, ToolCall] = {}

    def delta(self, *texts_and_ids: Any) -> ReasoningAndContent:
        _, _, text, _, _, ids = texts_and_ids
        return self._step(text, ids, finished=False)

    def _step(self, text: str, ids: list[int], *, finished: bool) -> ReasoningAndContent:
        delta = self._parser.parse_delta(
            delta_text=text,
            delta_token_ids=ids,
            request=self._adjusted,
            prompt_token_ids=self._prompt_ids,
            finished=finished,
        )
        for part in getattr(delta, "tool_calls", None) or ():
            if not isinstance(getattr(part, "index", None), int):
                raise wrong_type("parse_delta", part, "tool calls with .index and .function")
            if function := getattr(part, "function", None):
                old, new = (
                    self._calls.get(part.index, ToolCall("", "")),
                    _call("parse_delta", function),
                )
                self._calls[part.index] = ToolCall(
                    old.name + new.name, old.arguments + new.arguments
                )
        return delta_texts("parse_delta", delta)


def _has_ended(parser: Any, ids: list[int], delta: Sequence[int]) -> bool:
    if hasattr(parser, "is_reasoning_end_streaming"):
        return boolean("is_reasoning_end_streaming", parser.is_reasoning_end_streaming(ids, delta))
    return boolean("is_reasoning_end", parser.is_reasoning_end(ids))


def _call(method: str, function: object) -> ToolCall:
    name: Any = getattr(function, "name", ...)
    arguments: Any = getattr(function, "arguments", ...)
    if not are_texts(name, arguments):
        raise wrong_type(method, function, "tool calls whose .name and .arguments are text")
    return ToolCall(name or "", arguments or "")
