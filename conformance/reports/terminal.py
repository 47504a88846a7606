"""The report in a terminal: the matrix, then one paragraph for each cause."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..guards.text import counted, one_line
from ..results.run import Result, Run
from .causes import Cause, group_by_cause
from .details import labelled_lines
from .matrix import tables
from .terminal_matrix import LEGEND, STYLES, matrix_lines
from .wording import headline, left_out, outcome, place, sources, tally, verdict

_MOST_CAUSES = 50


def new_console() -> Console:
    """Markup is off, so that nobody's text is read as a style."""
    return Console(markup=False, highlight=False, emoji=False)


def print_run(run: Run) -> None:
    console = new_console()
    _print_matrix(console, run.results)
    causes = _without_echoes(group_by_cause(run.results))
    for cause in causes[:_MOST_CAUSES]:
        _print_cause(console, cause)
    if more := len(causes[_MOST_CAUSES:]):
        console.print(f"And {counted(more, 'more cause')}: --html shows them all.\n")
    skips: dict[str, Counter[str]] = defaultdict(Counter)
    for result in (result for result in run.results if result.status == "skip"):
        skips[result.message][result.check] += 1
    for reason, checks in sorted(skips.items()):
        line = one_line(f"SKIP  {', '.join(sorted(checks))} ({checks.total():,}): {reason}")
        console.print(line, style="dim", soft_wrap=True)
    for entry in run.stale:
        console.print(Text.assemble(("STALE ", STYLES["fail"]), one_line(entry)), soft_wrap=True)
    for line in left_out(run):
        console.print(line, style="dim")
    style = STYLES["fail" if run.exit_status else "pass"]
    console.print(Text.assemble((verdict(run), style), f": {tally(run.results)}."))
    for reason in run.unfinished:
        console.print(f"No verdict: {one_line(reason)}", soft_wrap=True)
    print_sources(console, run)


def print_sources(console: Console, run: Run) -> None:
    for line in sources(run):
        console.print(line, soft_wrap=True)


def _without_echoes(causes: list[Cause]) -> list[Cause]:
    """A bug that fails required cases needs no second paragraph for the advisory ones."""

    def bug(result: Result) -> object:
        return result.engine, result.parser, result.family, result.fault, result.api

    failing = {bug(cause.example) for cause in causes if cause.example.failed}
    return [c for c in causes if c.example.failed or bug(c.example) not in failing]


def _print_matrix(console: Console, results: Sequence[Result]) -> None:
    for table in tables(results):
        engines = {row.engine for row in table.rows}
        if len(engines) == 1 and engines != {"builtin"}:
            console.print(one_line(f"On {engines.pop()}"), style="bold")
        for line in matrix_lines(table, console.width):
            console.print(line, soft_wrap=True)
        console.print()
    if any(result.status not in ("pass", "skip") for result in results):
        console.print(f"{LEGEND}\n", style="dim")


def _print_cause(console: Console, cause: Cause) -> None:
    name = outcome(cause.example)
    title = Text.assemble((f"{name.upper():<5} ", STYLES[name]), (headline(cause), "bold"))
    console.print(title, soft_wrap=True)
    others = [
        ("also", one_line(f"{other.check}: {other.evidence.got if other.evidence else 'the same'}"))
        for other in cause.other_examples
    ]
    print_failure(console, cause.example, others)


def print_failure(console: Console, result: Result, more: Iterable[tuple[str, str]] = ()) -> None:
    console.print(f"\n  {place(result)}", soft_wrap=True)
    for label, text in [*labelled_lines(result), *more]:
        _print_beside(console, Text(f"    {label:<12} ", "dim"), text)
    console.print()
    if result.evidence and result.evidence.advice:
        _print_beside(console, Text("  "), one_line(result.evidence.advice))
    if result.command:
        console.print(f"  {one_line(result.command)}", style="cyan", soft_wrap=True)
    console.print()


def _print_beside(console: Console, label: Text, text: str) -> None:
    """Wrap for a person. In a pipe keep one line, which greps well and starts with our words."""
    if not console.is_terminal:
        console.print(label + Text(text, "not dim"), soft_wrap=True)
        return
    grid = Table.grid()
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(label, Text(text))
    console.print(grid)
