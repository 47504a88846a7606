"""Trying each parser of a real engine on the plainest of the generated cases."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..engines.remote import RemoteEngine
from ..results.run import Result
from ..running.plan import Task
from ..running.runner import Runner
from ..suite.options import Options
from ..tokenizing.model import Model

# A parser is dropped at its first failure, so the checks that most of them fail come first.
_CHECKS = ("split", "stream", "prompt")
_CASES = ("thinking-on", "thinking-absent", "later-turn-on")
_SWITCHED_CASES = ("thinking-off",)
_CALL_CHECKS = ("calls",)
_CALL_CASES = ("tool-call-after-closer", "tool-call-typed-arguments")

Failures = dict[str, Result | None]  # each parser's first


@dataclass(frozen=True)
class EngineFit:
    label: str
    parsers: Failures
    tool_parsers: Failures  # empty where no call can be spelled, or no parser reads the format

    @property
    def usable(self) -> list[str]:
        """Those that fit. With none, those that at least split a reply as they should."""
        near = [name for name, result in self.parsers.items() if _splits(result)]
        return fitting(self.parsers) or near

    def beside(self, tool_parser: str) -> str:
        """The reasoning parser that it is tried with. Some work only with their namesake."""
        return tool_parser if tool_parser in self.usable else self.usable[0]

    @property
    def choice(self) -> tuple[str, str | None]:
        """A usable reasoning parser, and a tool parser that works with it, if one does."""
        names = sorted(fitting(self.tool_parsers), key=lambda name: name not in self.usable)
        return (self.beside(names[0]), names[0]) if names else (self.usable[0], None)


class _Engine(RemoteEngine):
    @property
    def every_tool_parser(self) -> list[str]:
        return sorted(self._description.tool_parsers)

    def use_tool_parser(self, name: str) -> None:
        self._tool_parser = name


def fitting(failures: Failures) -> list[str]:
    return [name for name, failure in failures.items() if failure is None]


def try_engine(name: str, python: Path | None, model: Model, folder: Path) -> EngineFit:
    """`folder` holds the generated files."""
    family = model.family
    with closing(_Engine(name, python)) as engine:
        if family.closer is None:
            return EngineFit(engine.label, {}, {})
        names = engine.registered_parsers()
        options = Options(
            parsers=names,
            families=[family.name],
            case_paths=[folder / "cases"],
            family_paths=[folder / "families"],
            checks=[*_CHECKS, *_CALL_CHECKS],
            engine=name,
            python=python,
        )
        runner = Runner(options, engine=engine)
        runner.use(model)
        tasks, cases = runner.plan.tasks(), _CASES + _SWITCHED_CASES * bool(family.switch)
        parsers = {one: _failure(runner, _chosen(tasks, one, _CHECKS, cases)) for one in names}
        fit = EngineFit(engine.label, parsers, {})
        for tool_parser in engine.every_tool_parser if fit.usable else ():
            if calls := _chosen(tasks, fit.beside(tool_parser), _CALL_CHECKS, _CALL_CASES):
                engine.use_tool_parser(tool_parser)
                fit.tool_parsers[tool_parser] = _failure(runner, calls)
        return fit


def _chosen(
    tasks: Iterable[Task], parser: str, checks: Sequence[str], cases: Sequence[str]
) -> list[Task]:
    own = [t for t in tasks if t.parser == parser and t.check in checks and t.case.name in cases]
    return sorted(own, key=lambda task: (checks.index(task.check), cases.index(task.case.name)))


def _failure(runner: Runner, tasks: list[Task]) -> Result | None:
    """A parser that was only skipped is not known to fit: then the first skip stands for it."""
    results = []
    for result in map(runner.run, tasks):
        if result.failed:
            return result
        results.append(result)
    shown = any(one.status == "pass" and one.check == tasks[0].check for one in results)
    return None if shown else results[0]


def _splits(failure: Result | None) -> bool:
    return failure is None or failure.check == "prompt"
