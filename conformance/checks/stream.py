"""Under every chunking, the deltas must add up to the expected split."""

from __future__ import annotations

from dataclasses import replace

from ..engines.protocol import Subject
from ..exchange import Chunking
from ..judging.chunkings import describe, first_failure
from ..judging.sides import blame_the_prompt, judge_split
from ..judging.trial import Trial
from ..judging.violation import Violation, in_steps


def check_stream(trial: Trial, subject: Subject) -> Violation | None:
    def judge(chunking: Chunking) -> Violation | None:
        violation = judge_split(trial, subject.stream(trial.scenario, chunking))
        if violation is None:
            return None
        got = f"{violation.evidence.got}, streamed {describe(trial, chunking)}"
        found = replace(violation.evidence, got=got, tokens=in_steps(trial, chunking))
        return Violation(violation.fault, found)

    violation = first_failure(trial, judge, exhaustive=subject.exhaustive)
    return violation and blame_the_prompt(trial, subject, violation)
