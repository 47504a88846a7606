"""Trying the generated parser, and each registered one, on the generated cases."""

from __future__ import annotations

import io
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from ..engines.builtin.registry import PARSERS
from ..engines.protocol import NO_DELIMITERS
from ..errors import InputError
from ..results.run import Result
from ..running.plan import Task
from ..running.runner import Runner
from ..suite.cases import Case
from ..suite.options import Options
from .engine_fit import EngineFit
from .lab import Lab

# The others need a grammar, whose set-up takes seconds. `thinkcheck run` makes them.
CHECKS = ("template", "prompt", "boundary", "split", "stream")


@dataclass(frozen=True)
class Tryout:
    cases: int
    has_calls: bool
    own: Result | None  # the generated parser's first failure
    registered: dict[str, Result | None]  # each parser's first failure
    broken: dict[str, str]  # registered parsers that cannot be imported, and why
    engine: EngineFit | None = None


def _first_failure(runner: Runner, tasks: list[Task]) -> Result | None:
    return next((result for result in map(runner.run, tasks) if result.failed), None)


def try_parsers(lab: Lab, name: str, folder: Path) -> Tryout:
    """`folder` holds the generated files."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):  # parsers may print
        broken = {parser: why for parser in PARSERS.entries() if (why := _import_error(parser))}
        names = [parser for parser in PARSERS.entries() if parser not in broken]
        options = Options(
            parsers=[f"{folder / 'parser.py'}:Parser", *names],
            families=[name],
            case_paths=[folder / "cases"],
            family_paths=[folder / "families"],
            checks=CHECKS,
        )
        with closing(Runner(options)) as runner:
            family = runner.families[name]
            runner.use(lab.as_model(family))
            tasks = runner.plan.tasks()
            if family.closer:  # `default` gets only the closed prompts
                names = [parser for parser in names if parser != NO_DELIMITERS]
            failures = {
                parser: _first_failure(runner, [task for task in tasks if task.parser == parser])
                for parser in ("Parser", *names)
            }
    cases = {cast(Case, task.case) for task in tasks}
    has_calls = any(case.entry.expect.tool_calls for case in cases)
    return Tryout(len(cases), has_calls, failures.pop("Parser"), failures, broken)


def _import_error(parser: str) -> str | None:
    try:
        PARSERS.load(parser)
    except InputError as error:
        return str(error)
    return None
