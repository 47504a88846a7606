"""Running the suite on one deployment, with its own flags or with others."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from ..checks import CHECKS
from ..core.audit_record import AuditRecord
from ..core.errors import InputError, Skip
from ..core.results import Narrowed, Result, Run
from ..engines.engine import Engine
from ..engines.registry import launches
from ..engines.worker.serve_command import ServeCommand, ServerConfig
from ..findings.audience import Audience
from ..formats.tokenize_case import request_of
from ..reports.terminal import Terminal
from ..runner.executor import Executor
from ..runner.records import own_file
from ..runner.runner import Runner
from ..runner.summary import evidence_caveats, summarize
from ..runner.tasks import BackendTask, Planner, Task
from ..suite.cases import AnyCase, Case, is_literal
from .case_selection import select_cases, server_default, with_its_switch
from .chosen_traffic import ChosenTraffic
from .deployments.secrets import scrubbed
from .failures import CheckKey
from .guesses import without_guesses
from .local_files import is_hub_name
from .options import AuditOptions
from .served_model import ServedModel
from .template_remedies import with_template

_COMPLETIONS = "completions"


class Auditor:
    """`command` names its template and its plugins by their paths on this machine."""

    def __init__(
        self, engine: Engine, command: ServeCommand, served: ServedModel, options: AuditOptions
    ) -> None:
        served = without_guesses(served, command, launches()[engine.setup.spec.product], options)
        self.engine, self.command, self.served, self._options = engine, command, served, options
        self.config = engine.detect_parsers(command.config, served.model)
        self.traffic = ChosenTraffic(options, engine, served.model.family)
        self.apis, self.other_apis = self.traffic.apis, self.traffic.other_apis
        self._runner = Runner(engine, lambda family: served.model)
        self._runner.model(served.model.family)
        default = server_default(engine, self.config, served.model)
        own = self.traffic.cases
        self.own_cases = [case for case in own if options.keyword.lower() in case.full_name.lower()]
        selected = select_cases(served.model, engine.setup.families, options.keyword, default, own)
        self._audience = Audience(
            list(self.traffic.senders()), [self.config.backend], self.config.drafts
        )
        self.cases = list(filter(self._goes_to_a_chosen_api, selected))
        # Why this deployment cannot run a case, by the case's name.
        self._skips = {
            c.name: skip for c in self.cases if is_literal(c) and (skip := self._skip(c))
        }

    def run_checks(
        self,
        config: ServerConfig,
        title: str,
        keys: Collection[CheckKey] | None = None,
        *,
        keys_passed: bool = False,
    ) -> list[Result]:
        """The results of a server with these flags, for the checks in `keys` or else for all.

        The "by default" row holds copies of cases, without the thinking switch. To save time, such
        a copy gets only one chunking, unless the case that it copies fails or warns. Checks named
        in `keys` get every chunking, because they usually repeat a failure. Set `keys_passed` if
        they do not.
        """
        wanted = [
            task
            for task in self._tasks(config)
            if keys is None or (task.case.name, task.check, task.api) in keys
        ]
        tasks = [task for task in wanted if task.case.name not in self._skips]
        skipped = [
            self._runner.skipped(t, s) for t in wanted if (s := self._skips.get(t.case.name))
        ]
        is_quick = keys is None or keys_passed
        first = [_with_one_chunking_if_a_copy(task) if is_quick else task for task in tasks]
        outcomes = Terminal(stderr=True).track(Executor(self._runner).run(first), len(tasks), title)
        results = [outcome.result for outcome in outcomes]
        at_fault = {_original_of(t) for t, r in zip(tasks, results, strict=True) if r.at_fault}
        for index, task in enumerate(tasks):
            if first[index] is not task and _original_of(task) in at_fault:
                results[index] = self._runner.run(task)
        return skipped + [
            self._with_commands(self._missing_feature(result, task) or result, task, config)
            for result, task in zip(results, tasks, strict=True)
        ]

    def with_template(self, path: Path) -> Auditor:
        """An auditor of the same deployment, with another chat template."""
        served = replace(self.served, model=with_template(self.served.model, path))
        command = replace(self.command, chat_template=str(path))
        return Auditor(self.engine, command, served, self._options)

    def record(self) -> AuditRecord:
        """What is audited, and for whom."""
        family = self.served.model.family
        command = self._without_local_paths(replace(self.command, config=self.config))
        return AuditRecord(
            model=command.model,
            engine=str(self.engine.id),
            family=None if self.served.drafted else family.name,
            command=shlex.join(self._words(command)),
            strict=self._options.strict,
            checked=0,
            table=(),
            failures=(),
            clients=tuple(dict.fromkeys(s.client for s in self._audience.senders if s.client)),
            log=self._options.log.summary if self._options.log else None,
            own_cases=sum(bool(own_file(case)) for case in self.cases),
            checks_tools=bool(self.config.tool_parser and family.tool_call),
        )

    def check_keys(self, apis: Collection[str]) -> set[CheckKey]:
        """The checks whose requests go to these APIs."""
        tasks = (task for task in self._tasks(self.config) if _api_of(task.case, task.api) in apis)
        return {(task.case.name, task.check, task.api) for task in tasks}

    def unaffected_by(self, config: ServerConfig) -> set[CheckKey]:
        """If `config` only adds default template arguments, the checks that send those anyway.

        With such a default, a copy without the switch means the same as its original.
        """
        defaults = config.template_defaults or {}
        if self.config.template_defaults or replace(config, template_defaults=None) != self.config:
            return set()
        return {
            (task.case.name, task.check, task.api)
            for task in self._tasks(config)
            if not isinstance(task, BackendTask)
            and task.api == "chat"
            and defaults.items()
            <= request_of(with_its_switch(task.case)).chat_template_kwargs.items()
        }

    def summarize(self, results: Iterable[Result]) -> Run:
        run = summarize(self._runner, results, lambda: self._audience)
        left_out: dict[Narrowed, object] = {
            "api": set(self.engine.apis) - set(self._request_apis),
            "backend": True,
            "case": self._options.keyword,
            "family": True,
            "parser": True,
        }
        return replace(
            run,
            narrowed=tuple(field for field, is_narrowed in left_out.items() if is_narrowed),
            keyword=self._options.keyword,
            remarks=(*run.remarks, *evidence_caveats([self.served.model.family])),
        )

    @property
    def _request_apis(self) -> list[str]:
        """A case with a raw prompt is planned under `chat`, and sent to the completions API."""
        asked = {"chat" if api == _COMPLETIONS else api for api in self.apis}
        return [api for api in self.engine.apis if api in asked]

    def _goes_to_a_chosen_api(self, case: AnyCase) -> bool:
        apis = (_api_of(case, api) for api in self._request_apis)
        return not is_literal(case) or any(api in self.apis for api in apis)

    def _skip(self, case: Case) -> Skip | None:
        is_asked_for = self.traffic.is_asked_for(case)
        if (reason := self._why_no_budget(case)) and not is_asked_for:
            return Skip("unsupported-setup", reason)
        try:
            self._runner.tokenize(case)
        except InputError:
            if own_file(case):
                raise
            return Skip("unsupported-setup", "the template refuses the conversation")
        return None

    def _why_no_budget(self, case: Case) -> str | None:
        missing_flag = self.command.for_budgets
        if missing_flag and "thinking_token_budget" in case.entry.request:
            return f"a thinking budget needs {missing_flag}"
        return None

    def _missing_feature(self, result: Result, task: Task) -> Result | None:
        """A request that the user says is sent fails if the server lacks what it needs."""
        if isinstance(task, BackendTask) or not self.traffic.is_asked_for(task.case):
            return None
        if reason := self._why_no_budget(task.case):  # the check itself has added the flag
            return self._runner.lacks(task, "thinking-budget", reason)
        has_calls = task.check == "calls" and task.case.entry.expect.tool_calls
        if has_calls and result.skip == "no-tool-parser":
            return self._runner.lacks(task, "tool-parser", "this request needs a tool parser")
        return None

    def _tasks(self, config: ServerConfig) -> list[Task]:
        # A case that does not fit the template is only skipped: the deployment is not at fault.
        checks = [check for check in CHECKS.values() if check.about != "model"]
        is_default = config.backend == "auto"
        backends = self.engine.default_backends("gate")[:1] if is_default else [config.backend]
        planner = Planner(self.engine, checks, self._request_apis, backends)
        tasks: list[Task] = []
        for task in planner.tasks(self.cases, [config]):
            if _api_of(task.case, task.api) not in self.apis:
                continue
            if not isinstance(task, BackendTask):
                tasks.append(replace(task, drafts=config.drafts))
            elif config.drafts:  # only speculative tokens can follow a stop token
                tasks.append(task)
        return tasks

    def _with_commands(self, result: Result, task: Task, config: ServerConfig) -> Result:
        """Make a failure show the deployment's own command, not a `thinkcheck run` command."""
        if not result.at_fault:
            return result
        command = replace(self.command, config=config)
        served = result.served and shlex.join(self._words(self._without_local_paths(command)))
        return replace(result, command=self._repeat_command(task, command), served=served)

    def _without_local_paths(self, command: ServeCommand) -> ServeCommand:
        model, template = command.model, command.chat_template
        if command.gguf == "file":
            model = PurePath(model).name
        elif not (command.gguf or is_hub_name(model)):
            model = self.served.model.public_name
        if template and "{" not in template:
            template = PurePath(template).name
        plugins = {option: PurePath(file).name for option, file in command.plugins.items()}
        return replace(command, model=model, chat_template=template, plugins=plugins)

    def _repeat_command(self, task: Task, command: ServeCommand) -> str:
        options, api, model = self._options, _api_of(task.case, task.api), self.served.model
        flags = [
            ("--api", None if api == "chat" else api),
            ("--python", options.python),
            ("--release", options.release),
            ("--program", options.program),
            ("--model-path", options.model_path),
            ("--family", options.family),
            *(("--families", path) for path in options.family_paths),
            *(("--client", name) for name in options.clients),
            ("--requests", options.log and options.log.path),
            ("--cases", own_file(task.case)),
        ]
        own = [word for flag, value in flags if value for word in (flag, str(value))]
        if options.no_reasoning:
            own.append("--no-reasoning")
        is_mounted = model.kind == "folder" and not options.model_path
        named = model.origin if is_mounted else self.served.file or command.model
        start = ["thinkcheck", "audit", "-k", task.case.full_name, "--strict"]
        return shlex.join([*start, *own, "--", *self._words(replace(command, model=str(named)))])

    def _words(self, command: ServeCommand) -> Sequence[str]:
        """Values that came from a `--config` file have not had their secrets removed yet."""
        return [scrubbed(word) for word in self.engine.write_command(command)]


def _with_one_chunking_if_a_copy(task: Task) -> Task:
    if isinstance(task, BackendTask) or with_its_switch(task.case) is task.case:
        return task
    return replace(task, draw=0)


def _original_of(task: Task) -> tuple[str, str, str]:
    return task.case.entry.id, task.check, task.api


def _api_of(case: AnyCase, api: str) -> str:
    is_raw = is_literal(case) and case.entry.prompt is not None
    return _COMPLETIONS if is_raw and api == "chat" else api
