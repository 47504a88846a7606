"""A stream must send the reasoning and the answer as they come.

The model writes one token in each step. A delta that is longer than that token was held back, and
a parser may hold back only what could still turn out to be a marker, a stop string or a call.
"""

from __future__ import annotations

from ..core.errors import Skip
from ..core.faults import Fault
from ..core.text import quoted
from ..engines.engine import Subject
from ..suite.case_file import CaseEntry
from .judging.check import Check
from .judging.expectation import Expectation
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation, evidence

# In a shorter text, holding everything back looks like waiting for a marker.
_SHORTEST_TEXT = 120
_ADVICE = "Send text at once, unless its end could be the start of a marker."


def _applies(entry: CaseEntry) -> bool:
    return any(len(text) >= _SHORTEST_TEXT for text in entry.expect.split.values())


def _most_in_a_delta(case: TokenizedCase) -> int:
    """One token, and all that may have been held back before it, in characters."""
    family = case.model.family
    between = f"{family.bridge or ''}{family.closer or ''}"
    if family.wrapper:
        between += family.wrapper.begin
    markers = [between, *family.markers, family.tool_call or "", *family.other_markers]
    longest_token = max(map(len, case.script.output_texts))
    return max(map(len, markers)) + case.request.lag + longest_token


def _skip_if_too_short(case: TokenizedCase) -> Skip | None:
    if max(map(len, case.expect.split.values())) > _most_in_a_delta(case):
        return None
    return Skip("not-applicable", "the text is so short that a parser may hold all of it back")


@Check(
    "buffering",
    "a stream sends the reasoning and the answer as they come",
    needs="deltas",
    rank=52,
    applies=_applies,
    skip_reason=_skip_if_too_short,
    reports_http_errors=False,
)
def check_buffering(case: TokenizedCase, subject: Subject) -> Violation | None:
    token_by_token = case.script.cut((1,) * len(case.script.output_ids))
    seen, most = subject.observe("deltas", case.request, token_by_token), _most_in_a_delta(case)
    call_marker = case.model.family.tool_call
    for delta in seen.deltas:
        for side, text in (("reasoning", delta.reasoning), ("content", delta.content)):
            before_a_call = text.partition(call_marker)[0] if call_marker else text
            if case.calls_a_tool and not any(
                before_a_call.strip()[:most] in own for own in case.expect.split.values()
            ):
                continue  # this is the text of a call, which may be held back
            if len(held := "".join(before_a_call.split())) > most:
                expected = f"at most {most} characters in a delta"
                got = f"{len(held)} characters of {side} at once: {quoted(text, 60)}"
                return Violation(
                    Fault.HELD_BACK,
                    evidence(case, expected, got, _ADVICE),
                    traits=(f"{side}-held-back",),
                    expectation=Expectation(most_in_a_delta=most),
                    replay=("stream", token_by_token),
                )
    return None
