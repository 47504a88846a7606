"""The report in a terminal: the matrix, then one paragraph for each cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..results import Result, Run
from ..text import counted, one_line
from .causes import Cause, group_by_cause
from .explanation import labelled_lines
from .matrix import Cells, tables, worst
from .wording import headline, outcome, place, tally, verdict

STYLES = {
    "fail": "bold red",
    "error": "bold red",
    "warn": "yellow",
    "known": "cyan",
    "pass": "green",
    "skip": "dim",
}
_SIGNS = {"fail": "✗", "error": "!", "warn": "~", "known": "k", "pass": "✓", "skip": "-"}
_LEGEND = "✓ holds   ✗ fails   ! crashes   ~ advisory   k known   - skipped"


def new_console() -> Console:
    """Markup is off, so that nobody's text is read as a style."""
    return Console(markup=False, highlight=False, emoji=False)


def print_run(run: Run) -> None:
    console = new_console()
    _print_matrix(console, run.results)
    for cause in group_by_cause(run.results):
        _print_cause(console, cause)
    skips = Counter((r.check, r.message) for r in run.results if r.status == "skip")
    for (check, reason), count in sorted(skips.items()):
        console.print(one_line(f"SKIP  {check}, {counted(count, 'time')}: {reason}"), style="dim")
    for entry in run.stale:
        console.print(Text.assemble(("STALE ", STYLES["fail"]), one_line(entry)), soft_wrap=True)
    for engine, parsers in run.not_covered.items():
        if parsers:
            console.print(one_line(f"Not covered in {engine}: {', '.join(parsers)}"), style="dim")
    style = STYLES["fail" if run.exit_status else "pass"]
    console.print(Text.assemble((verdict(run), style), f": {tally(run.results)}."))
    for reason in run.unfinished:
        console.print(f"No verdict: {one_line(reason)}", soft_wrap=True)
    print_sources(console, run)


def print_sources(console: Console, run: Run) -> None:
    for kind in ("folder", "hub", "embedded"):
        if names := [name for name, source in run.families.items() if source.tokenizer == kind]:
            line = f"Tokenizers ({kind}): {', '.join(names)}."
            if kind == "embedded":
                line += " These are stand-ins; for the real ones use --tokenizers real"
                line += " or --models DIR."
            console.print(one_line(line), soft_wrap=True)


def _print_matrix(console: Console, results: Iterable[Result]) -> None:
    signs_used = set()
    for matrix in tables(results):
        table = Table(box=None, padding=(0, 1, 0, 0), pad_edge=False, header_style="bold")
        engines = {row.engine for row in matrix.rows}
        table.add_column(
            "backend" if matrix.checks == ["termination"] else "parser", overflow="fold"
        )
        table.add_column("family", overflow="fold")
        # With every check in it, the matrix fits 80 columns only under short headings.
        brief = len(matrix.checks) > 5 and console.width < 120
        for check in matrix.checks:
            table.add_column(Text(one_line(check[:4] if brief else check)), justify="center")
        for row in sorted(matrix.rows, key=lambda row: row.parser):
            name = row.parser if len(engines) == 1 else f"{row.parser} ({row.engine})"
            cells = [_cell(matrix.rows[row], check) for check in matrix.checks]
            table.add_row(Text(one_line(name)), Text(one_line(row.family)), *cells)
            signs_used |= {cell.plain[:1] for cell in cells}
        if len(engines) == 1 and engines != {"builtin"}:
            console.print(one_line(f"On {engines.pop()}"), style="bold")
        console.print(table)
        console.print()
    if signs_used - {"✓", ""}:
        console.print(f"{_LEGEND}\n", style="dim")


def _cell(cells: Cells, check: str) -> Text:
    if check not in cells:
        return Text()
    name = worst(cells[check])
    count = "" if name in ("pass", "skip") else cells[check][name]
    return Text(f"{_SIGNS[name]}{count}", STYLES[name])


def _print_cause(console: Console, cause: Cause) -> None:
    name = outcome(cause.example)
    title = Text.assemble((f"{name.upper():<5} ", STYLES[name]), (headline(cause), "bold"))
    console.print(title, soft_wrap=True)
    others = [
        (
            f"also {other.check}"[:17],
            one_line(other.evidence.got if other.evidence else other.message),
        )
        for other in cause.other_examples
    ]
    print_failure(console, cause.example, others)


def print_failure(console: Console, result: Result, more: Iterable[tuple[str, str]] = ()) -> None:
    console.print(f"\n  {place(result)}", soft_wrap=True)
    for label, text in [*labelled_lines(result), *more]:
        _print_beside(console, Text(f"    {label:<13} ", "dim"), text)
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
