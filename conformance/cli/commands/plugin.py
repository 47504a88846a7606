"""`thinkcheck plugin`."""

from pathlib import Path
from typing import Annotated

import typer

from ..typer_options import FamilyPaths


def command(
    engine: Annotated[str, typer.Option(metavar="NAME", help="vllm or sglang.")],
    family: Annotated[str, typer.Option(metavar="NAME", help="The family of the model.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="A .py file, or a folder for one.")],
    families: FamilyPaths = None,
) -> None:
    """Write a parser for a model as a file that vLLM or SGLang can load.

    The plugin is one Python file, which needs only the engine.
    """
    from ...engines.plugins.writing import write_plugin
    from ...suite.family import find_family, load_families

    chosen = find_family(family, load_families(families or ()))
    print(write_plugin(engine, chosen, out).instructions)
