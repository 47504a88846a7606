"""An audit as Markdown: the answer, the table, each finding with what to do, and the command."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.results import Run
from ..core.text import one_line
from .audit_answer import AuditAnswer, AuditFinding
from .audit_table import COLUMNS, FOOTNOTE, cell_text
from .commands import portable_command
from .details import details
from .markdown_text import code, fitting, prose, reference, short_block, size, table_row
from .wording import not_confirmed_here

_MARKS = {"ok": "✅", "other": "✅", "known": "📌", "fail": "❌", "not-checked": "➖"}
_LEAST_BYTES = 3_000  # for one deployment


def answer_lines(answers: Sequence[AuditAnswer], max_bytes: int) -> str:
    """These come first, so that no deployment's details push out another's answer."""
    lines = [f"\n{code(a.heading)}: **{prose(' '.join(a.record.answer))}**\n" for a in answers]
    return fitting(lines, max_bytes, "answer")


def audit_sections(run: Run, answers: Sequence[AuditAnswer], max_bytes: int) -> str:
    share = max((max_bytes - 200) // len(answers), _LEAST_BYTES)
    sections = []
    for answer in sorted(answers, key=lambda answer: not answer.blocking):
        heading = [f"\n### {code(answer.heading)}\n"] if len(answers) > 1 else []
        head = fitting([*heading, _table(answer)], share // 3, "part")
        foot = fitting(list(_foot(answer)), share // 4, "note")
        findings = [
            *(_blocking(run, each) for each in answer.blocking),
            *(_other(each) for each in answer.others),
        ]
        room = share - size(head + foot)
        sections.append(head + fitting(findings, room, "finding") + foot)
    return fitting(sections, max_bytes, "deployment")


def _table(answer: AuditAnswer) -> str:
    lines = ["\n", table_row(["", *COLUMNS]), table_row(["---"] * (len(COLUMNS) + 1))]
    for label, cells in answer.rows.items():
        texts = (f"{_MARKS[cell.status]} {cell_text(cell)}" for cell in cells)
        lines.append(table_row([label, *texts]))
    if any(cell.status == "other" for cell in answer.record.table):
        lines.append(f"\n{FOOTNOTE}\n")
    return "".join(lines).replace("*", r"\*")


def _blocking(run: Run, each: AuditFinding) -> str:
    example = replace(each.failures[0], command=portable_command(run, each.failures[0]))
    return (
        f"\n#### ❌ {prose(each.finding.title)}\n\n{_facts(each)}\n{short_block(details(example))}"
    )


def _other(each: AuditFinding) -> str:
    return f"\n#### ⚠️ {prose(each.finding.title)}\n\n{_facts(each)}"


def _facts(each: AuditFinding) -> str:
    finding = each.finding
    facts = {
        "Affects": prose(each.affected),
        "Next step": prose(each.next_step),
        "Known bug": prose(not_confirmed_here(finding) or ""),
        "Upstream": ", ".join(map(reference, finding.refs)),
        "Finding": code(finding.id),
    }
    return "".join(f"- {label}: {text}\n" for label, text in facts.items() if text)


def _foot(answer: AuditAnswer) -> Iterator[str]:
    yield f"\n{prose(answer.summary)}\n"
    yield f"\nThe audited command:\n\n{short_block(one_line(answer.record.command))}"
    record = answer.record
    for remark in sorted(record.remarks, key=lambda remark: remark not in record.warnings):
        yield f"\n{prose(remark)}\n"
