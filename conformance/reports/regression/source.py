"""The parts of a generated test. Text from a user goes in only as a literal or in a comment."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from pprint import pformat
from textwrap import dedent, indent, wrap

from ...core.results import Result
from ...core.text import one_line

_WIDTH = 100


class NotExportableError(Exception):
    """This failure cannot be written as a test. The message says why."""


@dataclass
class GeneratedTest:
    docstring: str  # our own words only
    standard_imports: set[str] = field(default_factory=set)
    other_imports: set[str] = field(default_factory=set)
    setup: list[str] = field(default_factory=list)  # statements that come before the constants
    constants: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)

    def constant(self, name: str, value: object, note: str = "") -> None:
        self.constants += [*comment(note), f"{name} = {literal(value, len(name) + 3)}"]

    def function(self, *parts: str) -> None:
        """The first part has the `def`. Each later part continues its body."""
        head, *body = (dedent(part).strip("\n").rstrip() for part in parts if part)
        self.functions.append("\n".join([head, *(indent(part, "    ") for part in body)]))

    def test(self, failure: Result, *body: str) -> None:
        name = re.sub(r"[^a-z0-9]+", "_", f"{failure.case} {failure.check}".lower()).strip("_")
        self.function(f"def test_{name}():", *body)

    def path(self, target: Path, test_file: Path) -> str:
        """An expression for a path. Within the project, it is relative to the test."""
        self.standard_imports.add("from pathlib import Path")
        target, folder, project = target.resolve(), test_file.resolve().parent, Path.cwd()
        is_in_project = target.is_relative_to(project) and folder.is_relative_to(project)
        if is_in_project or target.is_relative_to(folder):
            return f"Path(__file__).resolve().parent / {os.path.relpath(target, folder)!r}"
        return f"Path({str(target)!r})"

    def text(self, failure: Result) -> str:
        # The docstring comes first, because Python reads an encoding from a comment on line 1 or 2.
        about = [
            *comment(f"Case: {failure.family}/{failure.case}. {failure.why or ''}"),
            *comment(f"What went wrong: {failure.message}"),
        ]
        blocks = [
            [f'"""{dedent(self.docstring).strip()}\n"""'],
            about,
            sorted(self.standard_imports, key=lambda line: (line.startswith("from"), line)),
            sorted(self.other_imports),
            self.setup,
            self.constants,
        ]
        head = "\n\n".join("\n".join(block) for block in blocks if block)
        return "\n\n\n".join([head, *self.functions]) + "\n"


def literal(value: object, column: int = 0) -> str:
    """Python source for plain data that starts at this column."""
    if column + len(short := repr(value)) <= _WIDTH:
        return short
    if isinstance(value, str):
        pieces = [
            line[start : start + 80]
            for line in value.splitlines(keepends=True)
            for start in range(0, len(line), 80)
        ]
        return _in_brackets("()", map(repr, pieces))
    if isinstance(value, dict):
        pairs = (f"{k!r}: {literal(v, len(repr(k)) + 11)}," for k, v in value.items())
        return _in_brackets("{}", pairs)
    if isinstance(value, list) and all(isinstance(item, int) for item in value):
        return _in_brackets("[]", wrap(", ".join(map(str, value)), _WIDTH - 8))
    if isinstance(value, list):
        return _in_brackets("[]", (f"{literal(item, 9)}," for item in value))
    return pformat(value, width=_WIDTH - column, compact=True, sort_dicts=False)


def comment(text: str) -> list[str]:
    return [f"# {line}" for line in wrap(one_line(text), _WIDTH - 2, break_on_hyphens=False)]


def _in_brackets(pair: str, lines: Iterable[str]) -> str:
    body = indent("\n".join(lines), "    ")
    return f"{pair[0]}\n{body}\n{pair[1]}"
