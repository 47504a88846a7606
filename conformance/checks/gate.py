"""In a decode loop with a real grammar, exactly the tokens from the boundary on are constrained.

A mask before the boundary is no fault until it refuses something: an engine may cover the
reasoning with a structural tag that allows any text.
"""

from __future__ import annotations

from dataclasses import replace

from ..engines.protocol import Subject
from ..errors import UnsupportedError
from ..exchange import Drafting, Sampled, Scenario
from ..guards.text import counted, quoted
from ..judging.scripts import can_obey, closer_in_slot, disobedient, draftings
from ..judging.trial import Trial
from ..judging.violation import Violation, evidence, observed
from ..results.faults import Fault
from ..results.run import Token
from .boundary import position
from .prompt import prompt_advice

_CUT_SHORT = (
    "The client still gets the reasoning and the answer. But the model cannot finish its closer, "
    "so it answers in a form that it was not trained on."
)


def check_gate(trial: Trial, subject: Subject, backend: str) -> Violation | None:
    tool_call = trial.model.family.tool_call
    if tool_call and trial.boundary and tool_call in trial.text(0, trial.boundary + 1):
        raise UnsupportedError("the output is a tool call, which a JSON schema rightly forbids")
    replays: list[tuple[Scenario, Drafting]] = []
    # The answer that breaks the schema goes first, since it shows the effect of a shut gate.
    if broken := disobedient(trial):
        replays += [(broken, Drafting()), (broken, closer_in_slot(trial, 3, 0))]
    if can_obey(trial):
        replays += [(trial.scenario, d) for d in draftings(trial, exhaustive=subject.exhaustive)]
    for scenario, drafting in replays:
        records = subject.decode(scenario, drafting, backend)
        if verdict := _judge(trial, scenario, records):
            fault, index = verdict
            violation = _violation(trial, scenario, drafting, records, fault, index)
            if fault is Fault.TOO_EARLY and _loses_only_markers(trial, subject, scenario, index):
                return Violation(
                    fault, replace(violation.evidence, advice=_CUT_SHORT), advisory=True
                )
            return violation
    return None


def _loses_only_markers(trial: Trial, subject: Subject, whole: Scenario, index: int) -> bool:
    """Whether the client gets the same if the answer starts at this token, inside the closer."""
    answer = len(whole.output_ids) if trial.boundary is None else trial.boundary
    if index == 0 or trial.tokens[index].phase != "marker":
        return False
    short = replace(
        whole,
        output_ids=whole.output_ids[:index] + whole.output_ids[answer:],
        output_texts=whole.output_texts[:index] + whole.output_texts[answer:],
    )
    try:
        return subject.split(short) == subject.split(whole)
    except UnsupportedError:
        return False


def _judge(trial: Trial, scenario: Scenario, records: list[Sampled]) -> tuple[Fault, int] | None:
    """The fault, and the token at fault."""
    texts, answer = scenario.output_texts, trial.latest_boundary
    obeys = scenario is trial.scenario
    for index, (record, text) in enumerate(zip(records, texts, strict=False)):
        if record.refused and text.isspace():
            continue
        if answer is None or index < answer:
            if record.refused:
                return Fault.TOO_EARLY, index
        elif record.refused:
            return (Fault.ANSWER_REFUSED, index) if obeys else None
        elif not (record.masked and record.advanced):
            later = records[index + 1 :]
            opens = any(other.refused or (obeys and other.advanced) for other in later)
            return Fault.TOO_LATE if opens else Fault.BYPASS, index
    if obeys or answer is None or records[-1].refused:
        return None
    return Fault.BYPASS, answer


def _violation(
    trial: Trial,
    scenario: Scenario,
    drafting: Drafting,
    records: list[Sampled],
    fault: Fault,
    index: int,
) -> Violation:
    token = quoted(scenario.output_texts[index])
    opened = next((n for n, record in enumerate(records) if record.masked), None)
    if fault is Fault.TOO_EARLY:
        got = f"the grammar refused the reasoning token {token}"
    elif fault is Fault.ANSWER_REFUSED:
        got = f"the grammar refused {token}, though the answer fits the schema"
    elif fault is Fault.BYPASS and scenario is not trial.scenario:
        got = f"invalid text got through: {quoted(''.join(scenario.output_texts[index:]))}"
    elif records[index].masked:
        got = f"the grammar did not advance over {token}, so it asks for the answer's start again"
    else:
        got = f"{token} was chosen with no mask"
    if drafting.size:
        got += f", with {counted(drafting.size, 'draft token')}{_drafts(trial, drafting, records)}"
        advice = "A step holds several tokens, and drafts can be rejected. Judge each step whole."
    elif trial.boundary == 0 or opened == 0:
        advice = prompt_advice(trial)
    else:
        advice = "The gate must open once this turn's closer is complete, and not before."
    expected = f"the schema applies {position(trial, trial.boundary)}"
    found = replace(evidence(trial, expected, got, advice), tokens=tokens(trial, scenario, records))
    return Violation(fault, observed(found, None if fault is Fault.BYPASS else opened, index))


def _drafts(trial: Trial, drafting: Drafting, records: list[Sampled]) -> str:
    if drafting.decoy:
        return " and a rejected draft that held the closer"
    if not trial.boundary or trial.boundary > len(records):
        return ""
    slot = records[trial.boundary - 1].slot
    return " and the closer after them" if slot is None else f" and the closer in slot {slot}"


def tokens(trial: Trial, scenario: Scenario, records: list[Sampled]) -> tuple[Token, ...]:
    """The script's tokens, each with what happened to it."""
    answer = len(trial.tokens) if trial.boundary is None else trial.boundary
    script = [*trial.tokens[:answer], *(Token(t, "answer") for t in scenario.output_texts[answer:])]
    if scenario.stop_id is not None:
        script.append(Token(trial.model.decode([scenario.stop_id]), "stop"))
    tried = [replace(token, **vars(seen)) for token, seen in zip(script, records, strict=False)]
    return (*tried, *script[len(tried) :])
