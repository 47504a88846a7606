"""Checking how a subject reads a prompt. A misread prompt also causes many other faults."""

from __future__ import annotations

from dataclasses import replace

from ...core.errors import UnsupportedError
from ...core.exchange import Script
from ...core.faults import Fault
from ...core.results import Evidence
from ...engines.engine import Subject
from ...formats.states import marked_state, reply_markers_after
from ...formats.tokenize_case import token_texts
from ...suite.cases import first_turn
from .checked_subject import OtherPromptError
from .expectation import Expectation
from .tokenized_case import TokenizedCase
from .violation import Violation, evidence, observed


def check_prompt(case: TokenizedCase, subject: Subject) -> Violation | None:
    ended = subject.observe("prompt", case.request, _with_opener(case)).ended_at == 0
    if ended == case.expect.is_reasoning_end:
        return None
    if ended:
        expected = "is_reasoning_end = false: the model reasons, or may, before it answers"
        found = evidence(case, expected, "true", prompt_advice(case, subject))
        return _violation(case, Fault.TOO_EARLY, observed(found, 0, 0 if case.tokens else None))
    if reply_markers_after(case.prompt, case.model.family).wrapper[0]:
        return None  # the parser may wait for the wrapper; `boundary` and `gate` check that
    expected = "is_reasoning_end = true: the answer starts here"
    found = evidence(case, expected, "false", prompt_advice(case, subject))
    return _violation(case, Fault.BYPASS, replace(found, token_at_fault=0 if case.tokens else None))


def _violation(case: TokenizedCase, fault: Fault, found: Evidence) -> Violation:
    expectation = Expectation(ended_at=[0 if case.expect.is_reasoning_end else None])
    return Violation(fault, found, expectation=expectation, replay=("prompt", case.script))


def _with_opener(case: TokenizedCase) -> Script:
    """If the model may still open reasoning, write the opener: the grammar has to allow it."""
    model, script = case.model, case.script
    opener = model.family.opener
    if not opener or case.expect.is_reasoning_end or marked_state(case.prompt, model.family):
        return script
    ids = tuple(model.encode(opener))
    return replace(script, output_ids=ids, output_texts=token_texts(ids, model))


def prompt_advice(case: TokenizedCase, subject: Subject) -> str:
    """Advice on which part of this prompt tells a parser whether reasoning has ended."""
    family, request = case.model.family, case.request
    if family.closer is None:
        return "This model does not reason, so reasoning has always ended."
    if state := marked_state(case.prompt, family):
        where = "holds the closer" if state == "closed" else "has an opener and no closer"
        if state == "closed" and not any(closer in case.prompt for closer in family.closers):
            where = "has begun the answer's wrapper"
        return f"The model's current turn {where}. Read the markers of that turn alone."
    if request.prompt is not None:
        advice = (
            "A raw completion has no chat template, so the model is unlikely to write a closer."
        )
        return advice if case.expect.is_reasoning_end else ""
    if request.continue_final_message:
        return "The model's turn already holds text and no opener, so the answer has begun."
    # With no marker in the model's turn, the cause is the switch, or something earlier.
    misleading = [family.bare_opener] if case.expect.is_reasoning_end else [*family.closers]
    if family.tool_call and not case.expect.is_reasoning_end:
        misleading.append(family.tool_call)
    earlier = " and ".join(marker for marker in misleading if marker and marker in case.prompt)
    has_a_switch = family.switch is not None
    misreads_the_switch = _misreads_a_first_turn(case, subject)
    if earlier and not (has_a_switch and misreads_the_switch):
        return f"This prompt has {earlier} in an earlier message. Only the current turn counts."
    return "" if misreads_the_switch is False else _switch_advice(case)


def _misreads_a_first_turn(case: TokenizedCase, subject: Subject) -> bool | None:
    """Ask about a plain question with the same switch. None if the subject cannot be asked."""
    if not subject.exhaustive or subject.unsupported_reason("prompt", case.request):
        return None
    if len(case.request.messages) == 1 and not case.request.tools:
        question = str(case.request.messages[0].get("content"))
        if case.without_markers(question) == question:
            return True
    source = case.source
    arguments = source.entry.chat_template_kwargs
    first = first_turn(source.family, "plain", source.setting, chat_template_kwargs=arguments)
    plain = TokenizedCase.of(first, case.model)
    if plain.expect.is_reasoning_end != case.expect.is_reasoning_end:
        return None
    try:
        ended = subject.observe("prompt", plain.request, plain.script).ended_at == 0
    except (OtherPromptError, UnsupportedError):
        return None
    return ended != plain.expect.is_reasoning_end


def _switch_advice(case: TokenizedCase) -> str:
    family = case.model.family
    if family.switch is None or family.switch.argument is None:
        if case.expect.is_reasoning_end:
            return "The model's turn has no marker, and with this prompt it will write none."
        return "The model's turn has no marker yet, and it writes the opener itself."
    unset = "null" if case.source.setting == "null" else "left out"
    state = family.states.of("null" if case.source.setting == "null" else "absent")
    return (
        "The model's turn has no marker, so the prompt does not show whether thinking is on. "
        f"Read {family.switch.argument} from chat_template_kwargs; "
        f"{unset}, it means {'off' if state == 'closed' else 'on'}."
    )
