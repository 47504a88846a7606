"""The `thinkcheck` command, and the one place that prints an InputError."""

import atexit
import gc
import io
import sys

import typer

from ..core.errors import InputError
from ..core.own_errors import own_code
from ..core.signals import orderly_stop
from ..core.text import printable
from .commands import (
    audit,
    case,
    compare,
    diff,
    env,
    explain,
    fuzz,
    listing,
    onboard,
    plugin,
    probe,
    report,
    run,
)
from .overview import CommandsByUser, global_options

app = typer.Typer(
    cls=CommandsByUser,
    callback=global_options,
    help="Test the code that separates a language model's reasoning from its answer.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("run")(run.command)
app.command("explain")(explain.command)
app.command("fuzz")(fuzz.command)
app.command("list")(listing.command)
app.command("report")(report.command)
app.command("diff")(diff.command)
app.command("onboard")(onboard.command)
app.command("case")(case.command)
app.command("compare")(compare.command)
app.command("audit")(audit.command)
app.command("probe")(probe.command)
app.command("plugin")(plugin.command)
app.add_typer(env.command, name="env")


def main() -> None:
    gc.set_threshold(100_000)  # start-up makes many objects and little garbage
    atexit.register(gc.freeze)  # or Python would search them all for garbage as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with orderly_stop(), own_code():
            app(prog_name="thinkcheck")
    except InputError as error:
        print(f"thinkcheck: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
