"""From a user's options to the list of tasks: who is checked on what. No tokenizer is loaded."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from ..checks import cost, no_delimiter
from ..checks.catalog import CHECKS
from ..checks.termination import RULES
from ..engines.protocol import NO_DELIMITERS, Engine
from ..errors import InputError
from ..guards.text import suggestion
from ..results.run import Narrowed
from ..suite.case_file import CaseEntry, TerminationEntry
from ..suite.cases import BUNDLED, AnyCase, Case, load_cases
from ..suite.family import Family, find_family
from ..suite.options import Options

_MADE_UP_CASES = {"no-delimiter": no_delimiter.cases, "cost": cost.cases}


@dataclass(frozen=True)
class Task:
    """One result to be found."""

    parser: str  # for `termination`, the backend
    case: AnyCase
    check: str
    backend: str | None = None
    rule: str | None = None  # for `termination`, the row of the contract


class Plan:
    def __init__(self, options: Options, engine: Engine, families: Mapping[str, Family]) -> None:
        self._options, self._engine, self._all_families = options, engine, families
        self._checks = self._choose_checks()
        self._families = [find_family(name, families) for name in options.families]
        # Each parser's and backend's name in results, and what the user typed for it.
        named = options.parsers or engine.registered_parsers()
        self.parsers = {engine.resolve_parser(spec): spec for spec in named}
        self.backends = {engine.resolve_backend(spec): spec for spec in options.backends}
        for check in ("gate", "termination"):
            if check in self._checks and not options.backends:
                for name in engine.default_backends(check):
                    engine.resolve_backend(name)

    def tasks(self) -> list[Task]:
        """The tasks for the user's case files, or the bundled ones, family after family."""
        own = self._options.case_paths
        tasks = self._tasks(own or [BUNDLED], own=bool(own))
        if not tasks:
            raise InputError(f"nothing is selected: {self._why_nothing()}")
        return tasks

    def tasks_in(self, path: Path) -> list[Task]:
        return self._tasks([path], own=True)

    @property
    def narrowed(self) -> tuple[Narrowed, ...]:
        options = self._options
        dropped = (f for f in self._all_families.values() if f not in self._families)
        left_out: dict[Narrowed, object] = {
            "backend": options.backends,
            "case": options.keyword or options.case_paths,
            "check": options.checks,
            "family": options.families and any(map(self._fitting, dropped)),
            "parser": options.parsers,
        }
        return tuple(field for field, cause in left_out.items() if cause)

    def _choose_checks(self) -> list[str]:
        options, engine = self._options, self._engine
        for name in options.checks:
            if name not in CHECKS:
                hint = suggestion(name, CHECKS) or "."
                raise InputError(f"unknown check `{name}`{hint} The checks: {', '.join(CHECKS)}")
            if name not in engine.checks:
                offered = ", ".join(check for check in CHECKS if check in engine.checks)
                raise InputError(f"`{name}` does not apply to {engine.label}. These do: {offered}")
        chosen = set(options.checks or engine.checks)
        if options.parsers and not options.checks and not options.backends:
            chosen.discard("termination")  # it says nothing of a parser
        return [name for name in CHECKS if name in chosen]

    def _tasks(self, paths: Sequence[Path], *, own: bool) -> list[Task]:
        cases = load_cases(paths, self._all_families)
        written_for = list({case.family.name: case.family for case in cases}.values())
        tasks: list[Task] = []
        for family, parsers in self._pairs(written_for if own else None):
            written = [case for case in cases if case.family is family]
            for check in self._checks:
                if check not in _MADE_UP_CASES:
                    tasks += self._tasks_of(check, written, parsers)
                elif not own or check in self._options.checks:
                    tasks += self._tasks_of(check, _MADE_UP_CASES[check](family), parsers)
        keyword = self._options.keyword.lower()
        tasks = [task for task in tasks if keyword in task.case.full_name.lower()]
        if self._options.chat_template and len({task.case.family.name for task in tasks}) > 1:
            raise InputError("--chat-template is for one family: name it with --family")
        return tasks

    def _pairs(self, written_for: list[Family] | None) -> Iterator[tuple[Family, list[str]]]:
        """Each family with its parsers. What the user named is checked even if nothing fits it."""
        options = self._options
        families = self._families or written_for or list(self._all_families.values())
        fitting = {family.name: self._fitting(family) for family in families}
        strays = [p for p in self.parsers if not any(p in fit for fit in fitting.values())]
        if not options.parsers:
            strays = []
        elif not self._families:
            strays = [p for p in strays if not self._fits_any(p)]
            if strays and written_for is None:
                raise InputError(
                    f"{strays[0]} does not say which families it is for: give --family"
                )
        for name in sorted(fitting):
            parsers = fitting[name] + strays
            if not parsers and options.parsers and self._families:
                parsers = list(self.parsers)
            if parsers or not options.parsers:
                yield self._all_families[name], parsers

    def _fitting(self, family: Family) -> list[str]:
        return [parser for parser in self.parsers if self._engine.fits(parser, family)]

    def _fits_any(self, parser: str) -> bool:
        return any(self._engine.fits(parser, family) for family in self._all_families.values())

    def _tasks_of(self, check: str, cases: Sequence[AnyCase], parsers: list[str]) -> Iterator[Task]:
        backends: Sequence[str | None] = [None]
        if check in ("gate", "termination"):
            backends = list(self.backends) or self._engine.default_backends(check)
        for backend in backends:
            for case in cases:
                if isinstance(case.entry, CaseEntry) and _states_enough(cast(Case, case), check):
                    closed = case.entry.expect.is_reasoning_end
                    applicable = (p for p in parsers if closed or p != NO_DELIMITERS)
                    yield from (Task(parser, case, check, backend) for parser in applicable)
                elif (
                    isinstance(case.entry, TerminationEntry) and check == "termination" and backend
                ):
                    for rule in RULES:
                        row = replace(case, name=f"{case.name}[{rule}]")
                        yield Task(backend, row, check, backend, rule)

    def _why_nothing(self) -> str:
        if self._options.keyword:
            return f"no case that applies has `{self._options.keyword}` in its name"
        return "no case is for these parsers, families and checks (see `thinkcheck list`)"


def _states_enough(case: Case, check: str) -> bool:
    """Whether the case states what the check would compare."""
    expect = case.entry.expect
    if check in ("boundary", "gate"):
        return expect.is_reasoning_end or expect.boundary is not None
    if check in ("split", "stream"):
        return bool(expect.split)
    return check != "termination"
