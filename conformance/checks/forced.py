"""When the request forces a tool call, the grammar must allow reasoning and a call, but not prose.

Only the effect is checked. A grammar may let prose begin, as long as the model cannot stop there.
"""

from __future__ import annotations

from dataclasses import replace

from ..core.exchange import Drafting, Observation, Request, Script
from ..core.faults import Fault
from ..core.text import counted, quoted
from ..engines.engine import Subject
from ..suite.case_file import CaseEntry
from .judging.check import Check
from .judging.replies import compare_calls, compare_text
from .judging.scripts import closer_in_slot, draftings, first_refusal, with_prose_for_the_call
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation, evidence, sampled_tokens

_EXPECTED = "any reasoning, and then nothing but a call"
_ADVICE = {
    Fault.UNFORCED: "Once reasoning has ended, allow no stop before a call.",
    Fault.TOO_EARLY: "Apply the tools' grammar only once reasoning has ended.",
    Fault.ANSWER_REFUSED: "The grammar must accept the family's own call syntax, or plain JSON.",
}


def _applies(entry: CaseEntry) -> bool:
    """Calls whose arguments are not a JSON object are left out: a grammar may refuse those."""
    calls = entry.expect.tool_calls or []
    strict = Request({"tools": entry.tools}).has_a_strict_tool
    return (entry.forces_a_call or strict) and {type(call.arguments) for call in calls} == {dict}


@Check(
    "forced",
    "with tool_choice required or named, prose is refused and the reasoning survives",
    needs="masks",
    rank=65,
    for_each_backend=True,
    applies=_applies,
)
def check_forced(case: TokenizedCase, subject: Subject) -> Violation | None:
    replays: list[tuple[Script, Drafting]] = []
    if case.request.forces_a_call:  # a strict tool alone leaves the model free to answer in prose
        prose = with_prose_for_the_call(case)
        replays += [(prose, Drafting()), (prose, closer_in_slot(case, case.drafts, 0))]
    replays += [(case.script, d) for d in draftings(case, exhaustive=subject.exhaustive)]
    for script, drafting in replays:
        seen = subject.observe("masks", case.request, script.drafted(drafting))
        if violation := _check_replay(case, subject, script, seen):
            drafts = f", with {counted(drafting.size, 'draft token')}" if drafting.size else ""
            tokens = sampled_tokens(case, script, seen.tokens, case.call_start)
            found = replace(violation.evidence, got=violation.evidence.got + drafts, tokens=tokens)
            return replace(violation, evidence=replace(found, drafts=drafting.size))
    return None


def _check_replay(
    case: TokenizedCase, subject: Subject, script: Script, seen: Observation
) -> Violation | None:
    refused, start = first_refusal(script, seen.tokens), case.call_start
    writes_the_call = script is case.script
    if refused is None and writes_the_call:
        if seen.finish_reason is None:  # this subject gives masks but no reply
            return None
        return compare_calls(case, seen) or compare_text(case, subject, seen)
    if refused is None:
        prose = quoted("".join(script.output_texts[start:]))
        return _violation(case, Fault.UNFORCED, f"the reply ended with no call: {prose}", start)
    token = quoted(case.model.decode([script.ids[refused]]))
    if refused < start:
        got = f"the grammar refused {token}, before the call"
        return _violation(case, Fault.TOO_EARLY, got, refused)
    if writes_the_call:
        return _violation(case, Fault.ANSWER_REFUSED, f"the grammar refused {token}", refused)
    return None


def _violation(case: TokenizedCase, fault: Fault, got: str, index: int) -> Violation:
    found = evidence(case, _EXPECTED, got, _ADVICE[fault])
    return Violation(fault, replace(found, token_at_fault=index))
