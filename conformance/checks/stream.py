"""Under every chunking, the deltas must add up to the expected split, and to the whole reply."""

from __future__ import annotations

from functools import partial

from ..engines.protocol import Subject
from ..exchange import Observation
from ..judging.check import Check, states_a_split
from ..judging.replies import judge_loss, judge_sameness, judge_text
from ..judging.sides import blame_the_prompt
from ..judging.streams import judge_streams
from ..judging.trial import Trial
from ..judging.violation import Violation


@Check(
    "stream",
    "under every chunking, the deltas add up to the same split",
    needs="stream",
    rank=50,
    applies=states_a_split,
)
def check_stream(trial: Trial, subject: Subject) -> Violation | None:
    chosen = judge_streams(trial, subject, partial(judge_text, trial, subject))
    if trial.leaves_a_choice(chosen) and (binding := _check_any_choice(trial, subject)):
        return binding
    return chosen and blame_the_prompt(trial, subject, chosen)


def _check_any_choice(trial: Trial, subject: Subject) -> Violation | None:
    has_whole = not subject.lacks("reply", trial.request)
    whole = subject.observe("reply", trial.request, trial.script) if has_whole else None

    def judge(seen: Observation) -> Violation | None:
        lost = judge_loss(trial, subject, seen)
        return lost if lost or whole is None else judge_sameness(trial, whole, seen)

    return judge_streams(trial, subject, judge)
