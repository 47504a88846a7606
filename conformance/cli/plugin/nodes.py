"""The runner's tasks as pytest's collectors and items."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest

from ...core.errors import InputError
from ...core.own_errors import own_code
from ...core.results import CaseFacts, Result, Run
from ...core.text import one_line, printable
from ...findings.known_failures import KnownFailures
from ...reports.details import details
from ...reports.wording import effect, subject
from ...runner.plan import Plan
from ...runner.tasks import ParserTask, Task

PLAN = pytest.StashKey[Plan]()
KNOWN = pytest.StashKey[KnownFailures | None]()
# One item's result, or the error that stopped it, as a Run.
ITEM_RUN = pytest.StashKey[Run]()
_FINDING_IDS = pytest.StashKey[dict[str, dict[tuple[str, ...], str | None]]]()


class AdvisoryWarning(UserWarning):
    """An advisory case failed. Engines may reasonably differ on it, so the test passes."""


class BundledSuite(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        return _items(self, None)


class CaseFileCollector(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        return _items(self, self.path)


def _items(parent: pytest.Collector, path: Path | None) -> Iterator[pytest.Item]:
    plan = parent.config.stash[PLAN]
    try:
        with own_code():
            tasks = plan.tasks_in(path) if path else plan.tasks()
    except InputError as error:
        raise parent.CollectError(printable(str(error))) from None
    for task in tasks:
        names_backend = task.backend and isinstance(task, ParserTask)
        check = f"{task.check}-{task.backend}" if names_backend else task.check
        if task.api != "chat":
            check += f"-{task.api}"
        name = one_line(f"{task.parser}/{task.case.full_name}/{check}")
        # Pass the node id as text, so that pytest parses brackets in it the same way as --lf does.
        yield CheckItem.from_parent(parent, name=name, nodeid=f"{parent.nodeid}::{name}", task=task)


class CheckItem(pytest.Item):
    """One parser, one case and one check."""

    def __init__(self, *, task: Task, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.task = task

    def reportinfo(self) -> tuple[Path, int | None, str]:
        if isinstance(self.parent, CaseFileCollector):
            return self.path, self.task.case.line - 1, self.name
        return Path("thinkcheck"), 0, self.name

    def runtest(self) -> None:
        runner = self.config.stash[PLAN].runner
        try:
            # Without the patch, a parser could end pytest with status 0.
            with own_code(), patch.object(os, "_exit", sys.exit):
                result = runner.run(self.task)
        except InputError as error:
            self.stash[ITEM_RUN] = Run(()).stopped_by(error, str(error))
            self.session.shouldstop = f"thinkcheck: {one_line(str(error))}"
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        self.stash[ITEM_RUN] = Run((result,), {result.family: runner.sources[result.family]})
        if known := self.config.stash[KNOWN]:
            cases = {f"{result.family}/{result.case}": result.facts or CaseFacts()}
            result = known.mark(result, cases)
            if not result.known and known.names_a_finding_for(result):
                finding = self._finding_ids().get(result.key)
                result = known.mark(replace(result, finding=finding), cases)
        self._report_to_pytest(result)

    def _finding_ids(self) -> dict[tuple[str, ...], str | None]:
        """Each result's finding id. Ids depend on all of a parser's results, so run them now."""
        plan, parser = self.config.stash[PLAN], self.task.parser
        found = self.config.stash.setdefault(_FINDING_IDS, {})
        if parser not in found:
            tasks = [item.task for item in self.session.items if isinstance(item, CheckItem)]
            with patch.object(os, "_exit", sys.exit):
                run = plan.summarize(plan.runner.run(t) for t in tasks if t.parser == parser)
            found[parser] = {result.key: result.finding for result in run.results}
        return found[parser]

    def _report_to_pytest(self, result: Result) -> None:
        if result.status == "skip":
            raise pytest.skip.Exception(one_line(result.message), _use_item_location=True)
        if result.status == "warn":
            path, line, _ = self.reportinfo()
            warning = AdvisoryWarning(one_line(result.message))
            # Python would take a bare `thinkcheck` for the command, and print its first line.
            place = str(path) if isinstance(self.parent, CaseFileCollector) else f"<{path}>"
            warnings.warn_explicit(warning, AdvisoryWarning, place, (line or 0) + 1)
        elif result.known or (result.failed and self._updating):
            pytest.xfail(one_line(result.known_reason or "added to the known failures"))
        elif result.failed:
            pytest.fail(f"{subject(result)}: {effect(result)}\n\n{details(result)}", pytrace=False)

    @property
    def _updating(self) -> bool:
        return bool(self.config.getoption("thinkcheck_update_known_failures"))
