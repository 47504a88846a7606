"""Under every chunking, the deltas must add up to the expected split."""

from __future__ import annotations

from dataclasses import replace

from ..engines.protocol import Subject
from ..messages import Chunking
from .chunkings import describe, first_failure
from .finding import Finding, in_steps
from .sides import blame_the_prompt, judge_split
from .trial import Trial


def check_stream(trial: Trial, subject: Subject) -> Finding | None:
    def judge(chunking: Chunking) -> Finding | None:
        finding = judge_split(trial, subject.stream(trial.scenario, chunking))
        if finding is None:
            return None
        got = f"{finding.evidence.got}, streamed {describe(trial, chunking)}"
        found = replace(finding.evidence, got=got, tokens=in_steps(trial, chunking))
        return Finding(finding.fault, found)

    finding = first_failure(trial, judge, exhaustive=subject.exhaustive)
    return finding and blame_the_prompt(trial, subject, finding)
