"""One parser class on one model. Every replay gets a fresh instance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from ...exchange import Chunking, Drafting, Grammar, Sampled, Scenario, Split
from ...guards.containment import contained
from ...tokenizing.model import Model
from .backends import GuardedBackend
from .calls import Calls, EngineIds
from .decoding import DecodeLoop
from .metering import touched_per_token
from .replay import answers, deltas

REPLAY_SECONDS = 10


class BuiltinSubject:
    exhaustive = True

    def __init__(
        self, parser_class: Any, model: Model, backend: Callable[[str], GuardedBackend]
    ) -> None:
        self._parser_class, self._model, self._backend = parser_class, model, backend

    def ended_at_prompt(self, scenario: Scenario) -> bool:
        with _replaying(scenario):
            return self._fresh(scenario).ended(EngineIds(scenario.prompt_ids))

    def first_true(self, scenario: Scenario, chunking: Chunking, *, streaming: bool) -> int | None:
        """How many steps it takes until the predicate is true: 0 at the prompt, None for never."""
        with _replaying(scenario):
            said = list(answers(self._fresh(scenario), scenario, chunking, streaming=streaming))
        return len(said) - 1 if said[-1] else None

    def split(self, scenario: Scenario) -> Split:
        with _replaying(scenario):
            return self._started(scenario).split("".join(scenario.output_texts))

    def content_ids(self, scenario: Scenario) -> list[int] | None:
        """None for a parser that has no `extract_content_ids`."""
        with _replaying(scenario):
            parser = self._started(scenario)
            offered = parser.has("extract_content_ids")
            return parser.content_ids(scenario.output_ids) if offered else None

    def stream(self, scenario: Scenario, chunking: Chunking) -> Split:
        with _replaying(scenario):
            sides = zip(*deltas(self._fresh(scenario), scenario, chunking), strict=True)
        return Split(*map("".join, sides))

    def decode(self, scenario: Scenario, drafting: Drafting, backend: str) -> list[Sampled]:
        grammars, grammar = self._backend(backend), Grammar(scenario.schema)
        with _replaying(scenario):
            matcher, memory = grammars.compile(grammar), grammars.memory(grammar)
            return DecodeLoop(self._fresh(scenario), scenario, drafting, matcher, memory).run()

    def interleave(self, scenarios: Sequence[Scenario]) -> list[object]:
        """All that the parser says for the first request, while the others take turns with it."""
        said: list[object] = []
        with _replaying(scenarios[0]):
            parsers = [self._fresh(scenario) for scenario in scenarios]
            streams = parsers[0].has("extract_reasoning_streaming")
            for replay in (answers, deltas) if streams else (answers,):
                ours, *others = (
                    replay(parser, scenario, (1,) * len(scenario.output_ids))
                    for parser, scenario in zip(parsers, scenarios, strict=True)
                )
                for answer in ours:
                    said.append(answer)
                    for other in others:
                        next(other, None)
        return said

    def ask(self, scenario: Scenario, lengths: Sequence[int]) -> list[tuple[bool, bool]]:
        """Both predicates of one instance, after each of these numbers of output tokens."""
        with _replaying(scenario):
            parser, said = self._fresh(scenario), []
            for length in lengths:
                ids = EngineIds(scenario.prompt_ids + scenario.output_ids[:length])
                said.append((parser.ended(ids), length > 0 and parser.ended_in(ids, ids[-1:])))
            return said

    def touched_per_token(self, scenario: Scenario, measured: int) -> int:
        with _replaying(scenario):
            return touched_per_token(self._fresh(scenario), scenario, measured)

    def _fresh(self, scenario: Scenario) -> Calls:
        return Calls(self._parser_class, self._model.tokenizer, scenario.request)

    def _started(self, scenario: Scenario) -> Calls:
        parser = self._fresh(scenario)
        parser.start(scenario.prompt_ids)
        return parser


def _replaying(scenario: Scenario) -> AbstractContextManager[None]:
    # A parser that rescans a long output is slow, and must not be called hung.
    return contained(REPLAY_SECONDS + len(scenario.output_ids) // 100)
