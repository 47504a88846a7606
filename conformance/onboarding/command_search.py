"""Finding the serve command that passes an audit: with the engine's parser, or with the plugin."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from ..core.errors import InputError, OwnError
from ..core.results import Result, Run
from ..engines.engine import Engine
from ..engines.plugins.family_facts import PARSER_NAME
from ..engines.plugins.writing import why_no_plugin, write_plugin
from ..engines.registry import launches
from ..engines.worker.serve_command import ServeCommand, ServerConfig
from ..formats.model import Model
from ..suite.cases import Case
from ..suite.family import Family, load_families
from .engine_fit import EngineFit, Failures, fitting, try_tool_parsers

# Each one that is tried needs another server.
_MOST_TOOL_PARSERS = 3


class Audit(Protocol):
    """The checks of `thinkcheck audit` for its default clients, on one model."""

    def run(self, command: ServeCommand, title: str) -> Run:
        """Make every check. Raises InputError if the audit refuses the command."""

    def repeat(self, command: ServeCommand, title: str, failures: Sequence[Result]) -> Run:
        """Make only the checks that failed with other commands."""


AuditFactory = Callable[[Engine, Model], Audit]


@dataclass(frozen=True)
class TriedCommand:
    config: ServerConfig
    run: Run

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.run.results if result.fails_a_gate(strict=False)]

    @property
    def passes(self) -> bool:
        return not (self.failures or self.run.unfinished)

    @property
    def distance(self) -> tuple[bool, int]:
        """From a pass. An audit with no verdict may have missed any number of failures."""
        return bool(self.run.unfinished), len(self.failures)

    @property
    def uses_plugin(self) -> bool:
        return self.config.reasoning_parser == PARSER_NAME


class CommandSearch:
    def __init__(
        self, engine: Engine, model: Model, cases: Sequence[Case], fit: EngineFit, audit: Audit
    ) -> None:
        self._engine, self._model, self._cases, self._audit = engine, model, cases, audit
        self._product = engine.setup.spec.product
        self._front_end = engine.config_for("", model.family).front_end
        self._failures: list[Result] = []  # of every command so far
        self._usual, self._usual_for_tools = usual_parsers(self._product, model.family)
        self.fit = fit
        self.best: TriedCommand | None = None
        self.obstacles: list[str] = []  # why there is no plugin, or no audit

    def search(self, scratch: Path) -> None:
        """Stop at the first command that passes. Otherwise `best` has the fewest failures."""
        try:
            for parser, tool_parser in self._candidates(scratch):
                self._try(ServerConfig(parser, tool_parser, front_end=self._front_end))
                if self.best and self.best.passes:
                    return
        except OwnError:
            raise
        except InputError as error:
            self.obstacles.append(str(error))

    def _candidates(self, scratch: Path) -> Iterator[tuple[str, str]]:
        family = self._model.family
        own = _ranked(self.fit.parsers, self._usual) if family.closer else [""]
        yield from ((parser, self._tool_parsers(parser)[0]) for parser in own)
        for parser in own[:1]:
            yield from ((parser, other) for other in self._tool_parsers(parser)[1:])
        if family.closer:
            yield from self._with_the_plugin(scratch)

    def _with_the_plugin(self, scratch: Path) -> Iterator[tuple[str, str]]:
        if reason := self._why_no_plugin(""):
            self.obstacles.append(reason)
            return
        self._engine.load_plugin(write_plugin(self._product, self._model.family, scratch).file)
        registered = self._engine.registered_tool_parsers()
        for names in ([name for name in self._usual_for_tools if name in registered], registered):
            if names and not fitting(self.fit.tool_parsers):
                tried = try_tool_parsers(
                    self._engine, self._model, self._cases, lambda _: PARSER_NAME, names
                )
                self.fit = replace(self.fit, tool_parsers=tried)
        for tool_parser in self._tool_parsers(PARSER_NAME):
            if reason := self._why_no_plugin(tool_parser):
                self.obstacles.append(reason)
            else:
                yield PARSER_NAME, tool_parser

    def _why_no_plugin(self, tool_parser: str) -> str | None:
        if self._front_end != "python":
            return f"{self._engine.id} loads no Python plugin"
        stated = {"tool_parsers": {self._product: tool_parser}}
        return why_no_plugin(self._product, self._model.family.model_copy(update=stated))

    def _tool_parsers(self, parser: str) -> list[str]:
        """Those to try beside this reasoning parser. If none fits, the command has none."""
        names = _ranked(self.fit.tool_parsers, self._usual_for_tools)
        return sorted(names, key=lambda name: name != parser)[:_MOST_TOOL_PARSERS] or [""]

    def _try(self, config: ServerConfig) -> None:
        """A whole audit is slow, so the earlier failures must first show that it may do better."""
        command, best = self._as_the_engine_reads_it(config), self.best
        parsers = " and ".join(filter(None, (config.reasoning_parser, config.tool_parser)))
        title = f"Auditing with {parsers or 'no parser'}"
        if best and self._failures:
            again = TriedCommand(config, self._audit.repeat(command, title, self._failures))
            if again.distance >= best.distance:
                return
        audited = TriedCommand(config, self._audit.run(command, title))
        self._failures += audited.failures
        if best is None or audited.distance < best.distance:
            self.best = audited

    def _as_the_engine_reads_it(self, config: ServerConfig) -> ServeCommand:
        """The engine adds its defaults. It would take any command for its Python front end."""
        command = ServeCommand(self._model.family.name, config)
        if self._front_end != "python":
            return command
        program = launches()[self._product].commands[0]
        return self._engine.read_command(self._engine.write_command(command)[len(program) :])


def usual_parsers(engine: str, family: Family) -> tuple[list[str], list[str]]:
    """The reasoning and tool parsers of bundled families with its markers, the most used first."""
    parsers, tool_parsers = Counter[str](), Counter[str]()
    for other in load_families().values():
        if other.closer == family.closer:
            parsers.update(other.engines.get(engine, ()))
        if other.tool_call == family.tool_call and engine in other.tool_parsers:
            tool_parsers[other.tool_parsers[engine]] += 1
    return [n for n, _ in parsers.most_common()], [n for n, _ in tool_parsers.most_common()]


def _ranked(tried: Failures, usual: list[str]) -> list[str]:
    return sorted(fitting(tried), key=[*usual, *tried].index)
