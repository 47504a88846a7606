"""One parser class on one model. Every replay gets a fresh instance."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ...exchange import Grammar, Json, Observation, Request, Script, Sight
from ...guards.containment import contained
from ...tokenizing.model import Model
from .backends import GuardedBackend
from .calls import Calls, EngineIds
from .decoding import DecodeLoop
from .metering import touched_per_token
from .replay import answers, deltas

REPLAY_SECONDS = 10
# The methods that a parser may leave out, and what each lets us see.
_OPTIONAL: dict[Sight, str] = {
    "reply": "extract_reasoning",
    "stream": "extract_reasoning_streaming",
    "content_ids": "extract_content_ids",
}
SPLITTER_SIGHTS = frozenset(_OPTIONAL)  # all that a class shows without `is_reasoning_end`
_FIELDS = {
    *("messages", "tools", "chat_template_kwargs", "continue_final_message", "prompt"),
    *("response_format", "tool_choice", "parallel_tool_calls", "stop"),
}
_observation = lru_cache(maxsize=256)(Observation)  # most replays of a case end alike


class BuiltinSubject:
    exhaustive = True

    def __init__(
        self, parser_class: Any, model: Model, grammars: GuardedBackend | None = None
    ) -> None:
        self._parser_class, self._model, self._grammars = parser_class, model, grammars
        self._has: dict[str, bool] = {}

    def lacks(self, sight: Sight, request: Request) -> str | None:
        if sight == "tool_calls":
            return "a parser class has no tool parser"
        if sight not in _OPTIONAL and not has_a_gate(self._parser_class):
            return "the parser has no is_reasoning_end"
        if reason := unseen_field(request):
            return reason
        if sight == "masks" and request.schema is None and not request.forces_a_call:
            return "only an engine has a grammar for a strict tool"
        if (method := _OPTIONAL.get(sight)) is None:
            return None
        if method not in self._has:
            with contained(REPLAY_SECONDS):
                self._has[method] = self._fresh(request).has(method)
        return None if self._has[method] else f"the parser has no {method}"

    def observe(self, sight: Sight, request: Request, script: Script) -> Observation:
        if sight in _OPTIONAL and (unseen := stopped_early(request, script)):
            return Observation(unseen=unseen)
        with contained(replay_seconds(script)):
            return self._observe(sight, request, script)

    def _observe(self, sight: Sight, request: Request, script: Script) -> Observation:
        parser = self._fresh(request)
        match sight:
            case "prompt":
                ended = parser.ended(EngineIds(script.prompt_ids))
                return Observation(ended_at=0 if ended else None)
            case "boundary" | "predicate":
                said = list(answers(parser, script, streaming=sight == "boundary"))
                return _observation(ended_at=len(said) - 1 if said[-1] else None)
            case "reply" | "tool_calls":
                parser.start(script.prompt_ids)
                return Observation(*parser.split("".join(script.output_texts)))
            case "content_ids":
                parser.start(script.prompt_ids)
                return Observation(content_ids=tuple(parser.content_ids(script.output_ids)))
            case "stream":
                reasoning, content = zip(*deltas(parser, script, request.lag), strict=True)
                return _observation("".join(reasoning), "".join(content))
            case "masks":
                assert self._grammars
                grammar = Grammar(_schema(request))
                matcher, memory = self._grammars.compile(grammar), self._grammars.memory(grammar)
                return Observation(tokens=tuple(DecodeLoop(parser, script, matcher, memory).run()))
            case "answers":
                ask = _revisit if script.revisits else self._interleave
                return Observation(answers=tuple(ask(parser, script)))
            case "work":
                return Observation(touched=touched_per_token(parser, script))

    def _interleave(self, parser: Calls, script: Script) -> Iterator[object]:
        """All that the parser says, while its rivals take turns with it."""
        rivals = [(self._fresh(request), theirs) for request, theirs in script.rivals]
        for replay in (answers, deltas) if parser.has(_OPTIONAL["stream"]) else (answers,):
            others = [replay(*rival) for rival in rivals]
            for answer in replay(parser, script):
                yield answer
                for other in others:
                    next(other, None)

    def _fresh(self, request: Request) -> Calls:
        return Calls(self._parser_class, self._model.tokenizer, request)


def has_a_gate(parser_class: Any) -> bool:
    return hasattr(parser_class, "is_reasoning_end")


def replay_seconds(script: Script) -> float:
    """A parser that rescans a long output is slow, and must not be called hung."""
    return REPLAY_SECONDS + len(script.output_ids) // 100


def unseen_field(request: Request) -> str | None:
    if others := sorted(request.fields.keys() - _FIELDS):
        return f"`{others[0]}` is for an engine to honour, and no parser alone shows it"
    return None


def stopped_early(request: Request, script: Script) -> str | None:
    stops = request.stop_strings
    if stops and any(stop in "".join(script.output_texts) for stop in stops):
        return "a stop string matches, and an engine acts on that"
    return None


def _schema(request: Request) -> Json:
    """A forced call is JSON too: a list of calls, or a named tool's arguments."""
    if request.schema is not None:
        return request.schema
    return {"type": "array" if request.fields.get("tool_choice") == "required" else "object"}


def _revisit(parser: Calls, script: Script) -> Iterator[object]:
    """Both predicates of one instance, after each of those numbers of output tokens."""
    for length in script.revisits:
        ids = EngineIds(script.prompt_ids + script.output_ids[:length])
        yield parser.ended(ids), length > 0 and parser.ended_in(ids, ids[-1:])
