"""The one runner behind the command line and the pytest plugin: a task in, a result out."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from typing import Any, cast

from ..checks import template
from ..checks.boundary import check_boundary
from ..checks.catalog import CHECKS
from ..checks.cost import check_cost
from ..checks.gate import check_gate
from ..checks.isolation import check_isolation
from ..checks.no_delimiter import check_no_delimiter
from ..checks.prompt import check_prompt
from ..checks.split import check_split
from ..checks.stream import check_stream
from ..checks.termination import check_termination
from ..engines.builtin.engine import BuiltinEngine
from ..engines.protocol import Engine
from ..errors import HangError, InputError, SchemaError, SubjectError, UnsupportedError
from ..exchange import Grammar
from ..guards.containment import contained
from ..guards.files import shown
from ..guards.time_limit import TimeLimit
from ..judging.scripts import can_obey
from ..judging.trial import Trial
from ..judging.violation import Violation
from ..results.faults import Fault
from ..results.run import Result, Run, Status, TokenizerSource
from ..suite.cases import BUNDLED, AnyCase, Case, Termination
from ..suite.family import Family, load_families
from ..suite.options import Options
from ..tokenizing.model import Model
from ..tokenizing.sources import Sources
from .plan import Plan, Task

_PARSER_CHECKS: dict[str, Callable[[Trial, Any], Violation | None]] = {
    "prompt": check_prompt,
    "no-delimiter": check_no_delimiter,
    "boundary": check_boundary,
    "split": check_split,
    "stream": check_stream,
    "isolation": check_isolation,
    "cost": check_cost,
}
_TERMINATION_SECONDS = 120


class Bench:
    """One family's model, and what has been worked out from it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._departure = template.check_family(model)
        self._trials: dict[Case, tuple[Trial, Violation | None]] = {}

    def trial(self, case: Case) -> tuple[Trial, Violation | None]:
        """The case on this model, and what the template check finds."""
        if case not in self._trials:
            trial, violation = Trial.of(case, self.model), self._departure
            if violation is None or violation.advisory:
                violation = template.check_case(trial) or violation
            self._trials[case] = trial, violation
        return self._trials[case]


class Runner:
    def __init__(self, options: Options, *, benches: int = 1) -> None:
        """`benches` is how many families stay loaded: a real one takes hundreds of megabytes."""
        self.options = options
        self.families = load_families(options.family_paths)
        self._sources = Sources(options, self.families)
        self.engine = start_engine(options, self.families)
        self.plan = Plan(options, self.engine, self.families)
        self.sources: dict[str, TokenizerSource] = {}
        self._benches: dict[str, Bench] = {}
        self._most_benches = benches
        self._given_up: dict[tuple[str, str | None], str] = {}

    def bench(self, family: Family) -> Bench:
        if family.name not in self._benches:
            if len(self._benches) == self._most_benches:
                oldest = next(iter(self._benches))
                del self._benches[oldest]
                if self.sources[oldest].tokenizer != "embedded":
                    gc.collect()  # a tokenizer refers to itself, and would stay until much later
            self._benches[family.name] = Bench(self._sources.load(family))
            self.sources[family.name] = self._benches[family.name].model.source
        return self._benches[family.name]

    def run(self, task: Task) -> Result:
        try:
            with TimeLimit(0):  # each replay sets its own, inside this one
                violation = self._check(task)
        except UnsupportedError as error:
            return self._result(task, "skip", str(error))
        except SchemaError as error:
            raise task.case.error(str(error)) from None
        except HangError as error:
            return self.give_up(task, f"it hangs: {error}")
        except SubjectError as error:
            return self._result(task, "error", str(error), fault=Fault.CRASH)
        if violation is None:
            return self._result(task, "pass")
        found = violation.evidence
        # An advisory case excuses a parser, but not a template that no longer fits.
        excused = task.case.entry.level == "advisory" and violation.fault is not Fault.TEMPLATE
        status: Status = "warn" if violation.advisory or excused else "fail"
        message = f"{violation.fault.effect}: expected {found.expected}; got {found.got}"
        return self._result(task, status, message, fault=violation.fault, evidence=found)

    def give_up(self, task: Task, cause: str) -> Result:
        """Blame this task's parser, and skip its later tasks, which would end the same way."""
        reason = f"{task.parser} is not asked again after {task.case.full_name}, where {cause}"
        self._given_up[task.parser, task.backend] = reason
        return self._result(task, "error", cause, fault=Fault.CRASH)

    def summarize(self, results: Iterable[Result]) -> Run:
        ordered = tuple(sorted(results, key=lambda result: result.key))
        not_covered = {}
        if self.options.engine != "builtin":
            unchecked = set(self.engine.registered_parsers()) - {r.parser for r in ordered}
            not_covered[self.engine.label] = tuple(sorted(unchecked))
        versions = {name: version(name) for name in ("thinkcheck", "tokenizers", "transformers")}
        families = dict(sorted(self.sources.items()))
        return Run(ordered, families, versions, not_covered, narrowed=self.plan.narrowed)

    def close(self) -> None:
        self.engine.close()

    def _check(self, task: Task) -> Violation | None:
        for key in ((task.parser, None), (task.parser, task.backend)):
            if key in self._given_up:
                raise UnsupportedError(self._given_up[key])
        bench = self.bench(task.case.family)
        if task.rule and task.backend:
            backend = self.engine.backend(task.backend, bench.model)
            with contained(_TERMINATION_SECONDS):
                ending = cast(Termination, task.case)
                return check_termination(ending, task.rule, bench.model, backend)
        trial, departure = bench.trial(cast(Case, task.case))
        if task.check == "template":
            return departure
        if departure and not departure.advisory:
            raise UnsupportedError("the `template` check fails for this case")
        subject = self.engine.subject(task.parser, bench.model)
        if task.backend is None:
            return _PARSER_CHECKS[task.check](trial, subject)
        if "json_schema" in trial.case.entry.model_fields_set:
            self._require_fitting_schema(trial, task.backend)
        return check_gate(trial, subject, task.backend)

    def _require_fitting_schema(self, trial: Trial, name: str) -> None:
        """An answer that breaks the case's own schema is no fault of the parser."""
        answer = list(trial.scenario.output_ids[trial.latest_boundary :])
        backend = self.engine.backend(name, trial.model)
        with contained(_TERMINATION_SECONDS):
            matcher = backend.compile(Grammar(trial.scenario.schema))
            if trial.boundary is not None and can_obey(trial) and not matcher.accept(answer):
                raise SchemaError(f"{name} finds that the answer in `output` breaks `schema`")

    def _result(self, task: Task, status: Status, message: str = "", **found: Any) -> Result:
        case = task.case
        if status not in ("pass", "skip"):
            found |= {
                "why": case.entry.why,
                "refs": tuple(case.entry.refs),
                "command": self._command(task),
            }
            if path := _own_file(case):
                found |= {"file": path, "line": case.line}
        names = (self.engine.label, task.parser, case.family.name, case.name, task.check)
        return Result(*names, status, message=message, backend=task.backend, **found)

    def _command(self, task: Task) -> str:
        return self.options.explain_command(
            task.case.full_name,
            ("--parser", not task.rule and self.plan.parsers[task.parser]),
            ("--backend", self.plan.backends.get(task.backend or "")),
            ("--cases", _own_file(task.case)),
        )


def _own_file(case: AnyCase) -> str | None:
    return shown(case.path) if case.path and not case.path.is_relative_to(BUNDLED) else None


def start_engine(options: Options, families: Mapping[str, Family]) -> Engine:
    if options.engine == "builtin":
        if options.python:
            raise InputError("--python names an engine's interpreter: give --engine too")
        return BuiltinEngine(frozenset(CHECKS), families)
    from ..engines.remote import RemoteEngine

    return RemoteEngine(options.engine, options.python)
