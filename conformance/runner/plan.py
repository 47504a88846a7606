"""From a user's options to an engine, a runner and the list of tasks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ..checks import CHECKS
from ..checks.judging.check import Check
from ..core.command_secrets import without_secrets
from ..core.engine_id import BUILTIN
from ..core.errors import InputError
from ..core.results import Narrowed, Result, Run
from ..core.text import suggestion
from ..engines.registry import start_engine
from ..findings.audience import Audience, client_senders
from ..formats.case_renderer import CaseRenderer
from ..formats.hub import StalledError
from ..formats.sources import Sources
from ..suite.bundled import load_bundled_cases, load_client_cases
from ..suite.case_file import Entry
from ..suite.cases import AnyCase, Shared, is_shared, is_termination, load_cases
from ..suite.clients import apis_of, find_clients, load_clients, sent_by, sent_to
from ..suite.family import Family, find_family, load_families
from ..suite.options import APIS, Options, ParserCommand
from .executor import Executor
from .forked_map import forked_map
from .preloading import preloading
from .records import own_file
from .runner import Runner
from .summary import evidence_caveats, summarize
from .tasks import ParserTask, Planner, Task

Pair = tuple[Family, list[str]]  # a family, and the parsers that are checked on it

# An engine takes up to 3 GB for a larger tokenizer, so only one engine at a time gets those.
_LARGEST_TOKENIZER_FOR_A_SECOND_ENGINE = 10_000_000
# Stand-in tokenizers are small, so a machine with more than two cores can use more of them.
_PROCESSES_FOR_STAND_INS = 4


class Plan:
    """What `run`, `explain`, `fuzz` and the pytest plugin share. Close it to stop the engine."""

    def __init__(self, options: Options, *, models_kept: int = 1) -> None:
        self.options = options
        self._clients = find_clients(options.clients)
        self.families = families = load_families(options.family_paths)
        self.sources = Sources(options, families)
        with nullcontext() if options.engine == BUILTIN.name else preloading():
            self.engine = engine = start_engine(
                options.engine,
                families,
                python=options.python,
                program=options.program,
                tool_parser=options.tool_parser,
                parser_command=options.has_commands,
            )
        self.runner = Runner(
            engine, self.sources.load, models_kept=models_kept, repeat_command=self._repeat_command
        )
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
        self.planner = Planner(engine, self._checks, self._apis, list(self.backends))
        self._checks_not_made = [*self._remarks_on_limited_parsers(), *self._remarks_on_clients()]

    def close(self) -> None:
        self.engine.close()

    def executor(self) -> Executor:
        if self.options.tokenizers == "embedded" and not self.options.has_commands:
            return Executor(self.runner, processes=_PROCESSES_FOR_STAND_INS)
        return Executor(self.runner, fits_a_second_engine=self._has_a_small_tokenizer)

    def tasks(self) -> list[Task]:
        """The tasks for the user's case files, or the bundled ones, family after family."""
        tasks = self._tasks(self.options.case_paths)
        if not tasks:
            raise InputError(f"nothing is selected: {self._why_nothing()}")
        checked = {task.case.family.name for task in tasks}
        for pair in self.options.named_models:
            if (name := pair.partition("=")[0]) not in checked:
                others = ", ".join(sorted(checked))
                raise InputError(f"--model {pair}: this run checks {others}, and not {name}")
        return tasks

    def tasks_in(self, path: Path) -> list[Task]:
        return self._tasks([path])

    def pairs(self) -> list[Pair]:
        """Each chosen family with its parsers, for a caller that makes cases of its own."""
        return self._with_tokenizers(list(self._pairs(None)))

    def summarize(self, results: Iterable[Result]) -> Run:
        run, not_covered = summarize(self.runner, results, self._audience), {}
        if self.engine.id.is_real:
            unchecked = set(self.engine.registered_parsers()) - {r.parser for r in run.results}
            not_covered[str(self.engine.id)] = tuple(sorted(unchecked))
        remarks = self.remarks({result.family for result in run.results})
        out_of_scope = _remarks_on_scope(run.results)
        return replace(
            run,
            not_covered=not_covered,
            narrowed=self.narrowed,
            keyword=self.options.keyword,
            unfinished=(*run.unfinished, *self._requested_but_skipped(run.results)),
            remarks=(*run.remarks, *self._checks_not_made, *out_of_scope, *remarks),
        )

    def remarks(self, checked: Iterable[str]) -> Iterator[str]:
        """Notes for the reader about the families that were checked, and those left out."""
        families = [self.families[name] for name in sorted(checked)]
        if names := ", ".join(self._without_tokenizer):
            yield f"Not checked, because no real tokenizer is available: {names}."
        yield from evidence_caveats(families)
        for family in families:
            if self.options.tokenizers == "auto" and family.missing_folder:
                yield f"{family.missing_folder}, so another tokenizer was used."

    @property
    def narrowed(self) -> tuple[Narrowed, ...]:
        options = self.options
        dropped = (f for f in self.families.values() if f not in self._families)
        left_out: dict[Narrowed, object] = {
            "api": set(self.engine.apis) - set(self._apis),
            "backend": options.backends,
            "case": options.keyword or options.case_paths or options.clients,
            "check": options.checks,
            "family": self._without_tokenizer
            or (options.families and any(map(self._parsers_for, dropped))),
            "parser": options.parsers,
        }
        return tuple(field for field, cause in left_out.items() if cause)

    def _audience(self) -> Audience:
        clients = self._clients or load_clients().values()
        return Audience(list(client_senders(clients, APIS)), self.backends)

    def _choose_apis(self) -> list[str]:
        asked, engine = self.options.apis, self.engine
        for api in asked:
            if api not in (*engine.apis, "all"):
                raise InputError(f"{engine.id} has no {api} API. It has: {', '.join(engine.apis)}")
        asked = asked or ["all" if self._clients else "chat"]
        apis = [api for api in engine.apis if api in asked or "all" in asked]
        return apis_of(self._clients, apis, engine.apis, str(engine.id)) if self._clients else apis

    def _choose_checks(self) -> list[Check]:
        options, engine = self.options, self.engine
        offered = [
            name for name, c in CHECKS.items() if Planner(engine, (), self._apis).apis_for(c)
        ]
        for name in options.checks:
            if name not in CHECKS:
                hint = suggestion(name, CHECKS) or "."
                raise InputError(f"unknown check `{name}`{hint} The checks: {', '.join(CHECKS)}")
            if name not in offered:
                those = ", ".join(offered)
                raise InputError(f"`{name}` does not apply to {engine.id}. These do: {those}")
        chosen = [check for name, check in CHECKS.items() if name in (options.checks or offered)]
        if options.parsers and not options.checks and not options.backends:
            return [check for check in chosen if check.about != "backend"]
        return chosen

    def _tasks(self, own: Sequence[Path]) -> list[Task]:
        """The tasks for the case files in `own`. If there are none, for the bundled cases."""
        if own:
            cases = load_cases(own, self.families)
            if self._clients:
                cases = sent_to(sent_by(cases, self._clients), self._apis)
            pairs = list(self._pairs(list({c.family.name: c.family for c in cases}.values())))
        else:
            pairs = self._with_tokenizers(list(self._pairs(None)))
            cases = self._bundled_cases({family.name for family, _ in pairs})
        by_family = defaultdict(list)
        for case in cases:
            by_family[case.family.name].append(case)
        wanted = [self._wanted(by_family[family.name], parsers) for family, parsers in pairs]
        tasks: list[Task] = []
        for (family, parsers), written in zip(pairs, self._rendered(wanted), strict=True):
            configs = [self.engine.config_for(parser, family) for parser in parsers]
            for check in self._checks:
                if check.own_cases is None:
                    tasks += self.planner.tasks_of(check, written, configs)
                elif not self._clients and (not own or check.name in self.options.checks):
                    tasks += self.planner.tasks_of(check, check.own_cases(family), configs)
        keyword = self.options.keyword.lower()
        tasks = [task for task in tasks if keyword in task.case.full_name.lower()]
        if self.options.chat_template and len({task.case.family.name for task in tasks}) > 1:
            raise InputError("--chat-template is for one family: name it with --family")
        return tasks

    def _bundled_cases(self, names: set[str]) -> list[AnyCase]:
        """The clients' cases are about an engine's APIs, so the built-in one needs --client."""
        if not (self._clients or self.engine.id.is_real):
            return load_bundled_cases(self.families, names)
        of_clients = sent_to(load_client_cases(self.families, names), self._apis)
        if self._clients:
            return sent_by(of_clients, self._clients)
        return load_bundled_cases(self.families, names) + of_clients

    def _wanted(self, cases: list[AnyCase], parsers: list[str]) -> list[AnyCase]:
        """Rendering a case is slow, so those that no task would use are left out first."""
        keyword = self.options.keyword.lower()
        replays = parsers and any(check.about != "backend" for check in self._checks)
        return [
            case
            for case in cases
            if keyword in case.full_name.lower() and (replays or is_termination(case))
        ]

    def _rendered(self, by_family: list[list[AnyCase]]) -> Iterator[list[AnyCase]]:
        """Each family's cases, with the shared ones rendered or, if that fails, left out."""
        shared = [cases for own in by_family if (cases := list(filter(is_shared, own)))]
        entries: dict[AnyCase, Entry | None] = {}
        for cases, rendered in zip(shared, forked_map(self._render, shared), strict=True):
            entries.update(zip(cases, rendered, strict=True))
        for own in by_family:
            pairs = ((case, entries.get(case, case.entry)) for case in own)
            yield [replace(case, entry=entry) for case, entry in pairs if entry]

    def _render(self, cases: list[Shared]) -> list[Entry | None]:
        """Returns only the entries, since a child process would send copies of the family."""
        renderer = CaseRenderer(self.sources.as_stated(cases[0].family))
        return [case.entry if case else None for case in map(renderer.render, cases)]

    def _with_tokenizers(self, pairs: list[Pair]) -> list[Pair]:
        """Drop the families that have no real tokenizer. For one that the user named, raise."""
        options, lacking = self.options, self._without_tokenizer
        if options.tokenizers != "real" or self._families:
            return pairs
        named = {pair.partition("=")[0] for pair in options.named_models}
        for family, _ in pairs:
            try:
                self.sources.find(family)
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
        """Each family with its parsers. What the user named is checked even if it has no match."""
        options = self.options
        families = self._families or written_for or list(self.families.values())
        matching = {family.name: self._parsers_for(family) for family in families}
        unmatched = [p for p in self.parsers if not any(p in own for own in matching.values())]
        if not options.parsers:
            unmatched = []
        elif not self._families:
            unmatched = [p for p in unmatched if not self._fits_any(p)]
            if unmatched and written_for is None:
                raise InputError(
                    f"{unmatched[0]} does not say which families it is for: give --family"
                )
        for name in sorted(matching):
            parsers = matching[name] + unmatched
            if not parsers and options.parsers and self._families:
                parsers = list(self.parsers)
            if parsers or not options.parsers:
                yield self.families[name], parsers

    def _parsers_for(self, family: Family) -> list[str]:
        return [parser for parser in self.parsers if self.engine.fits(parser, family)]

    def _fits_any(self, parser: str) -> bool:
        return any(self.engine.fits(parser, family) for family in self.families.values())

    def _remarks_on_limited_parsers(self) -> Iterator[str]:
        """Name the checks that a parser does not support. Raise if none supports a --check."""
        engine = self.engine
        for parser in self.parsers:
            if not (limit := engine.limit(parser)):
                continue
            # No parser has to count tokens, and only a real engine renders a prompt.
            observable = {None, "protocol", "rendering", *engine.capabilities("chat", parser)}
            missed = [check for check in CHECKS.values() if check.needs not in observable]
            for check in missed:
                is_made = any(
                    check.needs in engine.capabilities("chat", other) for other in self.parsers
                )
                if check.name in self.options.checks and not is_made:
                    raise InputError(f"`{check.name}` does not apply to {parser}: {limit}")
            names = ", ".join(check.name for check in missed)
            yield f"{parser} was not checked for {names}: {limit}."

    def _remarks_on_clients(self) -> Iterator[str]:
        for client in self._clients:
            for api in client.apis:
                if api not in self.engine.apis:
                    cause = f"{self.engine.id} has none"
                    yield f"{client.name} was not checked on the {api} API: {cause}."

    def _requested_but_skipped(self, results: Sequence[Result]) -> Iterator[str]:
        if self.engine.may_skip_a_family and set(self.options.checks) != {"template"}:
            checked = {r.family for r in results if r.check != "template" and r.status != "skip"}
            for name in dict.fromkeys(self.options.families):
                if name not in checked and any(result.family == name for result in results):
                    yield f"{name} was asked for, and {self.engine.id} only skipped it"
        for check in dict.fromkeys(self.options.checks):
            own = [result for result in results if result.check == check]
            if own and all(result.status == "skip" for result in own):
                yield f"`{check}` was asked for, and was only skipped: {own[0].message}"

    def _has_a_small_tokenizer(self, family: Family) -> bool:
        found = self.sources.find(family)
        files = filter(Path.is_file, found[1].glob("tokenizer*")) if found else ()
        return sum(file.stat().st_size for file in files) <= _LARGEST_TOKENIZER_FOR_A_SECOND_ENGINE

    def _repeat_command(self, task: Task) -> str:
        parser = self.parsers[task.parser] if isinstance(task, ParserTask) else None
        flag = "--parser"
        if isinstance(parser, ParserCommand):
            flag, parser = "--parser-command", without_secrets(parser)
        return self.options.explain_command(
            task.case.full_name,
            (flag, parser),
            ("--backend", self.backends.get(task.backend or "")),
            ("--api", None if task.api == "chat" else task.api),
            ("--cases", own_file(task.case)),
        )

    def _why_nothing(self) -> str:
        if self.options.keyword:
            return f"no case that applies has `{self.options.keyword}` in its name"
        if self._clients:
            names = " or ".join(client.name for client in self._clients)
            return f"no case for these parsers, families and checks has {names} in its `clients`"
        return "no case is for these parsers, families and checks (see `thinkcheck list`)"


def _remarks_on_scope(results: Iterable[Result]) -> Iterator[str]:
    """Name the cases that were skipped because a parser says that it does not support them."""
    skipped: dict[tuple[str, str], set[str]] = defaultdict(set)
    for result in results:
        if result.skip == "out-of-scope":
            skipped[result.parser, result.message].add(result.case.partition("[")[0])
    for (parser, reason), cases in sorted(skipped.items()):
        yield f"{parser} was not checked on {', '.join(sorted(cases))}: {reason}."
