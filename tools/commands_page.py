"""Write docs/commands.md from the commands' own options and help texts.

python tools/commands_page.py
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from thinkcheck.cli.app import app
from thinkcheck.cli.option_table import REPORT_OPTIONS, RUN_OPTIONS, options_of

PAGE = Path(__file__).parents[1] / "docs/commands.md"
INTRODUCTION = """\
# Commands

This page lists every command and option. `thinkcheck COMMAND --help` prints the same texts, and
[the exit statuses](exit-statuses.md) have their own page. `thinkcheck --version` prints the
version, and `thinkcheck --install-completion` sets up completion in your shell.

`make commands-page` writes this page from the code, so do not edit it.
"""
PYTEST = """\
## The pytest plugin

These options turn on and set up [the plugin](parser-authors.md). An option that takes a value can
also be a setting of pytest, with underscores, such as `thinkcheck_parser`.
"""


def leaf_commands(group: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from leaf_commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def markdown(text: str) -> str:
    """A help text on one line, with flags and variables as code."""
    parts = " ".join(text.replace("\b", "").split()).split("`")
    parts[::2] = [
        re.sub(r"(?<![\w-])(--[a-z][a-z-]*|[A-Z]+_[A-Z_]+)", r"`\1`", part).replace("<", r"\<")
        for part in parts[::2]
    ]
    return "`".join(parts)


def table(heading: str, rows: list[tuple[str, str]]) -> str:
    cells = [(f"`{name}`", markdown(text)) for name, text in rows]
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in cells]
    return "".join(f"| {line} |\n" for line in [f"{heading} | meaning", "--- | ---", *lines])


def parameter_row(parameter: Any) -> tuple[str, str]:
    value = parameter.metavar or parameter.name.upper()
    text = parameter.help or ""
    if parameter.param_type_name == "argument":
        return value, text or "See the description above."
    name = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return name, text
    if parameter.required:
        text += " Required."
    elif parameter.show_default and isinstance(parameter.default, str | int | float):
        text += f" Default: `{parameter.default}`."
    if parameter.envvar:
        text += f" The variable {parameter.envvar} also sets it."
    return f"{name} {value}", text


def sections() -> Iterator[str]:
    commands = dict(leaf_commands(get_command(app), "thinkcheck"))
    yield INTRODUCTION
    yield "".join(
        f"- [`{name}`](#{name.replace(' ', '-')}): {markdown(command.help.splitlines()[0])}\n"
        for name, command in commands.items()
    )
    for name, command in commands.items():
        yield f"## {name}\n"
        yield from (f"{markdown(paragraph)}\n" for paragraph in command.help.split("\n\n"))
        shown = [parameter for parameter in command.params if not parameter.hidden]
        yield table("argument or option", [parameter_row(parameter) for parameter in shown])
    yield PYTEST
    options = options_of("pytest", RUN_OPTIONS + REPORT_OPTIONS)
    yield table("option", [(f"{o.pytest_flag} {o.metavar or ''}".strip(), o.help) for o in options])


def page() -> str:
    return "\n".join(sections())


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
