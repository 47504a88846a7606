"""Judging a reply under every chunking of its stream."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..engines.protocol import Subject
from ..exchange import Chunking, Observation
from .chunkings import describe, first_failure
from .trial import Trial
from .violation import Violation, in_steps


def judge_streams(
    trial: Trial, subject: Subject, judge: Callable[[Observation], Violation | None]
) -> Violation | None:
    def judge_one(chunking: Chunking) -> Violation | None:
        violation = judge(subject.observe("stream", trial.request, trial.script.cut(chunking)))
        if violation is None:
            return None
        got = f"{violation.evidence.got}, streamed {describe(trial, chunking)}"
        found = replace(violation.evidence, got=got, tokens=in_steps(trial, chunking))
        return replace(violation, evidence=found)

    return first_failure(trial, judge_one, exhaustive=subject.exhaustive)
