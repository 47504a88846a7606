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
) -> None:
    """Merge results files into one matrix, and write reports from it."""
    from ...reports.merge import merge
    from ...reports.results_file import read_run

    gc.disable()  # large files hold no cycles, and looking for them takes a third of the time
    publication = prepare(json, junit, markdown, html, known_failures, update_known_failures)
    for path in results:
        publication.outputs.require_apart_from(path)
    finish(publication, merge([read_run(path) for path in results]))
