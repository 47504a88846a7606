"""The `thinkcheck` command, and the one place that prints an InputError."""

import importlib
import io
import pkgutil
import sys

import typer

from ..errors import InputError
from ..text import printable
from . import commands

app = typer.Typer(
    help="Check that LLM reasoning parsers agree with their chat templates.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _options() -> None:
    pass


for module in pkgutil.iter_modules(commands.__path__):
    command = importlib.import_module(f"{commands.__name__}.{module.name}").command
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=module.name)
    else:
        app.command(module.name)(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="thinkcheck")
    except InputError as error:
        print(f"thinkcheck: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
