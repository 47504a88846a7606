"""`thinkcheck diff`."""

from pathlib import Path
from typing import Annotated

import typer

from ...core.errors import InputError


def command(
    old: Annotated[Path, typer.Argument(metavar="OLD.json", help="The earlier results file.")],
    new: Annotated[Path, typer.Argument(metavar="NEW.json", help="The later results file.")],
    known_failures: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Accept the regressions that this file lists."),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Fail on every regression, even if no client meets it."),
    ] = False,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the answer for a pull request.")
    ] = None,
) -> None:
    """Compare two saved results: what broke, and what was fixed.

    It also lists what is no longer checked.
    Exits 1 for a regression that the chosen clients meet, and 2 if there is no verdict, for
    example because checks of their requests were lost or became skips.
    """
    from ...core.files import write_atomically
    from ...findings.known_failures import KnownFailures
    from ...reports.changes import compare
    from ...reports.changes_markdown import to_markdown
    from ...reports.changes_text import describe
    from ...reports.merge import merge
    from ...reports.outputs import Outputs
    from ...reports.results_file import read_run
    from ...reports.upgrade_gate import UpgradeGate

    outputs = Outputs(markdown=markdown)
    for path in filter(None, (old, new, known_failures)):
        outputs.require_apart_from(path)
    known = KnownFailures.load(known_failures) if known_failures else None
    earlier, later = merge([read_run(old)]), merge([read_run(new)])
    outputs.require_writable()
    gate = UpgradeGate(compare(earlier, later, known), later, strict)
    if markdown:
        write_atomically(markdown, to_markdown(gate))
    print(describe(gate))
    if gate.exit_status == 2:
        raise InputError("; ".join(gate.problems))
    raise typer.Exit(gate.exit_status)
