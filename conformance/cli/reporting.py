"""How `run`, `audit`, `probe` and `report` end: write the reports, print the results, and exit."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

import typer

if TYPE_CHECKING:
    from ..core.results import Run
    from ..reports.publication import Publication


def report_and_exit(publication: Publication, run: Run, *, verbose: bool = False) -> NoReturn:
    from ..reports.annotations import print_annotations
    from ..reports.audit_screen import print_audits
    from ..reports.run_screen import print_run

    run = publication.write(run)
    audited = {failure.key for audit in run.audits for failure in audit.failures}
    if run.audits:
        print_audits(run)
    if not run.audits or any(result.key not in audited for result in run.blocking):
        print_run(run, verbose=verbose)
    print_annotations(run)
    raise typer.Exit(run.exit_status)
