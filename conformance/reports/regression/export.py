"""`explain --test`: choosing the failure, and writing its test without replacing any file."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.files import require_writable, write_atomically
from ...core.results import Result, Run
from ...engines.builtin.command.subject import CommandSubject
from ...engines.builtin.engine import BuiltinEngine
from ...formats.model import Model
from ...runner.failing_replay import FailingReplay, failing_replay
from ...runner.plan import Plan
from ...runner.tasks import ParserTask, Task
from ...suite.options import ParserCommand
from ..terminal import Terminal
from .for_class import class_test, stand_in_folder
from .for_command import command_test
from .for_server import server_test
from .source import GeneratedTest, NotExportableError

# The other ways to break are seen by thinkcheck's own guards, which a test does not have.
_REPEATABLE_CRASHES = (None, "exception", "http-error", "no-reply")


def require_new_file(path: Path) -> None:
    """Call this before the run, so that a bad path costs no time."""
    if path.suffix != ".py":
        raise InputError(f"--test {path}: name a Python file, such as test_my_parser.py")
    _require_absent(path)
    require_writable(path)


def export_test(plan: Plan, tasks: Sequence[Task], run: Run, path: Path) -> None:
    """Write the first failure that can be a test. Raises InputError if there is none."""
    reasons: dict[str, None] = {}
    for task in tasks:
        if (failure := _failure_of(task, run)) is None:
            continue
        try:
            test, stand_in = _test_of(plan, task, failure, path)
        except NotExportableError as error:
            reasons[f"`{failure.check}` cannot be written as a test: {error}"] = None
            continue
        _write(path, test.text(failure), stand_in)
        written = f"{path} and the tokenizer in {stand_in_folder(path)}" if stand_in else path
        terminal = Terminal()
        terminal.line(f"Wrote {written}, for `{failure.check}` on {failure.family}/{failure.case}.")
        if plan.engine.runs_in_process:
            terminal.line(f"  pytest {shlex.quote(str(path))}", style="cyan")
        else:
            terminal.line("The top of the file says which server it needs.")
        return
    warns = any(result.status == "warn" for result in run.results)
    cause = "; ".join(reasons) or f"this case has no failure{', only a warning' if warns else ''}"
    raise InputError(f"{path} was not written: {cause}")


def _failure_of(task: Task, run: Run) -> Result | None:
    key = (task.parser, task.case.name, task.check, task.backend, task.api)
    failures = (result for result in run.results if result.failed)
    return next(
        (r for r in failures if (r.parser, r.case, r.check, r.backend, r.api or "chat") == key),
        None,
    )


def _test_of(
    plan: Plan, task: Task, failure: Result, path: Path
) -> tuple[GeneratedTest, Model | None]:
    """The test, and the model whose tokenizer must be saved beside it."""
    if not isinstance(task, ParserTask):
        raise NotExportableError("it is about a grammar backend, and not a parser")
    replay, engine, spec = _replay_of(plan, task, failure), plan.engine, plan.parsers[task.parser]
    if isinstance(replay.subject, CommandSubject):
        return command_test(replay, failure, replay.subject, ParserCommand(spec)), None
    if not isinstance(engine, BuiltinEngine):
        return server_test(replay, failure, engine, plan.options), None
    if task.check in ("gate", "forced"):
        raise NotExportableError("it takes a grammar and a decode loop to show it")
    test, model = (
        class_test(replay, failure, engine.loaded_parser(task.parser), spec, path),
        replay.case.model,
    )
    return test, model if model.kind == "embedded" else None


def _replay_of(plan: Plan, task: ParserTask, failure: Result) -> FailingReplay:
    if task.check == "template":
        raise NotExportableError("the template or the case is at fault, and not the parser")
    if failure.observed and failure.observed.crash not in _REPEATABLE_CRASHES:
        raise NotExportableError("the parser hangs, exits or breaks the protocol")
    if (replay := failing_replay(plan.runner, task)) is None:
        raise NotExportableError("no single reply or answer of the parser shows it")
    return replay


def _write(path: Path, text: str, stand_in: Model | None) -> None:
    _require_absent(path)
    if stand_in:
        folder = stand_in_folder(path)
        _require_absent(folder)
        try:
            stand_in.save(folder)
        except OSError as error:
            raise InputError(f"{folder}: cannot write there: {error.strerror}") from None
    write_atomically(path, text)


def _require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: it exists; delete it, or give --test another name")
