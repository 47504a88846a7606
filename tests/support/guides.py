"""Running the commands that the docs show."""

import os
import re
import subprocess
import sys
from pathlib import Path

from running import ROOT


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)


def commands(page):
    return "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()


def shell(command, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HF_HUB_OFFLINE": "1"} | variables
    return subprocess.run(
        ["bash", "-ec", command], cwd=folder, env=environment, capture_output=True, text=True
    )


def the_one_with(text, candidates):
    """Finds a command or a block by its content, so that a page can be reordered."""
    found = {candidate for candidate in candidates if text in candidate}
    assert len(found) == 1, f"{len(found)} commands or blocks hold {text!r}"
    return found.pop()


def lines_not_printed(shown, printed):
    """The lines of a page's excerpt that the output lacks. A page shortens a line with " …"."""
    patterns = {
        line: " .*".join(map(re.escape, re.split(r" …(?= |$)", line)))
        for line in shown.splitlines()
        if line
    }
    return [line for line, one in patterns.items() if not re.search(f"(?m)^{one}$", printed)]
