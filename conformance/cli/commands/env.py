"""`thinkcheck env create`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...errors import InputError
from ...guards.text import one_line

command = typer.Typer(help="Build environments that hold a real engine.", no_args_is_help=True)


@command.command()
def create(
    spec: Annotated[str, typer.Argument(metavar="RELEASE", help="vllm==X.Y.Z or sglang==X.Y.Z.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Install an engine's official wheel for a CPU, with no CUDA packages.

    Run it again after an interruption. A complete environment is left as it is.
    """
    if sys.platform != "linux":
        raise InputError("the engines publish their wheels for Linux only")

    from rich.console import Console
    from rich.text import Text

    from ...environments import build
    from ...environments.releases import Release
    from ...environments.venv import interpreter

    release = Release.parse(spec)
    console = Console(stderr=True)
    with console.status("") as status:
        build.create(
            release,
            folder,
            on_step=lambda title: console.print(Text(title)),
            on_output=lambda line: status.update(Text(one_line(line.strip())[: console.width - 4])),
        )
    python = one_line(shlex.quote(str(interpreter(folder))))
    print(f"{release} is ready. Check it with:")
    print(f"  thinkcheck run --engine {release.engine} --python {python}")
