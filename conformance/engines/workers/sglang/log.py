"""Reading a server's log."""

from __future__ import annotations

import re
from pathlib import Path

from ..adapter import Address

# A traceback's last frame, its source lines, and the exception.
_ENDING = re.compile(
    r'^  File "(?:[^"\n]*/)?(?P<file>[^"\n]*)", line \d+, in (?P<function>.+)\n'
    r"(?:    .*\n)*(?P<exception>\S.*)",
    re.MULTILINE,
)
_GROUP_MARGIN = re.compile(r"^ +\| ", re.MULTILINE)
_FOLDERS = re.compile(r"(?<![\w<:/])/(?:[\w.+-]+/)+")


def log_of(address: Address) -> Path:
    return Path(address.mailbox, "server.log")


def last_words(address: Address) -> str:
    """The last exception and where it was raised, with no path of this machine; or nothing."""
    log = log_of(address).read_text(errors="replace")
    endings = _ENDING.findall(_GROUP_MARGIN.sub("", log))
    if not endings:
        return ""
    file, function, exception = endings[-1]
    return f"{_FOLDERS.sub('', exception)} (in {function}, {file})"
