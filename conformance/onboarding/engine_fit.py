"""Trying each parser of a real engine on the simplest of the generated cases."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..checks import CHECKS
from ..core.results import Result
from ..engines.engine import Engine
from ..engines.worker.serve_command import ServerConfig
from ..formats.model import Model
from ..runner.runner import Runner
from ..runner.tasks import Planner
from ..suite.cases import Case

# A parser is dropped at its first failure, so the checks that most of them fail come first.
_CHECKS = ("split", "stream", "prompt")
_CASES = ("thinking-on", "thinking-off", "later-turn-on")
_CALL_CHECKS = ("calls",)
_CALL_CASES = ("tool-call-after-closer", "tool-call-typed-arguments")

Failures = dict[str, Result | None]  # each parser's first failure


@dataclass(frozen=True)
class EngineFit:
    label: str
    parsers: Failures
    tool_parsers: Failures  # empty if no call can be rendered, or nothing splits a reply

    @property
    def usable(self) -> list[str]:
        """The reasoning parsers that fit or, if none does, those that at least split a reply."""
        near = [name for name, result in self.parsers.items() if _splits(result)]
        return fitting(self.parsers) or near

    def reasoning_parser_for(self, tool_parser: str) -> str:
        """The reasoning parser to try it with. Some need the reasoning parser of the same name."""
        return tool_parser if tool_parser in self.usable else next(iter(self.usable), "")


def fitting(failures: Failures) -> list[str]:
    return [name for name, failure in failures.items() if failure is None]


def try_engine(engine: Engine, model: Model, cases: Sequence[Case]) -> EngineFit:
    family, runner, plain_cases = model.family, Runner(engine, lambda _: model), _simplest(cases)
    parsers = {
        parser: _failure(runner, engine.config_for(parser, family), _CHECKS, plain_cases)
        for parser in (engine.registered_parsers() if family.closer else ())
    }
    fit = EngineFit(str(engine.id), parsers, {})
    if family.closer and not fit.usable:
        return fit
    return replace(
        fit, tool_parsers=try_tool_parsers(engine, model, cases, fit.reasoning_parser_for)
    )


def try_tool_parsers(
    engine: Engine,
    model: Model,
    cases: Sequence[Case],
    beside: Callable[[str], str],
    names: Sequence[str] = (),
) -> Failures:
    """`beside` gives the reasoning parser with which to try a tool parser. The default is all."""
    runner, failures = Runner(engine, lambda _: model), Failures()
    calls = [case for name in _CALL_CASES for case in cases if case.name == name]
    for name in (names or engine.registered_tool_parsers()) if calls else ():
        config = replace(engine.config_for(beside(name), model.family), tool_parser=name)
        failures[name] = _failure(runner, config, _CALL_CHECKS, calls)
    return failures


def _simplest(cases: Sequence[Case]) -> list[Case]:
    """The simplest cases: no null switch, and thinking off only if the family has a switch."""
    chosen = (case for name in _CASES for case in cases if case.entry.id == name)
    return [
        case
        for case in chosen
        if case.setting != "null" and (case.setting != "false" or case.family.switch)
    ]


def _failure(
    runner: Runner, config: ServerConfig, checks: Sequence[str], cases: Sequence[Case]
) -> Result | None:
    """The first failure.

    Unlike in `Runner.first_failure`, a parser with only skips does not fit.

    Its first result is then returned.
    """
    tasks = Planner(runner.engine, [CHECKS[name] for name in checks]).tasks(cases, [config])
    results = []
    for result in map(runner.run, tasks):
        if result.failed:
            return result
        results.append(result)
    shown = any(one.status == "pass" and one.check == tasks[0].check for one in results)
    return None if shown else results[0]


def _splits(failure: Result | None) -> bool:
    return failure is None or failure.check == "prompt"
