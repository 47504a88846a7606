"""Adding a trace to a violation, and advice where the trace shows a cause.

The failing replay is made once more and recorded, so a check that passes pays nothing.
"""

from __future__ import annotations

from dataclasses import replace

from ...core.errors import BreakdownError, SubjectError, UnsupportedError
from ...core.exchange import Request, Script
from ...core.trace import Recording, bounded
from ...engines.recording import RecordingSubject
from .causes import SEVERAL_TOKENS, TEXT_LAGS, advice_from
from .checked_subject import CheckedSubject, OtherPromptError, RequestRefusedError
from .mistakes import first_mistake
from .replies import meets
from .stream_events import recording_of
from .violation import Violation

TRACED_CHECKS = ("split", "stream", "calls", "buffering")


def with_trace(violation: Violation, subject: CheckedSubject) -> Violation:
    case, expected = subject.case, violation.expectation
    if expected is None or not (recording := _record(violation, subject)).steps:
        return violation
    mistake = first_mistake(case, expected, recording)
    steps = [step.shown for step in recording.steps]
    steps[mistake.index] = replace(steps[mistake.index], mistake=mistake.description)
    advice = (
        violation.evidence.advice
        or advice_from(case, violation.fault, recording, mistake)
        or _advice_from_other_streams(violation, subject)
    )
    found = replace(violation.evidence, trace=bounded(steps), advice=advice)
    return replace(violation, evidence=found)


def _record(violation: Violation, subject: CheckedSubject) -> Recording:
    case = subject.case
    capability, script = violation.replay_in(case)
    if isinstance(subject.subject, RecordingSubject):
        try:
            return subject.subject.record(capability, case.request, script)
        except BreakdownError:
            raise
        except SubjectError:  # it did not raise the first time, and that violation stands
            return Recording(())
    if capability == "content_ids":
        return Recording(())
    seen = violation.reply or subject.observe("deltas", case.request, script)
    return recording_of(seen, case.request.api, streamed=capability == "stream")


def _advice_from_other_streams(violation: Violation, subject: CheckedSubject) -> str:
    """Change one thing about the stream. If the reply is then right, that thing is the cause."""
    case, chunking = subject.case, violation.chunking
    if chunking is None:
        return ""
    request = case.request
    lags = request.lag and request.body is None and not case.meets_a_stop_string
    if lags and _is_right(violation, subject, request.without("stop"), case.script.cut(chunking)):
        return TEXT_LAGS
    token_by_token = case.script.cut((1,) * len(case.script.output_ids))
    has_the_stop = sum(chunking) > len(case.script.output_ids)
    is_merged = max(chunking, default=1) > 1 and not has_the_stop
    if is_merged and _is_right(violation, subject, request, token_by_token):
        return SEVERAL_TOKENS
    return ""


def _is_right(
    violation: Violation, subject: CheckedSubject, request: Request, script: Script
) -> bool:
    try:
        seen = subject.observe("stream", request, script)
    except BreakdownError:
        raise
    except (SubjectError, UnsupportedError, OtherPromptError, RequestRefusedError):
        return False
    return violation.expectation is not None and meets(subject.case, violation.expectation, seen)
