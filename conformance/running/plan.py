"""From a user's options to the list of tasks: who is checked on what."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

from ..checks import CHECKS
from ..engines.protocol import NO_DELIMITERS, Engine
from ..errors import InputError
from ..formats.spelling import spelled_out
from ..guards.text import suggestion
from ..judging.check import Check
from ..results.run import Narrowed
from ..suite.bundled import load_bundled_cases
from ..suite.case_file import CaseEntry, TerminationEntry
from ..suite.cases import AnyCase, load_cases
from ..suite.family import Family, find_family
from ..suite.options import Options
from ..tokenizing.hub import StalledError
from ..tokenizing.sources import Sources

Pair = tuple[Family, list[str]]  # with the parsers that are checked on it

_CAVEATS = {
    "port": "Taken from a port of the template, which may differ from the publisher's: {}.",
    "source": (
        "Derived from an engine's source: {}. Such results can show that the engine contradicts "
        "itself, loses text or crashes, but not whether it reads the model rightly."
    ),
}


@dataclass(frozen=True)
class Task:
    """One result to be found."""

    parser: str  # for `termination`, the backend
    case: AnyCase
    check: str
    backend: str | None = None
    row: str | None = None  # for `termination`, the row of the contract
    api: str = "chat"


class Plan:
    def __init__(
        self, options: Options, engine: Engine, families: Mapping[str, Family], sources: Sources
    ) -> None:
        self._sources = sources
        self._options, self._engine, self._all_families = options, engine, families
        self._apis = self._choose_apis()
        self._families = [find_family(name, families) for name in options.families]
        self._without_tokenizer: dict[str, InputError] = {}
        # Each parser's and backend's name in results, and what the user typed for it.
        named = options.parsers or engine.registered_parsers()
        self.parsers = {engine.resolve_parser(spec): spec for spec in named}
        self._checks = self._choose_checks()  # what an engine offers depends on its parsers
        self.backends = {engine.resolve_backend(spec): spec for spec in options.backends}
        for check in self._checks:
            if check.for_each_backend and not options.backends:
                for name in engine.default_backends(check.name):
                    engine.resolve_backend(name)

    def tasks(self) -> list[Task]:
        """The tasks for the user's case files, or the bundled ones, family after family."""
        tasks = self._tasks(self._options.case_paths)
        if not tasks:
            raise InputError(f"nothing is selected: {self._why_nothing()}")
        checked = {task.case.family.name for task in tasks}
        for pair in self._options.named_models:
            if (name := pair.partition("=")[0]) not in checked:
                others = ", ".join(sorted(checked))
                raise InputError(f"--model {pair}: this run checks {others}, and not {name}")
        return tasks

    def tasks_in(self, path: Path) -> list[Task]:
        return self._tasks([path])

    def pairs(self) -> list[Pair]:
        """Each chosen family with its parsers, for a caller that makes cases of its own."""
        return self._with_tokenizers(list(self._pairs(None)))

    def tasks_for(self, case: AnyCase, parser: str) -> list[Task]:
        """What a case file's entry would get, once it is spelled."""
        checks = (check for check in self._checks if check.own_cases is None)
        return [task for check in checks for task in self._tasks_of(check, [case], [parser])]

    def tokenizer_bytes(self, family: Family) -> int:
        """The size of its real tokenizer's files. 0 for a stand-in."""
        found = self._sources.find(family)
        files = filter(Path.is_file, found[1].glob("tokenizer*")) if found else ()
        return sum(file.stat().st_size for file in files)

    def remarks(self, checked: Collection[str]) -> Iterator[str]:
        """What a reader must know of these families, and of those that were left out."""
        if names := ", ".join(self._without_tokenizer):
            yield f"Not checked, for want of a real tokenizer: {names}."
        for evidence, caveat in _CAVEATS.items():
            such = (n for n in sorted(checked) if self._all_families[n].evidence == evidence)
            if names := ", ".join(such):
                yield caveat.format(names)

    @property
    def narrowed(self) -> tuple[Narrowed, ...]:
        options = self._options
        dropped = (f for f in self._all_families.values() if f not in self._families)
        left_out: dict[Narrowed, object] = {
            "api": set(self._engine.apis) - set(self._apis),
            "backend": options.backends,
            "case": options.keyword or options.case_paths,
            "check": options.checks,
            "family": self._without_tokenizer
            or (options.families and any(map(self._fitting, dropped))),
            "parser": options.parsers,
        }
        return tuple(field for field, cause in left_out.items() if cause)

    def _choose_apis(self) -> list[str]:
        asked, engine = self._options.apis or ["chat"], self._engine
        for api in asked:
            if api not in (*engine.apis, "all"):
                raise InputError(
                    f"{engine.label} has no {api} API. It has: {', '.join(engine.apis)}"
                )
        return [api for api in engine.apis if api in asked or "all" in asked]

    def _apis_for(self, check: Check) -> list[str]:
        """A check that observes no request is made once."""
        if check.needs is None:
            return ["chat"]
        return [api for api in self._apis if check.needs in self._engine.sights(api)]

    def _choose_checks(self) -> list[Check]:
        options, engine = self._options, self._engine
        offered = [name for name, c in CHECKS.items() if self._apis_for(c)]
        for name in options.checks:
            if name not in CHECKS:
                hint = suggestion(name, CHECKS) or "."
                raise InputError(f"unknown check `{name}`{hint} The checks: {', '.join(CHECKS)}")
            if name not in offered:
                those = ", ".join(offered)
                raise InputError(f"`{name}` does not apply to {engine.label}. These do: {those}")
        chosen = [check for name, check in CHECKS.items() if name in (options.checks or offered)]
        if options.parsers and not options.checks and not options.backends:
            return [check for check in chosen if check.about != "backend"]
        return chosen

    def _tasks(self, own: Sequence[Path]) -> list[Task]:
        """For the user's own case files, or with none for the bundled ones."""
        if own:
            cases = load_cases(own, self._all_families)
            pairs = list(self._pairs(list({c.family.name: c.family for c in cases}.values())))
        else:
            pairs = self._with_tokenizers(list(self._pairs(None)))
            cases = load_bundled_cases(self._all_families, {family.name for family, _ in pairs})
        by_family = defaultdict(list)
        for case in cases:
            by_family[case.family.name].append(case)
        tasks: list[Task] = []
        for family, parsers in pairs:
            written = self._spelled(family, by_family[family.name], parsers)
            for check in self._checks:
                if check.own_cases is None:
                    tasks += self._tasks_of(check, written, parsers)
                elif not own or check.name in self._options.checks:
                    tasks += self._tasks_of(check, check.own_cases(family), parsers)
        keyword = self._options.keyword.lower()
        tasks = [task for task in tasks if keyword in task.case.full_name.lower()]
        if self._options.chat_template and len({task.case.family.name for task in tasks}) > 1:
            raise InputError("--chat-template is for one family: name it with --family")
        return tasks

    def _spelled(self, family: Family, cases: list[AnyCase], parsers: list[str]) -> list[AnyCase]:
        """Spelling takes time, so it is spared the cases that no task will have."""
        keyword = self._options.keyword.lower()
        replays = parsers and any(check.about != "backend" for check in self._checks)
        wanted = [
            case
            for case in cases
            if keyword in case.full_name.lower()
            and (replays or isinstance(case.entry, TerminationEntry))
        ]
        return spelled_out(wanted, partial(self._sources.as_stated, family))

    def _with_tokenizers(self, pairs: list[Pair]) -> list[Pair]:
        """Some families have no real tokenizer, so `real` insists only on what the user named."""
        options, lacking = self._options, self._without_tokenizer
        if options.tokenizers != "real" or self._families:
            return pairs
        named = {pair.partition("=")[0] for pair in options.named_models}
        for family, _ in pairs:
            try:
                self._sources.find(family)
            except InputError as error:
                if family.name in named or family.folder or isinstance(error, StalledError):
                    raise
                lacking[family.name] = error
        kept = [pair for pair in pairs if pair[0].name not in lacking]
        covered = {parser for _, parsers in kept for parser in parsers}
        for family, parsers in pairs:
            if not kept or (options.parsers and not covered.issuperset(parsers)):
                raise lacking[family.name]
        return kept

    def _pairs(self, written_for: list[Family] | None) -> Iterator[Pair]:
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

    def _tasks_of(
        self, check: Check, cases: Sequence[AnyCase], parsers: list[str]
    ) -> Iterator[Task]:
        backends: Sequence[str | None] = [None]
        if check.for_each_backend:
            backends = list(self.backends) or self._engine.default_backends(check.name)
        for api, backend, case in product(self._apis_for(check), backends, cases):
            if isinstance(case.entry, TerminationEntry) and backend:
                for row in check.rows:
                    named = replace(case, name=f"{case.name}[{row}]")
                    yield Task(backend, named, check.name, backend, row)
            elif isinstance(case.entry, CaseEntry) and check.about != "backend":
                expect = case.entry.expect
                for parser in parsers if check.applies(case.entry) else ():
                    sights = self._engine.sights(api, parser, closed=expect.is_reasoning_end)
                    seen = check.needs is None or check.needs in sights
                    if seen and (expect.is_reasoning_end or parser != NO_DELIMITERS):
                        yield Task(parser, case, check.name, backend, api=api)

    def _why_nothing(self) -> str:
        if self._options.keyword:
            return f"no case that applies has `{self._options.keyword}` in its name"
        return "no case is for these parsers, families and checks (see `thinkcheck list`)"
