"""Trying the generated parser, and each registered one, on the generated cases."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

from ..checks import CHECKS
from ..core.errors import InputError
from ..core.results import Result
from ..engines.builtin.engine import BuiltinEngine
from ..engines.builtin.registry import PARSERS, reference_parser
from ..engines.engine import NO_DELIMITERS
from ..formats.model import Model
from ..runner.runner import Runner
from ..runner.tasks import Planner
from ..suite.cases import Case
from ..suite.family import Family, load_families
from .deployment import Recommendation
from .engine_fit import EngineFit

# The other checks need a grammar, which takes seconds to set up. `thinkcheck run` runs them.
TRIED_CHECKS = ("template", "prompt", "boundary", "split", "stream")
_GENERATED = "Parser"


@dataclass(frozen=True)
class ParserResults:
    cases: int
    has_calls: bool
    own: Result | None  # the generated parser's first failure
    registered: dict[str, Result | None]  # each parser's first failure
    broken: dict[str, str]  # registered parsers that cannot be imported, and why
    engine: EngineFit | None = None
    deployment: Recommendation | None = None


@contextmanager
def quiet_engine(families: Mapping[str, Family]) -> Iterator[BuiltinEngine]:
    """The built-in engine, with anything that its parsers print discarded."""
    with (
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        closing(BuiltinEngine.start(families)) as engine,
    ):
        yield engine


def try_parsers(model: Model, cases: Sequence[Case]) -> ParserResults:
    family, broken = model.family, {}
    with quiet_engine(load_families()) as engine:
        engine.add_parser(_GENERATED, reference_parser(family))
        names = [_GENERATED]
        for name in PARSERS.names():
            try:
                if name != NO_DELIMITERS or not family.closer:
                    names.append(engine.resolve_parser(name))
            except InputError as error:
                broken[name] = str(error)
        runner = Runner(engine, lambda _: model)
        planner = Planner(engine, [CHECKS[name] for name in TRIED_CHECKS])
        failures = {
            name: runner.first_failure(planner.tasks(cases, [engine.config_for(name, family)]))
            for name in names
        }
    has_calls = any(case.entry.expect.tool_calls for case in cases)
    return ParserResults(len(cases), has_calls, failures.pop(_GENERATED), failures, broken)
