"""An audit in a terminal: the answer, the table, each finding with what to do, and the gaps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..core.results import Result, Run
from .audit_answer import AuditAnswer, AuditFinding, audit_answers
from .audit_table import COLUMNS, FOOTNOTE, cell_text
from .fix_status import FixStatuses
from .run_screen import print_findings, print_stale_entries
from .terminal import Span, Terminal, outcome_label
from .wording import excused_crashes, not_confirmed_here, via

# With more findings than this, only the first ones get their evidence.
_MAX_FINDINGS_WITH_EVIDENCE = 4
_MAX_EVIDENCE_LENGTH = 150
_CELL_STYLES = {"ok": "green", "other": "green", "fail": "red", "not-checked": "dim"}
_INDENT = " " * 6  # as wide as a label such as `FAIL  `


def print_audits(run: Run) -> None:
    terminal = Terminal()
    for number, answer in enumerate(audit_answers(run)):
        if number:
            terminal.blank_line()
        _print_audit(terminal, answer, run)
    if run.keyword:  # a few cases, so there is room for all their evidence
        terminal.blank_line()
        print_findings(terminal, run)
    for remark in excused_crashes(run):
        terminal.note(remark)
    print_stale_entries(terminal, run)
    for reason in run.unfinished:
        terminal.paragraph(f"No verdict: {reason}", style="red")


def _print_audit(terminal: Terminal, answer: AuditAnswer, run: Run) -> None:
    record = answer.record
    terminal.paragraph(f"{answer.heading}: {' '.join(record.answer)}", style="bold")
    terminal.blank_line()
    _print_table(terminal, answer)
    _print_findings(terminal, answer, FixStatuses(run))
    has_details = run.findings and not run.keyword
    more = " For details, add -k CASE or --html FILE." if has_details else ""
    terminal.paragraph(answer.summary + more, style="bold")
    for remark in record.remarks:
        terminal.paragraph(remark, style="yellow" if remark in record.warnings else "dim")


def _print_table(terminal: Terminal, answer: AuditAnswer) -> None:
    rows: list[list[Span]] = [["", *COLUMNS]]
    for label, cells in answer.rows.items():
        rows.append([label, *((cell_text(c), _CELL_STYLES.get(c.status, "")) for c in cells)])
    terminal.table(rows)
    if any(cell.status == "other" for cell in answer.record.table):
        terminal.paragraph(FOOTNOTE, label="  ", style="dim")
    terminal.blank_line()


def _print_findings(terminal: Terminal, answer: AuditAnswer, fixes: FixStatuses) -> None:
    has_room = len(answer.blocking) <= _MAX_FINDINGS_WITH_EVIDENCE
    groups = _by_next_step(answer.blocking)
    first = [each for group in groups.values() for each in group][:_MAX_FINDINGS_WITH_EVIDENCE]
    for step, group in groups.items():
        for each in group:
            terminal.paragraph(_title(each), label=outcome_label("fail"))
            notes = []
            if not _affects_every_client(each, answer):
                notes.append(f"Affects: {each.affected}.")
            if each in first:
                notes.append(_evidence(each.failures))
            if caveat := not_confirmed_here(each.finding):
                notes.append(f"Known bug, {caveat}.")
            for note in notes:
                terminal.paragraph(note, label=_INDENT, style="dim")
        _print_step(terminal, step)
    if has_room:  # otherwise the summary only counts them
        _print_other_findings(terminal, answer.others, fixes)
    if answer.blocking or answer.others:
        terminal.blank_line()


def _print_other_findings(
    terminal: Terminal, others: Sequence[AuditFinding], fixes: FixStatuses
) -> None:
    some = [each for each in others if each.finding.affects == "some"]
    for step, group in _by_next_step(some).items():
        for each in group:
            terminal.paragraph(f"{_title(each)}; {each.affected}", label=("some  ", "yellow"))
        _print_step(terminal, step)
    for each in others:
        if each not in some:
            fixed_in = fixes.fixed_in(each.finding, each.failures)
            fixed = f" (fixed in {fixed_in})" if fixed_in else ""
            terminal.paragraph(each.finding.title + fixed, label=("rare  ", "yellow"))


def _by_next_step(found: Sequence[AuditFinding]) -> dict[str, list[AuditFinding]]:
    """The findings that a tried remedy fixes come first."""
    groups = defaultdict(list)
    for each in sorted(found, key=lambda each: not each.next_step.startswith("tried")):
        groups[each.next_step].append(each)
    return groups


def _print_step(terminal: Terminal, step: str) -> None:
    terminal.paragraph(step, label=("   →  ", "bold"), style="bold")


def _title(each: AuditFinding) -> str:
    refs = each.finding.refs
    return f"{each.finding.title} ({refs[0]})" if refs else each.finding.title


def _affects_every_client(each: AuditFinding, answer: AuditAnswer) -> bool:
    record = answer.record
    return not (record.log or record.own_cases) and set(record.clients) == set(each.finding.clients)


def _evidence(results: Sequence[Result]) -> str:
    """Prefer what a client received. The `prompt` check shows only the engine's internal state."""
    result = min(results, key=lambda r: (r.check == "prompt", r.case != results[0].case))
    got = result.evidence.got if result.evidence else result.message
    if result.evidence and result.check == "prompt":
        got = f"expected {result.evidence.expected}; got {got}"
    if len(got) > _MAX_EVIDENCE_LENGTH:
        got = f"{got[:_MAX_EVIDENCE_LENGTH]}…"
    return f"{result.case}{via(result)}: {got}"
