"""Markdown, short enough for a pull-request comment or a job summary."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ..core.results import Finding, Result, Run
from ..core.text import one_line
from ..findings.grouping import results_by_finding
from .audit_answer import AuditAnswer, audit_answers
from .audit_markdown import answer_lines, audit_sections
from .commands import portable_command
from .details import details
from .fix_status import FixStatuses
from .markdown_text import MAX_BYTES, fitting, reference, short_block, size, table_row
from .markdown_text import code as code
from .matrix import Table, tables, worst
from .wording import finding_facts, headline, notes, outcome, problems, tally, verdict

_MARKS = {"fail": "❌", "error": "💥", "warn": "⚠️", "known": "📌", "pass": "✅", "skip": "➖"}
_LEGEND = "✅ passed · ❌ failed · 💥 crashed · ⚠️ advisory · 📌 known failure · ➖ skipped"


def to_markdown(run: Run) -> str:
    answers = audit_answers(run)
    head = f"## thinkcheck: {verdict(run)}\n"
    head += answer_lines(answers, 12_000) if answers else f"\n{tally(run.results)}\n"
    head += fitting([f"\n{short_block(sentence)}" for sentence in problems(run)], 6_000, "problem")
    if answers:
        return head + _audits(run, answers, MAX_BYTES - size(head))
    foot = fitting([f"\n{code(note)}\n" for note in notes(run)], 6_000, "note")
    matrix = _matrix(tables(run.results), 15_000)
    max_bytes = MAX_BYTES - size(head + matrix + foot)
    fixes = FixStatuses(run)
    findings = [_finding(run, *each, fixes) for each in results_by_finding(run)]
    return head + fitting(findings, max_bytes, "finding") + matrix + foot


def _audits(run: Run, answers: list[AuditAnswer], max_bytes: int) -> str:
    """`report` can merge audits with other runs, whose failures then follow."""
    audited = {failure.key for audit in run.audits for failure in audit.failures}
    unaudited = {result.key for result in run.blocking} - audited
    fixes = FixStatuses(run)
    findings = [
        _finding(run, finding, own, fixes)
        for finding, results in results_by_finding(run)
        if (own := [result for result in results if result.key in unaudited])
    ]
    foot = fitting(findings, 15_000, "finding")
    foot += fitting(
        [f"\n{code(note)}\n" for note in notes(replace(run, remarks=()))], 3_000, "note"
    )
    return audit_sections(run, answers, max_bytes - size(foot)) + foot


def _matrix(found: list[Table], max_bytes: int) -> str:
    lines = [line for table in found for line in _table(table, hide_clean=False)]
    legend = f"\n{_LEGEND}\n"
    if size("".join(lines)) > max_bytes - 200:
        lines = [line for table in found for line in _table(table, hide_clean=True)]
        legend += "\nRows with nothing to report are left out.\n"
    return fitting(lines, max_bytes, "row") + legend


def _table(table: Table, *, hide_clean: bool) -> Iterable[str]:
    header = table_row(["family", "engine", table.subject, *map(_name, table.checks)])
    header = "\n" + header + table_row(["---"] * 3 + [":-:"] * len(table.checks))
    for row, cells in table.rows.items():
        if not (hide_clean and {worst(counts) for counts in cells.values()} <= {"pass", "skip"}):
            yield header + table_row(
                [*map(_name, row), *(_cell(cells.get(c)) for c in table.checks)]
            )
            header = ""


def _cell(counts: Counter[str] | None) -> str:
    if not counts:
        return ""
    name = worst(counts)
    return _MARKS[name] + ("" if name in ("pass", "skip") else f" {counts[name]}/{counts.total()}")


def _finding(run: Run, finding: Finding, results: list[Result], fixes: FixStatuses) -> str:
    example = replace(results[0], command=portable_command(run, results[0]))
    upstream = f"Upstream: {', '.join(map(reference, finding.refs))}\n\n" if finding.refs else ""
    return (
        f"\n### {_MARKS[outcome(example)]} {one_line(finding.title)}\n\n"
        f"{code(headline(results))}\n\n{upstream}"
        + short_block(details(example, finding_facts(replace(finding, refs=()), results, fixes)))
    )


def _name(text: str) -> str:
    return code(text).replace("|", r"\|")
