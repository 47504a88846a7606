"""`thinkcheck env create`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ...core.text import one_line

command = typer.Typer(
    help="Install a release of vLLM or SGLang that runs without a GPU.", no_args_is_help=True
)


@command.command()
def create(
    spec: Annotated[str, typer.Argument(metavar="RELEASE", help="vllm==X.Y.Z or sglang==X.Y.Z.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Install an engine's official wheel for a CPU, with no CUDA packages.

    If it is interrupted, run it again. A complete environment is left as it is.
    """
    from ...engines.environments.cache import create_with_progress
    from ...engines.environments.releases import Release
    from ...engines.environments.venv import interpreter

    release = Release.parse(spec)
    create_with_progress(release, folder)
    python = one_line(shlex.quote(str(interpreter(folder))))
    print(f"{release} is ready. Check it with:")
    print(f"  thinkcheck run --engine {release.engine} --python {python}")
