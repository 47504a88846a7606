"""A run's results in a terminal: the findings, what was not checked, and the verdict last."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..core.results import Result, Run
from ..core.text import counted
from ..findings.grouping import results_by_finding
from ..findings.releases import real_engines
from .details import labelled_lines, other_checks
from .fix_status import FixStatuses
from .matrix import tables
from .terminal import OUTCOME_STYLES, Terminal, outcome_label
from .terminal_matrix import LEGEND, matrix_lines
from .wording import (
    brief_notes,
    finding_facts,
    headline,
    left_out,
    outcome,
    place,
    sources,
    tally,
    verdict,
)

_MAX_FINDINGS = 50


def print_run(run: Run, *, verbose: bool = False) -> None:
    terminal = Terminal()
    print_findings(terminal, run, short_warnings=not verbose)
    if verbose:
        _print_matrix(terminal, run.results)
        _print_skips(terminal, run.results)
    for line in [*left_out(run), *sources(run)] if verbose else brief_notes(run, "--verbose"):
        terminal.paragraph(line)
    print_stale_entries(terminal, run)
    for reason in run.unfinished:
        first, *log_lines = reason.split("\n")
        terminal.line(f"No verdict: {first}")
        for line in log_lines:
            # Without the bar, a CI runner could read a line of an engine's log as a command.
            terminal.line(f"  | {line}")
    style = OUTCOME_STYLES["fail" if run.exit_status else "pass"]
    terminal.paragraph((verdict(run), style), f": {tally(run.results)}.")


def print_stale_entries(terminal: Terminal, run: Run) -> None:
    for entry in (*run.stale, *run.unchecked_entries):
        terminal.paragraph(entry, label=("STALE ", OUTCOME_STYLES["fail"]))


def print_sources(terminal: Terminal, run: Run) -> None:
    for line in sources(run):
        terminal.line(line)


def print_failure(terminal: Terminal, result: Result, more: Iterable[tuple[str, str]] = ()) -> None:
    """`more` adds lines below the evidence, each as a label and a text."""
    terminal.blank_line()
    terminal.line(f"  {place(result)}")
    for label, text in [*labelled_lines(result), *more]:
        terminal.paragraph(text, label=(f"    {label:<12} ", "dim"))
    terminal.blank_line()
    if result.evidence and result.evidence.advice:
        terminal.paragraph(result.evidence.advice, label="  ")
    if result.command:
        terminal.line(f"  {result.command}", style="cyan")
    terminal.blank_line()


def print_findings(terminal: Terminal, run: Run, *, short_warnings: bool = False) -> None:
    found, fixes = results_by_finding(run), FixStatuses(run)
    blocking = {result.finding for result in run.blocking}
    # Beside failures, warnings are always short, so that the failures stand out.
    short_warnings = short_warnings or any(not finding.advisory for finding, _ in found)
    for finding, results in found[:_MAX_FINDINGS]:
        example = results[0]
        label = outcome_label(outcome(example))
        if run.audits and example.failed and not example.known and finding.id not in blocking:
            label = (f"{example.affects:<5} ", OUTCOME_STYLES["warn"])  # as an audit labels it
        terminal.line(label, (finding.title, "bold"))
        terminal.line(f"      {headline(results)}")
        if finding.advisory and short_warnings:
            terminal.line(f"      {example.command or ''}", style="cyan")
            terminal.blank_line()
        else:
            also = [("also", line) for line in other_checks(example, results)]
            print_failure(terminal, example, [*also, *finding_facts(finding, results, fixes)])
    if more := len(found[_MAX_FINDINGS:]):
        terminal.line(f"And {counted(more, 'more finding')}: --html shows them all.")
        terminal.blank_line()


def _print_matrix(terminal: Terminal, results: Sequence[Result]) -> None:
    for table in tables(results):
        engines = {row.engine for row in table.rows}
        if len(engines) == 1 and real_engines(engines):
            terminal.line(f"On {engines.pop()}", style="bold")
        for spans in matrix_lines(table, terminal.width):
            terminal.line(*spans)
        terminal.blank_line()
    if any(result.at_fault for result in results):
        terminal.note(LEGEND)
        terminal.blank_line()


def _print_skips(terminal: Terminal, results: Sequence[Result]) -> None:
    checks_by_reason: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        if result.status == "skip":
            checks_by_reason[result.message][result.check] += 1
    for reason, checks in sorted(checks_by_reason.items()):
        names = ", ".join(sorted(checks))
        terminal.line(f"SKIP  {names} ({checks.total():,}): {reason}", style="dim")
