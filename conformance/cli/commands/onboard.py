"""`thinkcheck onboard`."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from ...core.engine_id import BUILTIN
from ..typer_options import Python


def command(
    model: Annotated[
        str,
        typer.Argument(
            help="A tokenizer folder, ORG/NAME on the hub, a GGUF file, a tokenizer_config.json "
            "or a template file."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    name: Annotated[
        str | None, typer.Option(metavar="FAMILY", help="The family's name. Default: the model's.")
    ] = None,
    sample: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="A raw output of the real model, with its special tokens, for a first turn with "
            "the template's defaults. It can be repeated.",
        ),
    ] = None,
    no_reasoning: Annotated[
        bool, typer.Option("--no-reasoning", help="State that the model never reasons.")
    ] = False,
    start_marker: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The text that opens reasoning.")
    ] = None,
    end_marker: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The text after which the answer starts.")
    ] = None,
    switch: Annotated[
        str | None,
        typer.Option(help="The thinking switch: NAME, NAME=ON,OFF, system=ON,OFF or none."),
    ] = None,
    engine: Annotated[
        str,
        typer.Option(
            metavar="vllm|sglang",
            help="Also find a serve command for this engine.",
            show_default=False,
        ),
    ] = BUILTIN.name,
    python: Python = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files in DIR.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the format as JSON, instead of the checklist.")
    ] = False,
) -> None:
    """Work out a new model's format, and write a parser and tests for it.

    Exits 0 if the parser passes the cases, 1 if it does not, and 2 if nothing could be written.
    """
    from ...audit.default_audit import DefaultAudit
    from ...formats.inference.facts_json import unknown_as_json
    from ...formats.inference.infer import FactOverrides
    from ...formats.inference.unknown import UnknownFactError
    from ...onboarding.deployment import EngineChoice
    from ...onboarding.onboard import onboard
    from ...reports.terminal import Terminal

    given = FactOverrides(start_marker, end_marker, switch, no_reasoning)
    choice = (
        EngineChoice(engine, python, DefaultAudit) if python or engine != BUILTIN.name else None
    )
    stderr = Terminal(stderr=True)
    if choice and stderr.is_interactive:
        stderr.line("Trying each of the engine's parsers. This takes several minutes.")
    try:
        # With an engine, its audits show progress bars of their own.
        with nullcontext() if choice else stderr.waiting("Finding the format, and trying parsers"):
            done = onboard(
                model, out, name, given, force=force, samples=sample or (), engine=choice
            )
    except UnknownFactError as error:
        if as_json:
            print(json.dumps(unknown_as_json(error), indent=2))
        raise
    if as_json:
        print(json.dumps(done.as_json(), indent=2))
    else:
        print(done.checklist, end="")
    raise typer.Exit(1 if done.parser_results.own else 0)
