import gc
from pathlib import Path
from typing import Annotated

import typer

from ..reporting import (
    HtmlOption,
    JsonOption,
    JunitOption,
    KnownFailuresOption,
    MarkdownOption,
    UpdateKnownFailuresOption,
    finish,
    prepare,
)


def command(
    results: Annotated[
        list[Path], typer.Argument(metavar="RESULTS.json...", help="Files written by --json.")
    ],
    json: JsonOption = None,
    junit: JunitOption = None,
    markdown: MarkdownOption = None,
    html: HtmlOption = None,
    known_failures: KnownFailuresOption = None,
    update_known_failures: UpdateKnownFailuresOption = False,
    bug_report: Annotated[
        str | None,
        typer.Option(metavar="FINDING", help="Print a bug report on this finding, and no summary."),
    ] = None,
) -> None:
    """Merge results files into one matrix, and write reports from it."""
    from ...reports.merge import merge
    from ...reports.results_file import read_run

    gc.disable()  # large files hold no cycles, and looking for them takes a third of the time
    publication = prepare(json, junit, markdown, html, known_failures, update_known_failures)
    for path in results:
        publication.outputs.require_apart_from(path)
    run = merge([read_run(path) for path in results])
    if bug_report is None:
        finish(publication, run)
    from ...reports.bug_report import bug_report_on

    text = bug_report_on(run, bug_report)
    publication.write(run)
    print(text, end="")
