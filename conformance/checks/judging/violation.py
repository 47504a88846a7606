"""What a check returns when its rule is broken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ...core.exchange import Capability, Chunking, Observation, Sampled, Script
from ...core.faults import Fault
from ...core.results import Evidence, Observed, Token
from ...core.text import quoted, tail
from .expectation import Expectation
from .tokenized_case import TokenizedCase

# Facts about a violation, from which `grade` decides whether it fails the run or only warns.
Circumstance = Literal[
    "wrong-either-way",  # text is lost, the stream differs, or an ordinary request is refused
    "only-skips-reasoning",  # a grammar applies from the first token, where the model could choose
    "answer-lost-too",  # and the client does not get the answer that the model then writes
    "only-markers-lost",  # a grammar starts inside the closer, and the reply stays the same
    "reasoning-not-requested",  # the reasoning is lost, and the client did not want it
    "optional-feature",  # the request uses something that an engine need not offer
    "template-omits-it",  # the model's own template does not show it either
    "prompt-is-artificial",  # the check made the prompt up, and the template never renders it
    "engine-prompt-ambiguous",  # the output was rewritten for an engine's prompt of unclear state
    "depends-on-the-format",  # it would be no fault if the family file were wrong about the model
    "token-details-differ",  # a token has another id, or special flag, than the family file says
]


@dataclass(frozen=True)
class Violation:
    fault: Fault
    evidence: Evidence
    circumstances: frozenset[Circumstance] = frozenset()
    reply: Observation | None = None  # what the client received, if that is what is wrong
    chunking: Chunking | None = None  # the steps in which that reply was streamed
    prompt_state: str | None = None  # of the engine's own prompt, if that is what is wrong
    traits: tuple[str, ...] = ()  # reply traits that only the check can tell; see reply_traits.py
    error: str = ""  # the text of an SDK's exception
    observed: Observed | None = None
    # These three say how to see it again. `replay` is left out where `chunking` tells it.
    expectation: Expectation | None = field(default=None, compare=False)
    replay: tuple[Capability, Script] | None = field(default=None, compare=False)
    case: TokenizedCase | None = field(default=None, compare=False)  # as adapted to the engine

    def replay_in(self, case: TokenizedCase) -> tuple[Capability, Script]:
        if self.replay:
            return self.replay
        if self.chunking is None:
            return "reply", case.script
        return "stream", case.script.cut(self.chunking)

    def given(self, circumstance: Circumstance) -> Violation:
        return replace(self, circumstances=self.circumstances | {circumstance})


def evidence(case: TokenizedCase, expected: str, got: str, advice: str = "") -> Evidence:
    return Evidence(expected, got, advice, case.prompt_tail, case.tokens, case.boundary)


def observed(base: Evidence, boundary: int | None, at_fault: int | None = None) -> Evidence:
    """The evidence, with where the boundary really fell."""
    return replace(
        base, boundary_observed=True, observed_boundary=boundary, token_at_fault=at_fault
    )


def in_steps(case: TokenizedCase, chunking: Chunking) -> tuple[Token, ...]:
    numbers = (step for step, size in enumerate(chunking) for _ in range(size))
    return tuple(replace(t, step=step) for t, step in zip(case.tokens, numbers, strict=False))


def sampled_tokens(
    case: TokenizedCase, script: Script, records: Sequence[Sampled], answer: int | None
) -> tuple[Token, ...]:
    """A script's tokens, each with what happened to it. Up to `answer` they are the case's own."""
    answer = len(case.tokens) if answer is None else answer
    shown = [*case.tokens[:answer], *(Token(t, "answer") for t in script.output_texts[answer:])]
    if script.stop_id is not None:
        shown.append(Token(case.model.decode([script.stop_id]), "stop"))
    sampled = [replace(token, **vars(seen)) for token, seen in zip(shown, records, strict=False)]
    return (*sampled, *shown[len(sampled) :])


def position(case: TokenizedCase, index: int | None) -> str:
    if not index:
        return "at no point of this output" if index is None else "at the prompt"
    return f"after {quoted(tail(case.text(0, index), 32))}"
