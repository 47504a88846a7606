"""How `run`, `fuzz` and `explain` begin: they start the engine, behind a progress bar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.engine_id import BUILTIN
from ..suite.options import Options

if TYPE_CHECKING:
    from ..runner.plan import Plan


def start_plan(options: Options) -> Plan:
    from ..reports.terminal import Terminal

    title = (
        "Loading the parsers" if options.engine == BUILTIN.name else f"Starting {options.engine}"
    )
    with Terminal(stderr=True).waiting(title):
        from ..runner.plan import Plan

        return Plan(options)
