"""Putting the questions to vLLM, served in one way."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..checks import CHECKS
from ..engines.protocol import Subject
from ..engines.remote import RemoteEngine
from ..engines.workers.serve_command import Serving
from ..errors import InputError, SubjectError, UnsupportedError
from ..exchange import Observation, Request, Script, Sight
from ..guards.text import counted
from ..judging.trial import Trial
from ..results.faults import Fault
from ..running.verdicts import judge_trial
from ..suite.family import Setting
from ..tokenizing.model import Model
from .questions import SETTINGS, question


@dataclass(frozen=True)
class Verdict:
    holds: bool
    effect: str
    evidence: str = ""


def judge(engine: RemoteEngine, model: Model, serving: Serving) -> dict[Setting, Verdict]:
    defaults = serving.template_defaults or {}
    return {s: _verdict(engine, question(model, s, defaults), serving) for s in SETTINGS}


@dataclass(frozen=True)
class _Drafting:
    """A subject that drafts as many tokens as the command says."""

    subject: Subject
    drafts: int
    exhaustive = True

    def lacks(self, sight: Sight, request: Request) -> str | None:
        return self.subject.lacks(sight, request)

    def observe(self, sight: Sight, request: Request, script: Script) -> Observation:
        if script.drafting.size:
            script = script.drafted(replace(script.drafting, size=self.drafts))
        return self.subject.observe(sight, request, script)


def _verdict(engine: RemoteEngine, trial: Trial, serving: Serving) -> Verdict:
    for drafts in sorted({0, serving.drafts}):
        when = f", with {counted(drafts, 'draft token')}" if drafts else ""
        subject = _Drafting(engine.served(serving, trial.model), drafts)
        try:
            violation = judge_trial(CHECKS["gate"], trial, subject)
        except UnsupportedError as error:
            raise InputError(f"no verdict: {error}") from None
        except SubjectError as error:
            return Verdict(False, Fault.CRASH.effect + when, str(error))
        if violation and violation.fault is Fault.TOO_EARLY and serving.enable_in_reasoning:
            return Verdict(True, "enforced from the first token, so the model cannot think")
        if violation:
            # The check's own words would name the number of drafts that it asked for.
            got = violation.evidence.got.partition(", with ")[0]
            return Verdict(False, violation.fault.effect + when, got)
    return Verdict(True, "enforced")
