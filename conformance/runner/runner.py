"""The runner: a task goes in, and a result comes out."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ..checks import CHECKS
from ..checks.grade import grade, is_minor
from ..checks.judging.adapt_case import for_api
from ..checks.judging.checked_subject import raise_skip
from ..checks.judging.run_check import run_check
from ..checks.judging.scripts import answer_fits_schema
from ..checks.judging.tokenized_case import TerminationCase, TokenizedCase
from ..checks.judging.violation import Violation
from ..checks.template import check_family, check_template
from ..core.containment import contained
from ..core.errors import BreakdownError, SchemaError, Skip, SubjectError, UnsupportedError
from ..core.faults import Fault
from ..core.results import CaseFacts, Evidence, Observed, Result, Status, TokenizerSource
from ..core.time_limit import TimeLimit
from ..engines.engine import Engine
from ..findings.catalogue.matching import with_intent
from ..formats.model import Model
from ..suite.cases import Case
from ..suite.family import Family
from .records import case_facts, with_details
from .tasks import BackendTask, ParserTask, Task

_GRAMMAR_SECONDS = 120

# For a parser and a backend that hung or exited, the skip that their remaining tasks get.
GivenUp = Mapping[tuple[str, str | None], Skip]


class Runner:
    def __init__(
        self,
        engine: Engine,
        load_model: Callable[[Family], Model],
        *,
        models_kept: int = 1,
        repeat_command: Callable[[Task], str | None] = lambda task: None,
    ) -> None:
        """A real tokenizer takes hundreds of megabytes, so only `models_kept` stay loaded."""
        self.engine = engine
        self.sources: dict[str, TokenizerSource] = {}  # of each model that was loaded
        self.given_up: dict[tuple[str, str | None], Skip] = {}
        self._load_model, self._models_kept = load_model, models_kept
        self._repeat_command = repeat_command
        self._models: dict[str, Model] = {}
        self._tokenized: dict[Case, TokenizedCase] = {}
        self._facts: dict[Case, CaseFacts] = {}

    def on(self, engine: Engine) -> Runner:
        """A runner like this one, on another engine."""
        return Runner(engine, self._load_model, repeat_command=self._repeat_command)

    def reset(self, given_up: GivenUp | None = None) -> None:
        """Forget the cases and the crashes of earlier tasks. Models stay loaded."""
        self.given_up = dict(given_up or {})
        self._tokenized.clear()
        self._facts.clear()

    def model(self, family: Family) -> Model:
        if family.name not in self._models:
            if len(self._models) == self._models_kept:
                self._unload(next(iter(self._models)))
            model = self._load_model(family)
            check_family(model)  # a broken template is best reported on a plain request
            self._models[family.name], self.sources[family.name] = model, model.source
        return self._models[family.name]

    def tokenize(self, case: Case) -> TokenizedCase:
        model = self.model(case.family)
        if case not in self._tokenized:
            self._tokenized[case] = TokenizedCase.of(case, model)
        return self._tokenized[case]

    def case_of(self, task: ParserTask) -> TokenizedCase:
        """The case as the task's check gets it."""
        case = for_api(task.api, self.tokenize(task.case))
        return replace(case, drafts=task.drafts, draw=task.draw)

    def run(self, task: Task) -> Result:
        try:
            raise_skip(self.has_given_up(task))
            with TimeLimit(0):  # each replay sets its own limit, inside this one
                if isinstance(task, BackendTask):
                    violation = self._check_backend(task)
                else:
                    violation = self._check_parser(task)
        except UnsupportedError as error:
            return self.skipped(task, error.skip)
        except SchemaError as error:
            raise task.case.error(str(error)) from None
        except SubjectError as error:
            return self.crashed(task, error)
        return self._violated(task, violation) if violation else self._result(task, "pass")

    def first_failure(self, tasks: Iterable[Task]) -> Result | None:
        return next((result for result in map(self.run, tasks) if result.failed), None)

    def skipped(self, task: Task, skip: Skip) -> Result:
        return replace(self._result(task, "skip", skip.reason), skip=skip.code)

    def crashed(self, task: Task, error: SubjectError) -> Result:
        """After a hang or an exit, skip the parser's later tasks, which would end the same way."""
        if isinstance(error, BreakdownError):
            case = task.case.full_name
            reason = f"{task.parser} is not asked again after {case}, where {error.cause}"
            self.given_up[task.parser, task.backend] = Skip("given-up", reason)
        observed = Observed(crash=error.code, http_status=error.http_status, error=error.error_text)
        return self._at_fault(task, "error", str(error), Fault.CRASH, observed)

    def lacks(self, task: Task, feature: str, reason: str) -> Result:
        """The failure of a request that needs a feature which the server was started without."""
        observed = Observed(missing_feature=feature)
        return self._at_fault(task, "fail", reason, Fault.MISSING_FEATURE, observed)

    def has_given_up(self, task: Task) -> Skip | None:
        given_up = self.given_up
        return given_up.get((task.parser, None)) or given_up.get((task.parser, task.backend))

    def _unload(self, family: str) -> None:
        del self._models[family]
        self._tokenized = {c: t for c, t in self._tokenized.items() if c.family.name != family}
        if self.sources[family].tokenizer != "embedded":
            gc.collect()  # a tokenizer has reference cycles, so it would not be freed until later

    def _check_backend(self, task: BackendTask) -> Violation | None:
        check, model = CHECKS[task.check], self.model(task.case.family)
        case = TerminationCase(task.case.entry, model, task.rule)
        raise_skip(check.skip_reason(case))
        backend = self.engine.backend(task.backend, model)
        with contained(_GRAMMAR_SECONDS):
            return check.function(case, backend)

    def _check_parser(self, task: ParserTask) -> Violation | None:
        check, case = CHECKS[task.check], self.tokenize(task.case)
        if check.about == "model":
            return check.function(case, None)
        if (mismatch := check_template(case)) and not is_minor(mismatch):
            raise UnsupportedError("template-mismatch", "the `template` check fails for this case")
        if case.template_refusal and self.engine.runs_in_process:
            reason = f"only an engine can serve this request: {case.template_refusal}"
            raise UnsupportedError("needs-an-engine", reason)
        is_served = not self.engine.runs_in_process
        if is_served and case.request.has_unusual_roles and case.model.has_a_stand_in_template:
            reason = "templates differ on these roles, and the publisher's template is not here"
            raise UnsupportedError("unsupported-setup", reason)
        has_own_schema = task.case.entry.own_schema is not None
        if check.name == "gate" and task.backend and has_own_schema and task.case.path:
            self._require_answer_fits_schema(case, task.backend)
        raise_skip(check.skip_reason(case))
        subject = self.engine.subject(task.config, case.model)
        violation = run_check(check, self.case_of(task), subject, task.parser)
        if violation and subject.diagnostics:
            got = violation.evidence.got + subject.diagnostics
            return replace(violation, evidence=replace(violation.evidence, got=got))
        return violation

    def _require_answer_fits_schema(self, case: TokenizedCase, name: str) -> None:
        """An answer that breaks the case's own schema is a mistake in the case, not the parser."""
        backend = self.engine.backend(name, case.model)
        with contained(_GRAMMAR_SECONDS):
            if not answer_fits_schema(case, backend):
                raise SchemaError(f"{name} finds that the answer in `output` breaks `schema`")

    def _violated(self, task: Task, violation: Violation) -> Result:
        found, fault, graded = violation.evidence, violation.fault, grade(violation, task.case)
        message = f"{fault.effect}: expected {found.expected}; got {found.got}"
        observed = violation.observed or Observed()
        result = self._at_fault(task, graded.status, message, fault, observed, found)
        return with_intent(replace(result, grade=graded))

    def _at_fault(
        self,
        task: Task,
        status: Status,
        message: str,
        fault: Fault,
        observed: Observed,
        evidence: Evidence | None = None,
    ) -> Result:
        result = replace(
            self._result(task, status, message),
            fault=fault,
            observed=observed,
            evidence=evidence,
            command=self._repeat_command(task),
        )
        # If the task killed its process, this new process has not tokenized the case.
        case = self._tokenized.get(task.case) if isinstance(task, ParserTask) else None
        return with_details(result, task, case, self.engine)

    def _result(self, task: Task, status: Status, message: str = "") -> Result:
        engine, facts = self.engine.id, None
        if isinstance(task, ParserTask):
            if task.case not in self._facts:
                self._facts[task.case] = case_facts(task.case)
            facts = self._facts[task.case]
        return Result(
            engine=str(engine),
            parser=task.parser,
            family=task.case.family.name,
            case=task.case.name,
            check=task.check,
            status=status,
            message=message,
            backend=task.backend,
            api=task.api if engine.is_real else None,
            facts=facts,
        )
