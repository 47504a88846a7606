"""Running one check on one subject, with the case adapted to the engine's prompt and grammar."""

from __future__ import annotations

from dataclasses import replace

from ...core.errors import InputError, SubjectError, UnsupportedError
from ...core.exchange import Observation
from ...core.faults import Fault
from ...engines.engine import Subject
from .adapt_case import (
    as_ambiguous,
    assumed_state,
    check_engine_prompt,
    with_allowed_call,
    with_engine_prompt,
    without_expected_split,
)
from .check import Check
from .checked_subject import CheckedSubject, OtherPromptError, RequestRefusedError
from .replies import compare_text
from .reply_traits import observed_in
from .tokenized_case import TokenizedCase
from .tracing import TRACED_CHECKS, with_trace
from .violation import Violation, evidence

_REPORTED_ELSEWHERE = "the request fails, which `split` or `stream` reports"


def run_check(
    check: Check, case: TokenizedCase, subject: Subject, parser: str = ""
) -> Violation | None:
    """The check's violation, with the circumstances that `grade` needs to know."""
    family = case.model.family
    if parser in family.unsplit:
        case = without_expected_split(case)
    is_format_unconfirmed = family.evidence == "source"
    if is_format_unconfirmed:
        case = as_ambiguous(case)
    violation = _run_on_engine_prompt(check, case, subject)
    if violation is None:
        return None
    if is_format_unconfirmed and _depends_on_the_format(violation, case, subject):
        violation = violation.given("depends-on-the-format")
    is_at_first_token = (
        violation.fault is Fault.TOO_EARLY and violation.evidence.token_at_fault == 0
    )
    if is_at_first_token and assumed_state(case) == "undecided":
        violation = violation.given("only-skips-reasoning")
    return violation


def _depends_on_the_format(violation: Violation, case: TokenizedCase, subject: Subject) -> bool:
    """True if the violation could be caused by a family file that is wrong about the model."""
    if violation.fault in (Fault.BYPASS, Fault.TOO_LATE):
        return not _engine_finds_the_answer(case, subject)
    return violation.fault not in (Fault.SHARED_STATE, Fault.PROTOCOL)


def _engine_finds_the_answer(case: TokenizedCase, subject: Subject) -> bool:
    """Whether the engine itself splits this output at its closer."""
    if not (case.boundary and case.expect.split.get("reasoning")):
        return False
    try:
        seen = CheckedSubject(subject, case).observe("reply", case.request, case.script)
    except (UnsupportedError, OtherPromptError, RequestRefusedError):
        return False
    return compare_text(case, subject, seen) is None


def _run_on_engine_prompt(check: Check, case: TokenizedCase, subject: Subject) -> Violation | None:
    """If the engine's prompt leaves the model in another state, the output is rewritten for it."""
    try:
        return _run_once(check, case, subject)
    except OtherPromptError as other:
        if check.needs == "prompt" and (wrong := check_engine_prompt(case, other.reading)):
            return replace(wrong, observed=observed_in(wrong, case))
        adapted = with_engine_prompt(case, other.reading, other.prompt_ids)
    if adapted is None:
        reason = "the engine's prompt has already ended reasoning, and the case has no answer"
        raise UnsupportedError("engine-prompt-differs", reason)
    try:
        violation = _run_once(check, adapted, subject)
    except OtherPromptError:
        reason = "the engine's prompt changes state between requests"
        raise UnsupportedError("engine-prompt-differs", reason) from None
    if violation and adapted.is_ambiguous:
        return violation.given("engine-prompt-ambiguous")
    return violation


def _run_once(check: Check, case: TokenizedCase, subject: Subject) -> Violation | None:
    in_a_real_engine = not (
        subject.exhaustive or subject.unsupported_reason("tool_calls", case.request)
    )
    under_a_grammar = check.needs == "masks" or in_a_real_engine
    try:
        if check.needs and not subject.exhaustive:
            _require_its_reasoning_key(case, subject)
        if case.request.forces_a_call and under_a_grammar:
            case = with_allowed_call(case, CheckedSubject(subject, case))
        violation = _check_each_choice(check, case, subject)
    except RequestRefusedError as error:
        if not check.reports_http_errors:
            raise UnsupportedError("inconclusive", _REPORTED_ELSEWHERE) from None
        violation = _refusal(case, error)
    except SubjectError as error:
        if error.code in ("http-error", "no-reply") and not check.reports_http_errors:
            raise UnsupportedError("inconclusive", _REPORTED_ELSEWHERE) from None
        raise
    if violation is None:
        return None
    return replace(violation, observed=observed_in(violation, case), case=violation.case or case)


def _require_its_reasoning_key(case: TokenizedCase, subject: Subject) -> None:
    """A client that repeats the server's key for the reasoning never sends it the other key."""
    if (echoed := case.source.entry.server_reasoning_key) is None:
        return
    seen = CheckedSubject(subject, case).observe("reply", case.request, case.script)
    if seen.reasoning_key not in (None, echoed):
        reason = f"only a server that replies with `{echoed}` gets this request"
        raise UnsupportedError("not-applicable", reason)


def _check_each_choice(check: Check, case: TokenizedCase, subject: Subject) -> Violation | None:
    for choice in range(case.request.choices):
        checked = CheckedSubject(subject, case, choice)
        violation = check.function(case, checked)
        if violation and check.name in TRACED_CHECKS:
            violation = with_trace(violation, checked)
        if violation and choice:
            got = f"{violation.evidence.got}, in the choice with the index {choice}"
            return replace(violation, evidence=replace(violation.evidence, got=got))
        if violation:
            return violation
    return None


def _refusal(case: TokenizedCase, error: RequestRefusedError) -> Violation:
    advice = "This request is valid for both the template and the API."
    traits: tuple[str, ...] = ()
    if case.template_refusal or _template_refuses_the_effort(case):
        advice = (
            "The model's template refuses this request, though the API allows it. The engine must "
            "adapt the request, or be given another template."
        )
        traits = ("template-refuses-it",)
    found = evidence(case, "a reply", str(error), advice)
    violation = Violation(Fault.REFUSED, found, reply=Observation(error=error.error), traits=traits)
    is_optional = _uses_an_option(case) and not case.source.entry.clients
    return violation.given("optional-feature" if is_optional else "wrong-either-way")


def _template_refuses_the_effort(case: TokenizedCase) -> bool:
    """Engines pass `reasoning_effort` to the template. A case's own prompt is made without it."""
    model, request = case.model, case.request
    if (effort := request.fields.get("reasoning_effort")) is None:
        return False
    arguments = {"reasoning_effort": effort, **request.chat_template_kwargs}
    try:
        model.template.render(model.tokenizer, request | {"chat_template_kwargs": arguments})
    except InputError:
        return True
    return False


def _uses_an_option(case: TokenizedCase) -> bool:
    """True if the request controls thinking in a way that an engine does not have to support."""
    cannot_switch = case.model.family.switch is None and case.source.setting == "false"
    steers = case.request.fields.keys() & {"thinking_token_budget", "reasoning_effort"}
    return bool(cannot_switch or steers or case.request.continue_final_message)
