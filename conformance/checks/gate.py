"""In a decode loop with a real grammar, exactly the tokens from the boundary on are constrained.

A mask before the boundary is not a fault until it refuses a token: an engine may cover the
reasoning with a structural tag that allows any text. If the subject cannot report its masks, only
their effect is checked: prose must be refused, and the reasoning and the answer must be accepted.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core.errors import BreakdownError, Skip, SubjectError, UnsupportedError
from ..core.exchange import Drafting, Observation, Request, Sampled, Script
from ..core.faults import Fault
from ..core.text import counted, quoted
from ..engines.engine import Subject
from ..formats.states import reply_markers_after
from ..suite.case_file import CaseEntry
from .judging.call_under_schema import calls_under_a_schema, check_call_under_schema
from .judging.check import Check, states_a_boundary
from .judging.expectation import Expectation
from .judging.prompts import prompt_advice
from .judging.replies import compare_text, show
from .judging.scripts import (
    closer_in_slot,
    draftings,
    first_refusal,
    grammar_allows_answer,
    with_allowed_answer_markers,
    with_prose_answer,
)
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation, evidence, observed, position, sampled_tokens

_CUT_SHORT = (
    "The client still gets the reasoning and the answer. But the model cannot finish its closer, "
    "so it answers in a form that it was not trained on."
)


def _applies(entry: CaseEntry) -> bool:
    """A client's request is sent as it is, so no schema is added to it."""
    if calls_under_a_schema(entry):
        return True
    if entry.expect.tool_calls or entry.forces_a_call:
        return False
    return states_a_boundary(entry) and (entry.own_schema is not None or not entry.clients)


def _skip_if_tool_call(case: TokenizedCase) -> Skip | None:
    tool_call = case.model.family.tool_call
    if not (tool_call and case.boundary) or calls_under_a_schema(case.source.entry):
        return None
    has_closer = case.text(0, case.boundary).endswith(case.model.family.closers or "")
    start = case.boundary if has_closer else 0
    if tool_call in case.text(start, case.boundary + 1):
        return Skip(
            "not-applicable", "the output is a tool call, which a JSON schema rightly forbids"
        )
    return None


def _skip_if_cut_before_wrapper(case: TokenizedCase) -> Skip | None:
    """The model always starts its answer with the wrapper, so it could not write prose here."""
    wrapper_start = reply_markers_after(case.prompt, case.model.family).wrapper[0]
    if wrapper_start and case.answer is not None and not case.answer.strip():
        return Skip(
            "not-applicable",
            "the output ends before the answer's wrapper, where the schema may start",
        )
    return None


@Check(
    "gate",
    "with a real grammar and drafts, exactly the answer is constrained",
    needs="masks",
    rank=60,
    for_each_backend=True,
    applies=_applies,
    skip_reason=lambda case: _skip_if_tool_call(case) or _skip_if_cut_before_wrapper(case),
)
def check_gate(case: TokenizedCase, subject: Subject) -> Violation | None:
    if calls_under_a_schema(case.source.entry):
        return check_call_under_schema(case, subject)
    request = case.request_with_schema
    case = with_allowed_answer_markers(case, subject, request)
    replays: list[tuple[Script, Drafting]] = []
    # Prose goes first, because it shows what a client gets if the schema is never enforced.
    if prose := with_prose_answer(case):
        replays += [(prose, Drafting()), (prose, closer_in_slot(case, case.drafts, 0))]
    if grammar_allows_answer(case):
        replays += [(case.script, d) for d in draftings(case, exhaustive=subject.exhaustive)]
    for script, drafting in replays:
        seen = subject.observe("masks", request, script.drafted(drafting))
        if first_fault := _first_fault(case, script, seen.tokens):
            fault, index = first_fault
            violation = _violation(case, subject, script, drafting, seen.tokens, fault, index)
            if fault is not Fault.TOO_EARLY:
                return violation
            if seen.tokens[index].masked is None and _is_steered(case, subject, request, index):
                raise UnsupportedError(
                    "grammar-refused-script",
                    "the engine's grammar forces the model to write a different marker or header",
                )
            if _loses_only_markers(case, subject, script, index):
                found = replace(violation.evidence, advice=_CUT_SHORT)
                return Violation(fault, found).given("only-markers-lost")
            if index == 0:
                return _with_effect_on_answer(case, subject, request, violation)
            return violation
        if script is case.script and (wrong := _check_reply(case, subject, seen)):
            drafts = f" and {counted(drafting.size, 'draft token')}" if drafting.size else ""
            got = f"{wrong.evidence.got}, with a schema{drafts}"
            return replace(wrong, evidence=replace(wrong.evidence, got=got, drafts=drafting.size))
    return None


def _check_reply(case: TokenizedCase, subject: Subject, seen: Observation) -> Violation | None:
    """Even with correct masks, the client must also receive the answer."""
    if seen.finish_reason is None or subject.unsupported_reason("reply", case.request):
        return None
    return compare_text(case, subject, seen) if case.boundary is not None else None


def _with_effect_on_answer(
    case: TokenizedCase, subject: Subject, request: Request, violation: Violation
) -> Violation:
    """A model whose reasoning is refused answers at once. Check that the client gets the answer."""
    start, answer = case.latest_boundary, case.expect.split.get("content")
    # With `include_reasoning=false`, losing the reasoning is harmless, so only check the answer.
    is_hidden = request.hides_reasoning
    only_reasoning_lost = violation.given("reasoning-not-requested") if is_hidden else violation
    if (
        start is None
        or not answer
        or not grammar_allows_answer(case)
        or subject.unsupported_reason("reply", request)
    ):
        return only_reasoning_lost
    ids, texts = case.script.output_ids[start:], case.script.output_texts[start:]
    try:
        seen = subject.observe(
            "masks", request, replace(case.script, output_ids=ids, output_texts=texts)
        )
    except BreakdownError:
        raise
    except SubjectError as error:
        got = f"{violation.evidence.got}; the model answers at once, and the client gets {error}"
        found = replace(violation.evidence, got=got)
        return replace(violation, evidence=found).given("answer-lost-too")
    if seen.finish_reason is None or any(record.refused for record in seen.tokens):
        return violation
    if seen.content.strip() == answer:
        return only_reasoning_lost
    got = f"{violation.evidence.got}; the model answers at once, and the client gets {show(seen)}"
    fault = Fault.TEXT_LOST if is_hidden else Fault.TOO_EARLY
    return Violation(fault, replace(violation.evidence, got=got), reply=seen).given(
        "answer-lost-too"
    )


def _is_steered(case: TokenizedCase, subject: Subject, request: Request, index: int) -> bool:
    """True if a grammar other than the schema refuses this marker, because `{` is refused too."""
    if index == 0 or case.tokens[index].phase != "marker":
        return False
    ids, texts = case.script.output_ids[:index], case.script.output_texts[:index]
    brace = case.model.tokenizer.convert_tokens_to_ids("{")
    with_brace = Script(case.script.prompt_ids, (*ids, brace), (*texts, "{"), None)
    return first_refusal(with_brace, subject.observe("masks", request, with_brace).tokens) == index


def _loses_only_markers(case: TokenizedCase, subject: Subject, whole: Script, index: int) -> bool:
    """True if the reply is unchanged when the answer starts at this token, inside the closer."""
    answer = len(whole.output_ids) if case.boundary is None else case.boundary
    if (
        index == 0
        or case.tokens[index].phase != "marker"
        or subject.unsupported_reason("reply", case.request)
    ):
        return False
    short = replace(
        whole,
        output_ids=whole.output_ids[:index] + whole.output_ids[answer:],
        output_texts=whole.output_texts[:index] + whole.output_texts[answer:],
    )
    first, second = (subject.observe("reply", case.request, script) for script in (short, whole))
    return (first.reasoning, first.content) == (second.reasoning, second.content)


def _first_fault(
    case: TokenizedCase, script: Script, records: Sequence[Sampled]
) -> tuple[Fault, int] | None:
    """The first fault in the decode loop, and the index of the token that shows it."""
    texts, answer = script.output_texts, case.latest_boundary
    obeys = script is case.script
    for index, (record, text) in enumerate(zip(records, texts, strict=False)):
        if record.refused and text.isspace():
            continue
        if answer is None or index < answer:
            if record.refused:
                return Fault.TOO_EARLY, index
        elif record.refused:
            return (Fault.ANSWER_REFUSED, index) if obeys else None
        elif obeys and index >= case.answer_end:
            continue
        elif record.masked is None and (obeys or _is_inside_json(case)):
            continue  # the subject does not report masks, so only a refusal shows one
        elif not (record.masked and record.advanced):
            later = records[index + 1 :]
            opens = any(other.refused or (obeys and other.advanced) for other in later)
            return Fault.TOO_LATE if opens else Fault.BYPASS, index
    if obeys and answer is not None and len(records) > len(texts) and records[-1].refused:
        return Fault.ANSWER_REFUSED, len(texts)
    if obeys or answer is None or records[-1].refused:
        return None
    if len(records) <= answer:
        raise UnsupportedError("inconclusive", "the engine ended the reply before its answer")
    return Fault.BYPASS, answer


def _is_inside_json(case: TokenizedCase) -> bool:
    """True if JSON begins before the boundary, so that prose could be part of a JSON string."""
    is_all_answer = case.answer in (None, case.output)
    return is_all_answer and case.text(0, case.boundary).lstrip().startswith(("{", "["))


def _violation(
    case: TokenizedCase,
    subject: Subject,
    script: Script,
    drafting: Drafting,
    records: Sequence[Sampled],
    fault: Fault,
    index: int,
) -> Violation:
    token = quoted([*script.output_texts, "the stop token"][index])
    masks = (record.refused if record.masked is None else record.masked for record in records)
    opened = next((n for n, masked in enumerate(masks) if masked), None)
    if fault is Fault.TOO_EARLY:
        got = f"the grammar refused the reasoning token {token}"
    elif fault is Fault.ANSWER_REFUSED:
        got = f"the grammar refused {token}, though the answer fits the schema"
    elif fault is Fault.BYPASS and script is not case.script:
        got = f"invalid text got through: {quoted(''.join(script.output_texts[index:]))}"
    elif records[index].masked:
        got = f"the grammar did not advance over {token}, so it expects the answer's start again"
    elif records[index].masked is None:
        got = f"{token} got through, though it is not JSON"
    else:
        got = f"{token} was chosen with no mask"
    if drafting.size:
        got += f", with {counted(drafting.size, 'draft token')}{_drafts(case, drafting, records)}"
        advice = (
            "With speculative decoding a step holds several tokens, and drafts can be rejected. "
            "Look at every token of the step."
        )
    elif fault is Fault.ANSWER_REFUSED:
        advice = ""
    elif case.boundary == 0 or opened == 0:
        advice = prompt_advice(case, subject)
    elif case.ends_at_closer or fault is Fault.TOO_EARLY:
        advice = "The gate must open once this turn's closer is complete, and not before."
    else:
        advice = ""
    expected = f"the schema applies {position(case, case.boundary)}"
    found = replace(
        evidence(case, expected, got, advice),
        tokens=sampled_tokens(case, script, records, case.boundary),
        drafts=drafting.size,
    )
    found = observed(found, None if fault is Fault.BYPASS else opened, index)
    expectation = None
    if fault is Fault.BYPASS and script is not case.script:
        expectation = Expectation(forbidden_text="".join(script.output_texts[index:]).strip())
    elif fault in (Fault.TOO_EARLY, Fault.ANSWER_REFUSED) and grammar_allows_answer(case):
        script, expectation = case.script, Expectation(split=case.expect.split)
    return Violation(fault, found, expectation=expectation, replay=("masks", script))


def _drafts(case: TokenizedCase, drafting: Drafting, records: Sequence[Sampled]) -> str:
    if drafting.decoy:
        return " and a rejected draft that held the closer"
    if not case.boundary or case.boundary > len(records):
        return ""
    slot = records[case.boundary - 1].slot
    return " and the closer after them" if slot is None else f" and the closer in slot {slot}"
