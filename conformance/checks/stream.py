"""Under every chunking, the deltas must add up to the expected split."""

from __future__ import annotations

from dataclasses import replace

from ..engines.protocol import Subject
from ..exchange import Chunking
from ..judging.check import Check, states_a_split
from ..judging.chunkings import describe, first_failure
from ..judging.sides import blame_the_prompt, judge_split
from ..judging.trial import Trial
from ..judging.violation import Violation, in_steps


@Check(
    "stream",
    "under every chunking, the deltas add up to the same split",
    needs="stream",
    rank=50,
    applies=states_a_split,
)
def check_stream(trial: Trial, subject: Subject) -> Violation | None:
    def judge(chunking: Chunking) -> Violation | None:
        seen = subject.observe("stream", trial.request, trial.script.cut(chunking))
        violation = judge_split(trial, seen)
        if violation is None:
            return None
        got = f"{violation.evidence.got}, streamed {describe(trial, chunking)}"
        found = replace(violation.evidence, got=got, tokens=in_steps(trial, chunking))
        return Violation(violation.fault, found)

    violation = first_failure(trial, judge, exhaustive=subject.exhaustive)
    return violation and blame_the_prompt(trial, subject, violation)
