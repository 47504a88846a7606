"""What long work shows when stderr is a terminal."""

import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from running import ROOT

TEMPLATE = ROOT / "chat_templates/qwen3.jinja"
QWEN3 = ("--parser=qwen3", "--tokenizers=embedded")
SHOW_CURSOR, HIDE_CURSOR = "\x1b[?25h", "\x1b[?25l"


def in_a_terminal(*arguments, cwd):
    """What was drawn on stderr, and what was printed to stdout, which is a file."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "thinkcheck", *map(str, arguments)]
    variables = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    drawn = b""
    with (
        (cwd / "stdout").open("w") as stdout,
        subprocess.Popen(command, cwd=cwd, env=variables, stdout=stdout, stderr=theirs) as process,
    ):
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while more := terminal.read(65536):
                drawn += more
    assert process.returncode == 0, drawn
    return drawn.decode(), (cwd / "stdout").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "titles"),
    [
        (("run", *QWEN3, "-k", "thinking-on"), ["Loading the parsers", "Preparing the cases"]),
        (("fuzz", *QWEN3, "--examples=3", "--seed=0"), ["Loading the parsers", "qwen3 on qwen3"]),
        (("compare", TEMPLATE, TEMPLATE, "--family=qwen3"), ["Comparing the templates"]),
        (("onboard", TEMPLATE, "--name=acme", "--out=out"), ["Finding the format"]),
    ],
    ids=["run", "fuzz", "compare", "onboard"],
)
def test_a_bar_is_drawn_and_removed_and_stdout_stays_plain(tmp_path, arguments, titles):
    drawn, printed = in_a_terminal(*arguments, cwd=tmp_path)
    assert [title for title in titles if title not in drawn] == []
    assert drawn.rindex(SHOW_CURSOR) > drawn.rindex(HIDE_CURSOR)
    assert printed and "\x1b" not in printed
