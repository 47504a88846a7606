"""One parser class on one model. Every replay gets a fresh instance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import starmap
from typing import Any

from ...core.containment import contained
from ...core.errors import Skip
from ...core.exchange import (
    NEUTRAL_FIELDS,
    Capability,
    Grammar,
    Json,
    Observation,
    Request,
    Sampled,
    Script,
    TextDelta,
)
from ...core.trace import Recording
from ...formats.model import Model
from .backends import GuardedBackend
from .calls import EngineIds, ParserCalls
from .decoding import DecodeLoop
from .metering import touched_per_token
from .recorder import record
from .scope import declared_features, out_of_scope
from .shapes import has_a_gate, parses_calls, shape_of
from .vllm_calls import ReasoningCalls, UnifiedCalls
from .vllm_front_end import FrontEnd, as_served

REPLAY_SECONDS = 10
# The methods that a parser may leave out, by the capability that needs each.
_OPTIONAL: dict[Capability, str] = {
    "reply": "extract_reasoning",
    "stream": "extract_reasoning_streaming",
    "deltas": "extract_reasoning_streaming",
    "content_ids": "extract_content_ids",
    "protocol": "count_reasoning_tokens",
}
_UNIFIED = _OPTIONAL | {
    "reply": "parse",
    "tool_calls": "parse",
    "stream": "parse_delta",
    "deltas": "parse_delta",
}
_GATE_CAPABILITIES = {"prompt", "boundary", "predicate", "masks"}
# The capabilities of a class without `is_reasoning_end`.
SPLITTER_CAPABILITIES = frozenset(_OPTIONAL)
_FIELDS = {
    *("messages", "tools", "chat_template_kwargs", "continue_final_message", "prompt"),
    *("response_format", "tool_choice", "parallel_tool_calls", "stop", *NEUTRAL_FIELDS),
}
# Most replays of a case give the same observation.
_observation = lru_cache(maxsize=256)(Observation)


class BuiltinSubject:
    exhaustive = True
    diagnostics = ""

    def __init__(
        self, parser_class: Any, model: Model, grammars: GuardedBackend | None = None
    ) -> None:
        self._parser_class, self._model, self._grammars = as_served(parser_class), model, grammars
        self._shape, self._parses_calls = shape_of(parser_class), parses_calls(parser_class)
        self._unsupported = declared_features(parser_class, "the parser")
        # A check sends one request many times, so answers are cached by `id(request)`. The cache
        # also holds the request, so that its id cannot be reused.
        self._skips: dict[tuple[Capability, int], tuple[Request, Skip | None]] = {}
        self._front_ends: dict[int, FrontEnd] = {}

    def unsupported_reason(self, capability: Capability, request: Request) -> Skip | None:
        if (key := (capability, id(request))) not in self._skips:
            self._skips[key] = request, self._unsupported_reason(capability, request)
        return self._skips[key][1]

    def _unsupported_reason(self, capability: Capability, request: Request) -> Skip | None:
        if reason := out_of_scope(self._unsupported, request):
            return reason
        methods = _UNIFIED if self._shape == "unified" else _OPTIONAL
        if capability == "tool_calls" and not self._parses_calls:
            return Skip("no-tool-parser", "a parser class has no tool parser")
        if capability not in methods and not has_a_gate(self._parser_class):
            return Skip("not-observable", "the parser has no is_reasoning_end")
        if reason := engine_only_field(request):
            return reason
        if capability == "masks" and request.schema is None and not request.forces_a_call:
            return Skip("needs-an-engine", "only an engine has a grammar for a strict tool")
        if capability == "content_ids" and self._shape == "unified":
            return Skip("not-observable", "a unified Parser has no extract_content_ids")
        if capability in methods and self._shape != "plain" and request.prompt is not None:
            return Skip(
                "not-observable", "vLLM does not separate the reasoning of a plain completion"
            )
        if method := methods.get(capability):
            with contained(REPLAY_SECONDS):
                return (
                    None
                    if self._fresh(request).has(method)
                    else Skip("not-observable", f"the parser has no {method}")
                )
        if capability in _GATE_CAPABILITIES and self._shape != "plain":
            with contained(REPLAY_SECONDS):
                if self._front_end(request).replaces_the_grammar:
                    return Skip(
                        "needs-an-engine",
                        "adjust_request sets a grammar of its own, which only an engine runs",
                    )
        return None

    def observe(self, capability: Capability, request: Request, script: Script) -> Observation:
        if capability in _UNIFIED and (skip := self._needs_an_engine(request, script)):
            return Observation(skip=skip)
        prompt_ids = script.prompt_ids
        if self._shape != "plain":
            prompt_ids = self._front_end(request).rendered_prompt(prompt_ids)
        with contained(replay_seconds(script)):
            if prompt_ids == script.prompt_ids:
                return self._observe(capability, request, script)
            seen = self._observe(capability, request, replace(script, prompt_ids=prompt_ids))
            return replace(seen, prompt_ids=prompt_ids)

    def record(self, capability: Capability, request: Request, script: Script) -> Recording:
        if self._shape != "plain":
            prompt_ids = self._front_end(request).rendered_prompt(script.prompt_ids)
            script = replace(script, prompt_ids=prompt_ids)
        with contained(replay_seconds(script)):
            return record(self._fresh(request), self._model, capability, script, request.lag)

    def _needs_an_engine(self, request: Request, script: Script) -> Skip | None:
        if self._parses_calls:
            if request.forces_a_call:
                return Skip(
                    "needs-an-engine", "an engine's grammar decides the text of a forced call"
                )
            if reason := limited_calls(request):
                return reason
        return stopped_early(request, script)

    def _observe(self, capability: Capability, request: Request, script: Script) -> Observation:
        parser = self._fresh(request)
        match capability:
            case "prompt":
                ended = parser.ended(EngineIds(script.prompt_ids))
                return Observation(ended_at=0 if ended else None)
            case "boundary" | "predicate":
                said = list(parser.answers(script, streaming=capability == "boundary"))
                return _observation(ended_at=len(said) - 1 if said[-1] else None)
            case "reply" | "tool_calls":
                return Observation(*parser.reply(script))
            case "content_ids":
                return Observation(content_ids=tuple(parser.content_ids(script)))
            case "stream":
                return _observation(*parser.stream(script, request.lag))
            case "deltas":
                deltas = starmap(TextDelta, parser.deltas(script, request.lag))
                return Observation(deltas=tuple(deltas))
            case "protocol":
                reply = parser.reply(script)  # vLLM asks the instance that has parsed the reply
                return Observation(*reply, reasoning_tokens=parser.reasoning_tokens(script))
            case "masks" if self._parses_calls and request.schema is None:
                # A unified Parser must set a forced call's grammar itself, and this one set none.
                free = (Sampled(step, None, False, False) for step in range(len(script.ids)))
                return Observation(tokens=tuple(free))
            case "masks":
                assert self._grammars
                cache = self._grammars.cache(Grammar(_schema(request)))
                return Observation(tokens=tuple(DecodeLoop(parser, script, cache).run()))
            case "answers":
                ask = _revisit if script.revisits else self._interleave
                return Observation(answers=tuple(ask(parser, script)))
            case "work":
                return Observation(touched=touched_per_token(parser, script))
            case "rendering":
                return Observation(prompt_ids=script.prompt_ids)

    def _interleave(self, parser: ParserCalls, script: Script) -> Iterator[object]:
        """The parser's answers, while other instances process other requests between its steps."""
        rivals = [(self._fresh(request), theirs) for request, theirs in script.interleaved]
        kind = type(parser)
        for replay in (kind.answers, kind.deltas) if parser.streams else (kind.answers,):
            others = [replay(*rival) for rival in rivals]
            for answer in replay(parser, script):
                yield answer
                for other in others:
                    next(other, None)

    def _fresh(self, request: Request) -> ParserCalls:
        if self._shape == "plain":
            return ParserCalls(self._parser_class, self._model.tokenizer, request)
        kind = UnifiedCalls if self._shape == "unified" else ReasoningCalls
        return kind(self._front_end(request))

    def _front_end(self, request: Request) -> FrontEnd:
        if id(request) not in self._front_ends:
            self._front_ends[id(request)] = FrontEnd(self._parser_class, self._model, request)
        return self._front_ends[id(request)]


def replay_seconds(script: Script) -> float:
    """The timeout grows with the output, so that a slow parser is not reported as hung."""
    return REPLAY_SECONDS + len(script.output_ids) // 100


def engine_only_field(request: Request) -> Skip | None:
    if others := sorted(request.fields.keys() - _FIELDS):
        return Skip(
            "needs-an-engine",
            f"`{others[0]}` is handled by the engine, so it cannot be checked on a parser alone",
        )
    return None


def limited_calls(request: Request) -> Skip | None:
    fields = request.fields
    if fields.get("parallel_tool_calls") is False or fields.get("tool_choice") == "none":
        return Skip("needs-an-engine", "the request limits the calls, and an engine acts on that")
    return None


def stopped_early(request: Request, script: Script) -> Skip | None:
    stops = request.stop_strings
    if stops and any(stop in "".join(script.output_texts) for stop in stops):
        return Skip("needs-an-engine", "a stop string matches, and an engine acts on that")
    return None


def _schema(request: Request) -> Json:
    """A forced call is JSON too: a list of calls, or a named tool's arguments."""
    if request.schema is not None:
        return request.schema
    return {"type": "array" if request.fields.get("tool_choice") == "required" else "object"}


def _revisit(parser: ParserCalls, script: Script) -> Iterator[object]:
    """Ask one instance both predicates at each output length in `script.revisits`."""
    for length in script.revisits:
        ids = EngineIds(script.prompt_ids + script.output_ids[:length])
        yield parser.ended(ids), length > 0 and parser.ended_in(ids, ids[-1:])
