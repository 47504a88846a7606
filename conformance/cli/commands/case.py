"""`thinkcheck case`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..typer_options import ChatTemplate, FamilyPaths


def command(
    family: Annotated[str, typer.Option(metavar="NAME", help="The family of the model.")],
    request: Annotated[Path, typer.Option(metavar="FILE", help="The request's body, as JSON.")],
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="What the model wrote, with its special tokens.")
    ],
    families: FamilyPaths = None,
    chat_template: ChatTemplate = None,
) -> None:
    """Turn a logged request and the model's output into a test case.

    The expectations are inferred from the family's format. Stderr lists those to review.
    """
    from ...casegen.incident.incident_case import IncidentReader
    from ...formats.sources import Sources
    from ...suite.family import find_family, load_families
    from ...suite.options import Options

    known = load_families(families or ())
    sources = Sources(Options(tokenizers="embedded", chat_template=chat_template), known)
    load = sources.load if chat_template else sources.as_stated
    case_file = IncidentReader(load(find_family(family, known))).read(request, output)
    sys.stdout.buffer.write(case_file.as_yaml().encode())  # UTF-8, whatever the locale
    sys.stdout.flush()
    print(*case_file.notes, sep="\n", file=sys.stderr)
