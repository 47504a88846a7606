from importlib.metadata import version

import typer.main

from thinkcheck.cli.app import app
from thinkcheck.cli.overview import COMMANDS_BY_USER


def test_help_lists_every_command_under_its_users_and_cuts_no_summary(cli):
    text = cli("--help").stdout
    sections = {
        heading: " ".join(text.partition(f"{heading}:\n")[2].partition("\n\n")[0].split())
        for heading in COMMANDS_BY_USER
    }
    for name, command in typer.main.get_command(app).commands.items():
        row = f"{name} {command.help.splitlines()[0]}"
        headings = [heading for heading, names in COMMANDS_BY_USER.items() if name in names]
        assert headings and row.endswith(".")
        assert [heading for heading in sections if row in sections[heading]] == headings


def test_version(cli):
    done = cli("--version")
    assert (done.exit_code, done.stdout) == (0, f"thinkcheck {version('thinkcheck')}\n")
