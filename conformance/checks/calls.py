"""The client must get the calls that the model wrote, whole and streamed, and no others."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..core.errors import SubjectError, UnsupportedError
from ..engines.engine import Subject
from .judging.check import Check
from .judging.checked_subject import OtherPromptError, RequestRefusedError
from .judging.replies import compare_calls
from .judging.streams import check_streams, streams_of
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation


@Check(
    "calls",
    "tool calls arrive with their names and arguments, whole and streamed",
    needs="tool_calls",
    rank=55,
    applies=lambda entry: entry.expect.tool_calls is not None,
)
def check_calls(case: TokenizedCase, subject: Subject) -> Violation | None:
    whole = subject.observe("tool_calls", case.request, case.script)
    compare = partial(compare_calls, case)
    check_streamed = partial(check_streams, case, subject, streams_of(case, subject), compare)
    if (violation := compare(whole)) is None:
        return check_streamed()
    if subject.exhaustive:  # only a server has clients that always stream
        return violation
    with suppress(SubjectError, UnsupportedError, OtherPromptError, RequestRefusedError):
        if check_streamed() is None:
            return replace(violation, traits=("right-when-streamed",))
    return violation
