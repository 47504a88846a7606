"""The hooks of a pytest run that uses thinkcheck: collect the tasks, then write the reports."""

from __future__ import annotations

import json
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import pytest
from pydantic import TypeAdapter

from ...core.errors import InputError
from ...core.own_errors import own_code
from ...core.results import Narrowed, Run
from ...core.text import counted, one_line, printable
from ...reports.annotations import print_annotations
from ...reports.publication import Publication
from ...reports.results_file import to_json
from ...reports.wording import brief_notes, left_out, problems, sources, tally, verdict
from ...runner.plan import Plan
from . import CASE_FILE_SUFFIXES
from .nodes import ITEM_RUN, KNOWN, PLAN, BundledSuite, CaseFileCollector, CheckItem
from .settings import read_report_options, read_run_options

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

# Keep several in memory, or a plugin that shuffles tests would force a reload for each test.
_TOKENIZERS_KEPT = 4
_SUITE = "thinkcheck"
_DRY_RUN_OPTIONS = ("collectonly", "setuponly", "setupplan")


def start(config: pytest.Config, *, bundled: bool) -> None:
    try:
        publication = read_report_options(config).prepare()
        if junit := config.getoption("xmlpath", None):
            publication.outputs.require_apart_from(Path(junit), "pytest's --junitxml")
        with own_code():
            plan = Plan(read_run_options(config), models_kept=_TOKENIZERS_KEPT)
    except (InputError, OSError) as error:
        raise pytest.UsageError(f"thinkcheck: {printable(str(error))}") from None
    config.stash[PLAN] = plan
    config.stash[KNOWN] = publication.known
    config.add_cleanup(plan.close)
    config.pluginmanager.register(Collection(bundled=bundled))
    if not hasattr(config, "workerinput"):  # under pytest-xdist, the controller reports
        config.pluginmanager.register(Summary(plan, publication, bundled=bundled))


class Collection:
    def __init__(self, *, bundled: bool) -> None:
        self._bundled = bundled

    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> CaseFileCollector | None:
        if file_path.name.endswith(CASE_FILE_SUFFIXES):
            return CaseFileCollector.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and self._bundled:
            suite = BundledSuite.from_parent(collector, name=_SUITE, nodeid=_SUITE)
            report.result.append(suite)
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Attach the result to pytest's report, which pytest-xdist sends to the controller."""
        report = yield
        if call.when == "call" and ITEM_RUN in item.stash:
            vars(report)["thinkcheck"] = to_json(item.stash[ITEM_RUN])
        return report


class Summary:
    def __init__(self, plan: Plan, publication: Publication, *, bundled: bool) -> None:
        self._plan, self._publication, self._bundled = plan, publication, bundled
        self._read = TypeAdapter(Run).validate_python
        self._item_runs: list[Run] = []  # one for each finished item
        self._pending: set[str] = set()  # the ids of collected items that have no result yet
        self._run: Run | None = None

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._pending |= {item.nodeid for item in session.items if isinstance(item, CheckItem)}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        for node_id in ids:
            file = node_id.partition("::")[0]
            if file == _SUITE or file.endswith(CASE_FILE_SUFFIXES):
                self._pending.add(node_id)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if text := getattr(report, "thinkcheck", None):
            self._item_runs.append(self._read(json.loads(text)))
            self._pending.discard(report.nodeid)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        runs_no_tests = any(session.config.getoption(name, False) for name in _DRY_RUN_OPTIONS)
        if runs_no_tests or not (self._item_runs or self._pending):
            return
        for item_run in self._item_runs:
            self._plan.runner.sources |= item_run.families
        run = self._plan.summarize(
            result for item_run in self._item_runs for result in item_run.results
        )
        unfinished = [
            *run.unfinished,
            *(reason for item_run in self._item_runs for reason in item_run.unfinished),
        ]
        if self._pending:
            missing, first = counted(len(self._pending), "planned check"), min(self._pending)
            unfinished.append(f"{missing} gave no result, such as {first}")
        own_failure = any(item_run.own_failure for item_run in self._item_runs)
        run = replace(run, unfinished=tuple(dict.fromkeys(unfinished)), own_failure=own_failure)
        narrowed = not self._bundled or _left_tests_out(session, exitstatus)
        try:
            self._run = self._publication.write(
                replace(run, narrowed=get_args(Narrowed)) if narrowed else run
            )
        except InputError as error:
            self._run = replace(run, unfinished=(str(error),))
        if exitstatus == pytest.ExitCode.OK:
            session.exitstatus = self._run.exit_status

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if run := self._run:
            verbose = terminalreporter.verbosity > 0
            terminalreporter.section("thinkcheck")
            for line in (
                *(
                    one_line(f"Finding {finding.id}: {finding.title}")
                    for finding in run.findings
                    if not finding.advisory
                ),
                *([*left_out(run), *sources(run)] if verbose else brief_notes(run, "-v")),
                *problems(run),
                f"{verdict(run)}: {tally(run.results)}.",
            ):
                terminalreporter.line(line)
            print_annotations(run)


def _left_tests_out(session: pytest.Session, exitstatus: int) -> bool:
    config = session.config
    filters = ("keyword", "markexpr", "deselect", "lf", "stepwise", "ignore", "ignore_glob")
    stopped = session.shouldstop or session.shouldfail or exitstatus == pytest.ExitCode.INTERRUPTED
    return bool(stopped) or any(config.getoption(name, None) for name in filters)
