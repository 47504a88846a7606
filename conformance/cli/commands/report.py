"""`thinkcheck report`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from ..option_values import ReportOptions
from ..reporting import report_and_exit
from ..typer_options import with_report_options


@with_report_options("report")
def command(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULTS.json...", help="Files written by --json.")
    ],
    reports: ReportOptions,
    bug_report: Annotated[
        str | None,
        typer.Option(metavar="FINDING", help="Print this finding's bug report, not the summary."),
    ] = None,
) -> None:
    """Turn saved results into a web page, Markdown or JUnit XML.

    Several results files are merged into one matrix.
    """
    from ...reports.merge import merge
    from ...reports.results_file import read_run

    # Results have no reference cycles, and on large files GC takes a third of the time.
    gc.disable()
    publication = reports.prepare()
    for path in results:
        publication.outputs.require_apart_from(path)
    run = merge([read_run(path) for path in results])
    if bug_report is None:
        report_and_exit(publication, run, verbose=reports.verbose)
    from ...reports.bug_report import bug_report_on

    text = bug_report_on(run, bug_report)
    publication.write(run)
    print(text, end="")
