"""Turning the values that a user gave for the table's options into typed objects."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..suite.options import Options, ParserCommand

if TYPE_CHECKING:
    from ..reports.publication import Publication


def run_options(**values: Any) -> Options:
    """`values` are keyed by `Option.field`. Options that the user did not give are left out."""
    commands = map(ParserCommand, values.pop("parser_commands", ()))
    parsers = [*values.pop("parsers", ()), *commands]
    return Options(parsers=parsers, **values)


@dataclass(frozen=True)
class ReportOptions:
    known_failures: Path | None = None
    update_known_failures: bool = False
    json: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None
    verbose: bool = False

    def prepare(self) -> Publication:
        """Call this before the run, so that a bad path or known-failures file costs no time."""
        from ..reports.outputs import Outputs
        from ..reports.publication import Publication

        outputs = Outputs(self.json, self.junit, self.markdown, self.html)
        return Publication(outputs, self.known_failures, self.update_known_failures)
