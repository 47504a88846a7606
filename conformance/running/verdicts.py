"""Having a check judge a trial, in the form in which the engine lets the model play it."""

from __future__ import annotations

from dataclasses import replace

from ..engines.protocol import Subject
from ..errors import UnsupportedError
from ..judging.check import Check
from ..judging.trial import Trial
from ..judging.violation import Violation, evidence
from ..results.faults import Fault
from .fitting import judge_engine_prompt, respelled, with_allowed_call
from .skips import OtherPromptError, RefusedError, Vetted


def judge_trial(check: Check, trial: Trial, subject: Subject) -> Violation | None:
    try:
        return _judge(check, trial, subject)
    except OtherPromptError as other:
        if check.needs == "prompt" and (wrong := judge_engine_prompt(trial, other.reading)):
            return wrong
        fitted = respelled(trial, other.reading, other.prompt_ids)
    if fitted is None:
        raise UnsupportedError("the engine's prompt is closed, and the case is all reasoning")
    try:
        violation = _judge(check, fitted, subject)
    except OtherPromptError:
        raise UnsupportedError("the engine's prompt changes state between requests") from None
    if violation and fitted.case.entry.level == "advisory" and not violation.binding:
        return replace(violation, advisory=True)
    return violation


def _judge(check: Check, trial: Trial, subject: Subject) -> Violation | None:
    under_a_grammar = check.needs == "masks" or not subject.lacks("tool_calls", trial.request)
    try:
        if trial.request.forces_a_call and under_a_grammar:
            trial = with_allowed_call(trial, Vetted(subject, trial))
        return check.judge(trial, Vetted(subject, trial))
    except RefusedError as error:
        advice = "The template takes this request, and the API can carry it."
        found, fair = evidence(trial, "a reply", str(error), advice), _is_fair(trial)
        return Violation(Fault.REFUSED, found, advisory=not fair, binding=fair)


def _is_fair(trial: Trial) -> bool:
    """An engine may decline, openly, to steer a model in a way that it does not offer."""
    cannot_switch = trial.model.family.switch is None and trial.case.setting == "false"
    steers = trial.request.fields.keys() & {"thinking_token_budget", "reasoning_effort"}
    return not (cannot_switch or steers or trial.request.continue_final_message)
