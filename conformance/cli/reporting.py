"""The options and the ending that `run`, `probe` and `report` share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from ..errors import InputError
from ..files import require_writable

if TYPE_CHECKING:
    from ..results import Run


def _file(flag: str, purpose: str) -> Any:
    return typer.Option(flag, metavar="FILE", help=purpose)


JsonOption = Annotated[Path | None, _file("--json", "Write the results file.")]
JunitOption = Annotated[Path | None, _file("--junit", "Write JUnit XML.")]
MarkdownOption = Annotated[
    Path | None, _file("--markdown", "Write Markdown for a job summary or a comment.")
]
HtmlOption = Annotated[Path | None, _file("--html", "Write a self-contained web page.")]
KnownFailuresOption = Annotated[
    Path | None, _file("--known-failures", "Failures listed here do not fail the run.")
]
UpdateKnownFailuresOption = Annotated[
    bool,
    typer.Option(
        "--update-known-failures",
        help="Add new failures to that file and drop fixed ones, keeping its reasons.",
    ),
]


class Reporting:
    """Build it before the run: it refuses a bad path or known-failures file at once."""

    def __init__(
        self,
        json: Path | None = None,
        junit: Path | None = None,
        markdown: Path | None = None,
        html: Path | None = None,
        known_failures: Path | None = None,
        update_known_failures: bool = False,
    ) -> None:
        from ..reports.outputs import Outputs
        from ..suite.known_failures import KnownFailures

        self.outputs = Outputs(json, junit, markdown, html)
        self._update = update_known_failures
        self._known = None
        if known_failures:
            self.outputs.require_apart_from(known_failures)
            self._known = KnownFailures.load(known_failures, missing_ok=self._update)
            if self._update:
                require_writable(known_failures)
        elif self._update:
            raise InputError("--update-known-failures needs --known-failures FILE")
        self.outputs.require_writable()

    def publish(self, run: Run) -> Run:
        """Apply the known failures, write the reports and print them. Returns the run as shown."""
        from ..reports.annotations import print_annotations
        from ..reports.terminal import print_run

        if self._known:
            run = (self._known.update(run) if self._update else self._known).apply(run)
        self.outputs.write(run)
        print_run(run)
        print_annotations(run)
        return run

    def finish(self, run: Run) -> NoReturn:
        raise typer.Exit(self.publish(run).exit_status)
