"""Comparing what a client received with the expected split, and naming the difference."""

from __future__ import annotations

from difflib import SequenceMatcher

from ..engines.protocol import Subject
from ..exchange import Observation
from ..guards.text import quoted
from ..results.faults import Fault
from .prompts import judge_prompt
from .trial import Trial
from .violation import Violation, evidence

_LONGEST_DIFF = 2000

_ADVICE = {
    Fault.REASONING_IN_ANSWER: "Until this turn's closer, text is reasoning, even if none follows.",
    Fault.ANSWER_IN_REASONING: "Once the prompt or the output ends reasoning, all is content.",
    Fault.MARKER_LEAKED: "Markers and labels belong to neither side. Hold back what may start one.",
    Fault.TEXT_LOST: "Keep both sides of a step, split at the first closer only, and flush what "
    "was held back, at the latest in finish().",
    Fault.TEXT_ADDED: "Send each character once.",
}


def judge_split(trial: Trial, wanted: dict[str, str], seen: Observation) -> Violation | None:
    got = {"reasoning": seen.reasoning.strip(), "content": seen.content.strip()}
    wrong = [side for side, text in wanted.items() if got[side] != text]
    if not wrong:
        return None
    fault = _moved(wanted, got) or _changed(trial, wanted[wrong[0]], got[wrong[0]])
    advice = _ADVICE[fault]
    if stray := next((side for side in wrong if wanted[side] not in trial.output), None):
        advice = f"The expected {stray} is not in the case's output. Is the case mistyped?"
    return Violation(fault, evidence(trial, _show(wanted), _show(got), advice))


def blame_the_prompt(trial: Trial, subject: Subject, violation: Violation) -> Violation:
    """Text on the wrong side because the prompt was misread is that same bug, not another."""
    if subject.exhaustive and (cause := judge_prompt(trial, subject)):
        follows = {
            Fault.TOO_EARLY: (Fault.REASONING_IN_ANSWER, Fault.MARKER_LEAKED),
            Fault.BYPASS: (Fault.ANSWER_IN_REASONING,),
        }
        if not violation.binding and violation.fault in follows[cause.fault]:
            expected, got = violation.evidence.expected, violation.evidence.got
            return Violation(cause.fault, evidence(trial, expected, got, cause.evidence.advice))
    return violation


def _show(sides: dict[str, str]) -> str:
    return ", ".join(f"{side} {quoted(text or None)}" for side, text in sides.items())


def _moved(wanted: dict[str, str], got: dict[str, str]) -> Fault | None:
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


def _changed(trial: Trial, wanted: str, got: str) -> Fault:
    edits = SequenceMatcher(None, wanted[:_LONGEST_DIFF], got[:_LONGEST_DIFF], autojunk=False)
    added = [
        got[start:end].strip()
        for kind, _, _, start, end in edits.get_opcodes()
        if kind in ("insert", "replace")
    ]
    if wanted and wanted in got:
        added = [part.strip() for part in got.split(wanted, 1)]
    markers = [trial.text(*span).strip() for span in trial.marker_spans]
    if any(text in marker or marker in text for text in filter(None, added) for marker in markers):
        return Fault.MARKER_LEAKED
    return Fault.TEXT_LOST if len(got) <= len(wanted) else Fault.TEXT_ADDED
