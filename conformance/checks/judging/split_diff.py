"""Comparing what a client received with the expected split, and naming the difference."""

from __future__ import annotations

from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from ...core.exchange import Observation
from ...core.faults import Fault
from ...core.text import quoted
from ...engines.engine import Subject
from .expectation import Expectation
from .prompts import check_prompt
from .tokenized_case import TokenizedCase
from .violation import Violation, evidence

_LONGEST_DIFF = 2000
_SHOWN_WHOLE = 120  # `quoted` takes the middle out of a longer text
_CONTEXT_BEFORE_DIFFERENCE = 30


def compare_split(
    case: TokenizedCase, wanted: dict[str, str], seen: Observation
) -> Violation | None:
    got = {"reasoning": seen.reasoning.strip(), "content": seen.content.strip()}
    wrong = [side for side, text in wanted.items() if got[side] != text]
    if not wrong:
        return None
    fault = _moved(wanted, got) or _changed(case, wanted[wrong[0]], got[wrong[0]])
    advice = ""
    if stray := next((side for side in wrong if wanted[side] not in case.output), None):
        advice = f"The expected {stray} is not in the case's output. Is the case mistyped?"
    starts = {side: _start_of_excerpt(wanted[side], got[side]) for side in wrong}
    found = evidence(case, _show(wanted, starts), _show(got, starts), advice)
    at_fault = _token_that_differs(case, wrong[0], wanted[wrong[0]], got[wrong[0]])
    found = replace(found, token_at_fault=at_fault)
    return Violation(fault, found, reply=seen, expectation=Expectation(split=wanted))


def blame_the_prompt(case: TokenizedCase, subject: Subject, violation: Violation) -> Violation:
    """If a misread prompt explains the wrong split, report the prompt's fault and advice."""
    can_ask = subject.exhaustive and not subject.unsupported_reason("prompt", case.request)
    if can_ask and (cause := check_prompt(case, subject)):
        follows = {
            Fault.TOO_EARLY: (Fault.REASONING_IN_ANSWER, Fault.MARKER_LEAKED),
            Fault.BYPASS: (Fault.ANSWER_IN_REASONING,),
        }
        if (
            "wrong-either-way" not in violation.circumstances
            and violation.fault in follows[cause.fault]
        ):
            found = replace(violation.evidence, advice=cause.evidence.advice)
            return replace(violation, fault=cause.fault, evidence=found)
    return violation


def _show(sides: dict[str, str], starts: dict[str, int]) -> str:
    cut = {side: f"…{sides[side][start:]}" for side, start in starts.items() if start}
    return ", ".join(f"{side} {quoted(text or None)}" for side, text in (sides | cut).items())


def shared_length(wanted: str, got: str) -> int:
    return sum(takewhile(bool, map(eq, wanted, got)))


def _start_of_excerpt(wanted: str, got: str) -> int:
    """Long texts are shown from just before their first difference."""
    if max(len(wanted), len(got)) <= _SHOWN_WHOLE:
        return 0
    return max(shared_length(wanted, got) - _CONTEXT_BEFORE_DIFFERENCE, 0)


def _token_that_differs(case: TokenizedCase, side: str, wanted: str, got: str) -> int | None:
    """The first output token that is missing from `got`, or is in `got` and should not be."""
    same = shared_length(wanted, got)
    texts = [wanted] if same else [wanted, got]
    starts = [_start_in_output(case, side, text) for text in texts if text and text in case.output]
    at = min(starts, default=len(case.output)) + same
    return case.span(at, 1)[0] if at < len(case.output) else None


def _start_in_output(case: TokenizedCase, side: str, text: str) -> int:
    if side == "content":
        return case.output.rindex(text)
    # The opener may contain the reasoning's text, so search after the opener first.
    opener = "".join(t.text for t in takewhile(lambda t: t.phase == "marker", case.tokens))
    return max(case.output.find(text, len(opener)), case.output.index(text))


def _moved(wanted: dict[str, str], got: dict[str, str]) -> Fault | None:
    """The fault, if reasoning arrived as content or content arrived as reasoning."""
    for side, other, fault in (
        ("reasoning", "content", Fault.REASONING_IN_ANSWER),
        ("content", "reasoning", Fault.ANSWER_IN_REASONING),
    ):
        text, own = wanted.get(side, ""), wanted.get(other, "")
        if not text or got[side] == text:
            continue
        if got[other].count(text) > own.count(text):
            return fault
        part = got[other].replace(own, "", 1).strip()
        if other in wanted and part and part in text and part not in got[side]:
            return fault
    return None


def _changed(case: TokenizedCase, wanted: str, got: str) -> Fault:
    """Whether the difference is a leaked marker, lost text or added text."""
    edits = SequenceMatcher(None, wanted[:_LONGEST_DIFF], got[:_LONGEST_DIFF], autojunk=False)
    added = [
        got[start:end].strip()
        for kind, _, _, start, end in edits.get_opcodes()
        if kind in ("insert", "replace")
    ]
    if wanted and wanted in got:
        added = [part.strip() for part in got.split(wanted, 1)]
    markers = [case.text(*span).strip() for span in case.marker_spans]
    if any(text in marker or marker in text for text in filter(None, added) for marker in markers):
        return Fault.MARKER_LEAKED
    return Fault.TEXT_LOST if len(got) <= len(wanted) else Fault.TEXT_ADDED
