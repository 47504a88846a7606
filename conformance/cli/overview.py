"""`thinkcheck --help`, which groups the commands by who uses them, and `--version`."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# A command may serve several kinds of user.
COMMANDS_BY_USER = {
    "If you write a parser": ("run", "explain", "fuzz", "list"),
    "If you maintain an engine": ("env", "report", "diff", "case"),
    "If you add a model": ("onboard", "compare", "plugin"),
    "If you operate a server": ("audit", "probe", "plugin"),
}


class CommandsByUser(TyperGroup):
    # Typer has its own copy of Click in some releases, so Click's types cannot be named here.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        grouped = {name for names in COMMANDS_BY_USER.values() for name in names}
        others = [name for name in self.commands if name not in grouped]
        width = max(map(len, self.commands))
        for heading, names in {**COMMANDS_BY_USER, "Other commands": others}.items():
            rows = [
                (name.ljust(width), (self.commands[name].help or "").partition("\n")[0])
                for name in names
                if name in self.commands
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"thinkcheck {version('thinkcheck')}")
        raise typer.Exit


def global_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Typer reads the options that come before a command from this signature."""
