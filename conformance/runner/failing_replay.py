"""The one replay that shows a failure, with what it should have given."""

from __future__ import annotations

from dataclasses import dataclass

from ..checks import CHECKS
from ..checks.judging.expectation import Expectation
from ..checks.judging.run_check import run_check
from ..checks.judging.tokenized_case import TokenizedCase
from ..core.errors import Skip, SubjectError
from ..core.exchange import Capability, Observation, Request, Script
from ..core.faults import Fault
from ..engines.engine import Subject
from .runner import Runner
from .tasks import ParserTask


@dataclass(frozen=True)
class FailingReplay:
    case: TokenizedCase
    subject: Subject
    capability: Capability
    request: Request
    script: Script
    expectation: Expectation  # it is empty where the subject must only not break


def failing_replay(runner: Runner, task: ParserTask) -> FailingReplay | None:
    """Make the task's check again. None if no single replay shows what is wrong."""
    case = runner.case_of(task)
    subject = runner.engine.subject(task.config, case.model)
    watched = _WatchedSubject(subject)
    try:
        violation = run_check(CHECKS[task.check], case, watched, task.parser)
    except SubjectError:
        return watched.last and FailingReplay(case, subject, *watched.last, Expectation())
    if violation is None:
        return None
    case = violation.case or case
    if violation.fault is Fault.REFUSED:
        return watched.last and FailingReplay(case, subject, *watched.last, Expectation())
    if violation.expectation is None:
        return None
    capability, script = violation.replay_in(case)
    request = case.request_with_schema if task.check == "gate" else case.request
    return FailingReplay(case, subject, capability, request, script, violation.expectation)


class _WatchedSubject:
    """A subject that remembers the last thing it was asked."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.exhaustive, self.diagnostics = subject.exhaustive, ""
        self.last: tuple[Capability, Request, Script] | None = None

    def unsupported_reason(self, capability: Capability, request: Request) -> Skip | None:
        return self._subject.unsupported_reason(capability, request)

    def observe(self, capability: Capability, request: Request, script: Script) -> Observation:
        self.last = capability, request, script
        return self._subject.observe(capability, request, script)
