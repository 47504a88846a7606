"""An audit's answer, which the terminal, Markdown and the page all show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..core.audit_record import AnswerCell, AuditRecord
from ..core.results import Finding, Result, Run
from ..core.text import counted, listed
from ..findings.affected import with_affected
from .affected_text import condition_text, percent, who_is_affected
from .audit_table import ROWS, with_failures

_MOST_CONDITIONS = 4


@dataclass(frozen=True)
class AuditFinding:
    finding: Finding
    failures: list[Result]  # those of this deployment that are not known, the example first
    next_step: str

    @property
    def affected(self) -> str:
        return who_is_affected(self.finding, self.failures)


@dataclass(frozen=True)
class AuditAnswer:
    record: AuditRecord  # with its table and its answer filled in
    blocking: list[AuditFinding]  # these fail the audit
    others: list[AuditFinding]  # these would fail it with `--strict`
    known: int  # how many failures the known-failures file excuses

    @property
    def heading(self) -> str:
        record = self.record
        service = f"{record.service}: " if record.service else ""
        if record.gateway:
            return f"{service}What the gateway at {record.gateway} adds"
        family = f"family {record.family}" if record.family else "onboarded on the spot"
        return f"{service}{record.model} on {record.engine} ({family})"

    @property
    def rows(self) -> dict[str, list[AnswerCell]]:
        """The table's cells, by the label of their row."""
        table = self.record.table
        return {label: [c for c in table if c.setting == row] for row, label in ROWS.items()}

    @property
    def summary(self) -> str:
        if not self.record.has_verdict and not self.blocking:
            return "The audit has no verdict."
        found = counted(len(self.blocking), "finding") if self.blocking else "No finding"
        sentences = [f"{found} in {counted(self.record.checked, 'check')}."]
        if self.others:
            others = counted(len(self.others), "other finding")
            sentences.append(f"{others} would fail only with --strict.")
        if self.known:
            sentences.append(f"{counted(self.known, 'known failure')}.")
        return " ".join([*sentences, self.record.advice]).strip()


def audit_answers(run: Run) -> list[AuditAnswer]:
    """`run` must have its findings."""
    return [_answer(record, run) for record in run.audits]


def with_answers(run: Run) -> Run:
    """The run with each audit's table and answer as they are after known failures are applied."""
    return replace(run, audits=tuple(answer.record for answer in audit_answers(run)))


def _answer(record: AuditRecord, run: Run) -> AuditAnswer:
    stored = {failure.key: failure for failure in record.failures}
    failures = [r.affecting(stored[r.key]) for r in run.results if r.failed and r.key in stored]
    blocking = [result for result in failures if result.fails_a_gate(strict=record.strict)]
    settings = {result.case: stored[result.key].setting for result in failures}
    table = tuple(with_failures(cell, failures, blocking, settings) for cell in record.table)
    found = []
    for finding in run.findings:
        if own := [r for r in failures if r.finding == finding.id and not r.known]:
            own.sort(key=lambda r: (r.affects != "default", r.key != finding.example))
            found.append(
                AuditFinding(with_affected(finding, own), own, stored[own[0].key].next_step)
            )
    failing = {result.finding for result in blocking}
    known = sum(result.known for result in failures)
    sentences = tuple(_sentences(record, run, found, known))
    return AuditAnswer(
        replace(record, table=table, answer=sentences),
        blocking=[each for each in found if each.finding.id in failing],
        others=[each for each in found if each.finding.id not in failing],
        known=known,
    )


def _sentences(
    record: AuditRecord, run: Run, found: Sequence[AuditFinding], known: int
) -> Iterator[str]:
    safe, unsafe = _safe_and_unsafe(record, [r for each in found for r in each.failures])
    if unsafe:
        yield f"Not safe for {listed(unsafe)}."
    if not record.has_verdict or run.own_failure or run.unchecked_entries:
        yield "No verdict for the rest." if unsafe else "No verdict."
    elif safe and record.gateway:  # the engine behind it has an answer of its own
        yield f"No failure of its own for {listed(safe)}."
    elif safe and run.keyword:
        yield f"No failure for {listed(safe)}, in the cases that -k kept."
    elif safe:
        without_tools = "" if record.checks_tools else ", as long as no tools are sent"
        excused = ", apart from the known failures" if known else ""
        yield f"Safe for {listed(safe)}{without_tools}{excused}."
    if run.stale or run.unchecked_entries:
        yield "The known-failures file is out of date."
    if record.log and record.log.unread_lines:
        yield f"{counted(record.log.unread_lines, 'line')} of the log could not be read."
    if not unsafe and (conditions := _conditions(found)):
        yield f"Not safe if you send {conditions}."
    if record.strict and found and not unsafe:
        yield f"With --strict, the audit fails on {counted(len(found), 'finding')}."


def _safe_and_unsafe(
    record: AuditRecord, failures: Sequence[Result]
) -> tuple[list[str], list[str]]:
    affected = {name for result in failures for name in result.clients}
    safe = [name for name in record.clients if name not in affected]
    unsafe = [name for name in record.clients if name in affected]
    if logged := {shape for result in failures for shape in result.logged}:
        unsafe.append(f"{percent(sum(shape.share for shape in logged))} of the logged requests")
    elif record.log:
        safe.append(f"the {counted(record.log.requests, 'logged request')}")
    if any(result.file for result in failures):
        unsafe.append("your cases")
    elif record.own_cases:
        safe.append(f"your {counted(record.own_cases, 'case')}")
    return safe, unsafe


def _conditions(found: Sequence[AuditFinding]) -> str:
    some = (each for each in found if each.finding.affects == "some")
    texts = list(dict.fromkeys(condition_text(each.failures) for each in some))
    if len(texts) > _MOST_CONDITIONS:
        texts[_MOST_CONDITIONS - 1 :] = ["one of the other requests below"]
    return ", or ".join(texts)
