"""Running our parsers on the shared cases, as each template spells them."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ..engines.builtin.engine import BuiltinEngine
from ..engines.builtin.registry import PARSERS
from ..engines.protocol import NO_DELIMITERS
from ..errors import InputError
from ..guards.files import write_atomically
from ..onboarding.family_file import family_file
from ..running.plan import Task
from ..running.runner import Runner
from ..suite.family import Family
from ..suite.options import Options
from .comparison import Fit
from .sides import Side

_CHECKS = ("prompt", "boundary", "split", "stream")


def parsers_for(chosen: Sequence[Family], known: Mapping[str, Family], old: Side) -> list[str]:
    """The registered ones, and else the one that is built from the facts."""
    engine, found = BuiltinEngine(known), []
    for family in chosen:
        own = []
        for name in PARSERS.entries().keys() - {NO_DELIMITERS}:
            with suppress(InputError):  # another package's, which cannot be imported
                own += [name] * engine.fits(engine.resolve_parser(name), family)
        found += sorted(own) or [family.name if family.closer else NO_DELIMITERS]
    return list(dict.fromkeys(found)) or [old.label if old.family.closer else NO_DELIMITERS]


def try_parsers(parsers: list[str], old: Side, new: Side, paths: Sequence[Path]) -> list[Fit]:
    """`paths` hold the user's family files."""
    if old.facts.unknown or new.facts.unknown:
        return [_fit(parser, None, "no case can be spelled") for parser in parsers]
    with TemporaryDirectory() as folder, ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))  # parsers may print
        stack.enter_context(redirect_stderr(io.StringIO()))
        for side in (old, new):
            named = side.family.model_copy(update={"name": side.label})
            path = Path(folder, f"{side.label}.yaml")
            write_atomically(path, family_file(named, side.facts, path.parent))
            write_atomically(path.with_suffix(".jinja"), side.lab.template.text)
        options = Options(
            parsers=parsers,
            families=[old.label, new.label],
            family_paths=[*paths, Path(folder)],
            checks=_CHECKS,
        )
        try:
            runner = stack.enter_context(closing(Runner(options, models_kept=2)))
            for side in (old, new):
                runner.use(side.lab.as_model(runner.families[side.label]))
            return list(_fits(runner, parsers, old, new))
        except InputError as error:
            return [_fit(parser, None, f"it could not be tried: {error}") for parser in parsers]


def _fits(runner: Runner, parsers: list[str], old: Side, new: Side) -> Iterator[Fit]:
    cases = {(t.case.family.name, t.case.name): t.case for t in runner.plan.tasks()}
    for parser in parsers:
        if parser == NO_DELIMITERS and new.family.closer:
            yield _fit(parser, False, "it is for a model that does not reason")
            continue
        passed: set[str] = set()
        for (label, name), case in cases.items():
            tasks = runner.plan.tasks_for(case, parser) if label == new.label else []
            results = [runner.run(task) for task in tasks]
            passed |= {name for result in results if result.status == "pass"}
            failure = next((result for result in results if result.failed), None)
            before = cases.get((old.label, name))
            if failure and not (before and runner.run(Task(parser, before, failure.check)).failed):
                yield _fit(parser, False, f"{name} {failure.check}: {failure.message}")
                break
        else:
            why = f"no new failure in {len(passed)} cases" if passed else "no case could be checked"
            yield _fit(parser, bool(passed) or None, why)


def _fit(parser: str, fits: bool | None, why: str) -> Fit:
    return Fit("builtin", "reasoning", parser, fits, why)
