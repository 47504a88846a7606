"""The checks of an audit for the default clients, on an engine that is already running."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core.results import Result, Run
from ..engines.engine import Engine
from ..engines.worker.serve_command import ServeCommand
from ..formats.model import Model
from .auditor import Auditor
from .failures import check_key
from .gaps import nothing_served, unconfirmed_failures
from .options import AuditOptions
from .served_model import ServedModel


class DefaultAudit:
    """What `audit --family NAME` finds for one model, with no search for remedies."""

    def __init__(self, engine: Engine, model: Model) -> None:
        self._engine, self._options = engine, AuditOptions(family=model.family.name)
        self._served = ServedModel(model, is_named=True, own_family=model.family)
        self._latest: Auditor | None = None

    def run(self, command: ServeCommand, title: str) -> Run:
        auditor = self._latest = self._auditor(command)
        run = auditor.summarize(auditor.run_checks(auditor.config, title))
        unconfirmed = unconfirmed_failures(auditor, run.results, strict=False)
        unfinished = (*run.unfinished, *nothing_served(run.results), *unconfirmed)
        return replace(run, unfinished=unfinished)

    def repeat(self, command: ServeCommand, title: str, failures: Sequence[Result]) -> Run:
        auditor, keys = self._latest or self._auditor(command), set(map(check_key, failures))
        return auditor.summarize(auditor.run_checks(command.config, title, keys, keys_passed=True))

    def _auditor(self, command: ServeCommand) -> Auditor:
        return Auditor(self._engine, command, self._served, self._options)
