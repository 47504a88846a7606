"""`thinkcheck compare`."""

from pathlib import Path
from typing import Annotated

import typer

from ..typer_options import FamilyPaths

_SOURCE = "a template file, a tokenizer folder, or ORG/NAME[@REVISION] on the hub."


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help=f"What is served now: {_SOURCE}")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="What will replace OLD.")],
    family: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="OLD's family. Default: all that match its format."),
    ] = None,
    families: FamilyPaths = None,
    json: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the comparison as JSON.")
    ] = None,
) -> None:
    """Say whether a change to a chat template can break a parser.

    Exits 1 if a parser could be affected, 0 if none can be, and 2 if there is no verdict.
    """
    from ...core.files import require_replaceable, write_atomically
    from ...onboarding.compare.compare import compare
    from ...onboarding.compare.comparison import SIGNATURE
    from ...onboarding.compare.screen import show
    from ...reports.terminal import Terminal

    if json:
        require_replaceable(json, "thinkcheck comparison", SIGNATURE)
    with Terminal(stderr=True).waiting("Comparing the templates"):
        comparison = compare(old, new, family, families or ())
    show(comparison)
    if json:
        write_atomically(json, comparison.as_json())
    raise typer.Exit(comparison.exit_status)
