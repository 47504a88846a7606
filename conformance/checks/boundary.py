"""Under every chunking, the parser must first report the end of reasoning at the boundary."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from ..core.exchange import Capability, Chunking
from ..core.faults import Fault
from ..engines.builtin.replay import steps as spans_of
from ..engines.engine import Subject
from .judging.check import Check, states_a_boundary
from .judging.chunkings import describe, first_failure, from_cuts
from .judging.expectation import Expectation
from .judging.prompts import prompt_advice
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation, evidence, in_steps, observed, position

_PLAIN_PREDICATE = (
    "The answers step by step are right. Engines also give is_reasoning_end the prompt together "
    "with the output, and it must agree with them."
)


@Check(
    "boundary",
    "under every chunking, the first true comes in the step that holds the boundary",
    needs="boundary",
    rank=30,
    applies=states_a_boundary,
)
def check_boundary(case: TokenizedCase, subject: Subject) -> Violation | None:
    # Engines also call `is_reasoning_end` on prompt plus output. Each such call is slow, so it is
    # checked only around the markers and the boundary.
    edges = [edge for start, end in case.marker_spans for edge in range(start, end + 1)]
    edges += [case.boundary - 1, case.boundary] if case.boundary else []
    at_markers = from_cuts(edges[-64:], len(case.script.output_ids))
    passed: set[Chunking] = set()

    def streaming(chunking: Chunking) -> Violation | None:
        if (steps := _steps_up_to_boundary(case, chunking)) in passed:
            return None
        if (violation := _check_replay(case, subject, chunking, streaming=True)) is None:
            passed.add(steps)
        return violation

    return (
        first_failure(case, streaming, exhaustive=True)
        or _check_replay(case, subject, at_markers, streaming=False)
        or _check_with_stop_token(case, subject)
    )


def _steps_up_to_boundary(case: TokenizedCase, chunking: Chunking) -> Chunking:
    """A correct parser has returned true by the end of these steps, so the rest do not matter."""
    if (latest := case.latest_boundary) is None:
        return chunking
    return chunking[: bisect_left(list(accumulate(chunking, initial=0)), latest)]


def _check_with_stop_token(case: TokenizedCase, subject: Subject) -> Violation | None:
    """A batch of drafts can hold the closer, all of the answer, and the stop token."""
    script = case.script
    if not case.boundary or script.stop_id is None:
        return None
    texts = (*script.output_texts, case.model.decode([script.stop_id]))
    longer = replace(case, script=replace(script, output_ids=script.ids, output_texts=texts))
    last_step = from_cuts(range(case.boundary), len(texts))
    return _check_replay(longer, subject, last_step, streaming=True)


def _check_replay(
    case: TokenizedCase, subject: Subject, chunking: Chunking, *, streaming: bool
) -> Violation | None:
    capability: Capability = "boundary" if streaming else "predicate"
    step = subject.observe(capability, case.request, case.script.cut(chunking)).ended_at
    boundary, latest = case.boundary, case.latest_boundary
    start, end = (sum(chunking[: step - 1]), sum(chunking[:step])) if step else (-1, step)
    if end is None:
        if boundary is None:
            return None
        fault, got, at_fault = Fault.BYPASS, "never true", max(boundary - 1, 0)
    elif boundary is None or latest is None or end < boundary:
        fault, got, at_fault = Fault.TOO_EARLY, f"true {position(case, end)}", max(end - 1, 0)
    elif start >= latest:
        fault, got, at_fault = Fault.TOO_LATE, f"true only {position(case, end)}", latest
    else:
        return None
    about_prompt = boundary == 0 or end == 0
    method = "is_reasoning_end_streaming" if streaming and not about_prompt else "is_reasoning_end"
    expected = f"{method} first true {position(case, boundary)}"
    if about_prompt:
        found = evidence(case, expected, got, prompt_advice(case, subject))
    else:
        if streaming:
            got += f", {describe(case, chunking)}"
        else:
            got += ", asked with prompt and output"
        advice = _advice(case, fault, chunking, end) if streaming else _PLAIN_PREDICATE
        found = evidence(case, expected, got, advice)
        found = replace(found, tokens=in_steps(case, chunking)) if streaming else found
    return Violation(
        fault,
        observed(found, end, at_fault if case.tokens else None),
        expectation=Expectation(ended_at=_right_steps(case, chunking)),
        replay=(capability, case.script.cut(chunking)),
    )


def _right_steps(case: TokenizedCase, chunking: Chunking) -> list[int | None]:
    boundary, latest = case.boundary, case.latest_boundary
    if boundary is None or latest is None:
        return [None]
    spans = enumerate([(-1, 0), *spans_of(chunking)])
    return [step for step, (start, end) in spans if end >= boundary and start < latest]


def _advice(case: TokenizedCase, fault: Fault, chunking: Chunking, end: int | None) -> str:
    family, written = case.model.family, case.text(0, end)
    if fault is Fault.TOO_EARLY and any(closer in written for closer in family.closers):
        return ""  # the closer's text has come, and the case's `why` says why it does not count
    if max(chunking) > 1:
        return "With speculative decoding a step holds several tokens. Look at all of delta_ids."
    if fault is Fault.TOO_EARLY:
        if family.tool_call and written.endswith(family.tool_call):
            return "This tool marker is a part of the reasoning, and does not end it."
        return "Reasoning ends only once this turn's whole closer has been written."
    if case.ends_at_closer:
        return "Return true in the step that completes the closer, however it is tokenized."
    if fault is Fault.TOO_LATE:
        return ""
    if case.calls_a_tool:
        return "The model starts a call with no closer. That ends reasoning too."
    if case.expect.split.get("reasoning") == "":
        return "The model answers without reasoning, so no closer will come."
    return ""
