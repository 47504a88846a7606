from pathlib import Path
from typing import Annotated

import typer

from ...guards.text import one_line


def command(
    words: Annotated[list[str], typer.Argument(metavar="-- vllm serve MODEL ...")],
    python: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="vLLM's interpreter. Default: that of the command."),
    ] = None,
    model_path: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The model's tokenizer, in place of the hub's."),
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="Needed if the model is not recognised.")
    ] = None,
) -> None:
    """Say whether a `vllm serve` command enforces a schema. It needs no GPU and no weights."""
    from ...audit.audit import audit

    if not audit(words, python, model_path, family, lambda line: print(one_line(line), flush=True)):
        raise typer.Exit(1)
