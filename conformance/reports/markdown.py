"""Markdown, short enough for a pull-request comment and so for a job summary."""

import re
from collections import Counter
from collections.abc import Iterable

from ..guards.text import counted, one_line
from ..results.run import Run
from .causes import Cause, effect, group_by_cause
from .details import details
from .matrix import Table, tables, worst
from .wording import notes, outcome, problems, tally, verdict, via

MAX_BYTES = 65_000  # a comment holds 65,536 characters
_MAX_LINE = 1_000

_MARKS = {"fail": "❌", "error": "💥", "warn": "⚠️", "known": "📌", "pass": "✅", "skip": "➖"}
_LEGEND = "✅ passed · ❌ failed · 💥 crashed · ⚠️ advisory · 📌 known failure · ➖ skipped"


def to_markdown(run: Run) -> str:
    head = f"## thinkcheck: {verdict(run)}\n\n{tally(run.results)}\n"
    head += _fit([f"\n{_block(sentence)}" for sentence in problems(run)], 6_000, "problem")
    foot = _fit([f"\n{code(note)}\n" for note in notes(run)], 6_000, "note")
    matrix = _matrix(tables(run.results), 25_000)
    room = MAX_BYTES - _size(head + matrix + foot)
    causes = _fit([_cause(cause) for cause in group_by_cause(run.results)], room, "cause")
    return head + matrix + causes + foot


def _matrix(found: list[Table], room: int) -> str:
    lines = [line for table in found for line in _table(table, hide_clean=False)]
    legend = f"\n{_LEGEND}\n"
    if _size("".join(lines)) > room - 200:
        lines = [line for table in found for line in _table(table, hide_clean=True)]
        legend += "\nRows with nothing to report are left out.\n"
    return _fit(lines, room, "row") + legend


def _table(table: Table, *, hide_clean: bool) -> Iterable[str]:
    header = _row(["family", "engine", table.subject, *map(_name, table.checks)])
    header = "\n" + header + _row(["---"] * 3 + [":-:"] * len(table.checks))
    for row, cells in table.rows.items():
        if not (hide_clean and {worst(counts) for counts in cells.values()} <= {"pass", "skip"}):
            yield header + _row([*map(_name, row), *(_cell(cells.get(c)) for c in table.checks)])
            header = ""


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _cell(counts: Counter[str] | None) -> str:
    if not counts:
        return ""
    name = worst(counts)
    return _MARKS[name] + ("" if name in ("pass", "skip") else f" {counts[name]}/{counts.total()}")


def _cause(cause: Cause) -> str:
    example = cause.example
    return (
        f"\n### {_MARKS[outcome(example)]} {code(example.parser)} on {code(example.family)}: "
        f"{effect(example)}\n\n{code(example.engine + via(example))}, "
        f"{counted(len(cause.cases), 'case')}, "
        f"seen by {', '.join(map(code, cause.checks))}\n\n{_block(details(example))}"
    )


def _fit(parts: list[str], room: int, noun: str) -> str:
    """As many whole parts as there is room for, and a count of the rest."""
    room -= 100
    for count, part in enumerate(parts):
        room -= _size(part)
        if room < 0:
            rest = counted(len(parts) - count, f"more {noun}")
            return "".join(parts[:count]) + f"\n*{rest}: see the HTML report or results file.*\n"
    return "".join(parts)


def _size(text: str) -> int:
    return len(text.encode())


# Other people's text appears only as code, where no markup, mention or link is live.


def _name(text: str) -> str:
    return code(text).replace("|", r"\|")


def code(text: str) -> str:
    text = _clip(one_line(text))
    ticks = _ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"


def _block(text: str) -> str:
    text = "\n".join(map(_clip, text.split("\n")))
    ticks = _ticks(text, 3)
    return f"{ticks}text\n{text}\n{ticks}\n"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _clip(line: str) -> str:
    return line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]}…"
