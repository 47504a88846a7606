"""Finding in a server's log what went wrong."""

from __future__ import annotations

import re
from pathlib import Path

from .adapter import Address

# A line may name its process, then its level, time and origin, then an exception group's margin.
_PREFIX = re.compile(r"^(\(\w+ pid=\d+\) )?([A-Z]+ [\d-]+ [\d:.]+ \[\S+\] )?( +\| )?", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# The last frame of a traceback, its lines of source, and the exception.
_RAISED = re.compile(
    r'^  File "(?P<file>.*)", line \d+, in (?P<function>.*)\n(?:    .*\n)*'
    r"(?:\w+\.)*(?P<error>\w+(?::.*)?)$",
    re.MULTILINE,
)
# The Rust front end gives no traceback, but a chain of causes.
_RUST_CAUSE = re.compile(r"^Caused by:\n(?: +.*\n)*? +(?:\d+: )?(.*)\n(?! )", re.MULTILINE)
# How the other processes report that one of them has failed, and how its own clean-up fails.
_ECHOES = re.compile(
    r"EngineDeadError|EngineGenerateError|[Ee]ngine core initialization|died with exit code"
    r"|^SystemExit|\(in empty_cache,"
)
_FOLDERS = re.compile(r"(?<![\w<|/])(?:/[\w.-]+)+/")


def log_of(address: Address) -> Path:
    return Path(address.mailbox, "server.log")


def last_words(log: Path) -> str:
    """The latest exception and the function that raised it, with no path. "" if there is none."""
    text = _COLOUR.sub("", log.read_text(errors="replace"))
    raised = [
        f"{found['error']} (in {found['function']}, {Path(found['file']).name})"
        for found in _RAISED.finditer(_PREFIX.sub("", text))
    ]
    causes = [words for words in (*_RUST_CAUSE.findall(text), *raised) if not _ECHOES.search(words)]
    return without_folders((causes or raised or [""])[-1])


def without_folders(text: str) -> str:
    """Results are published, and the paths of this machine mean nothing to their readers."""
    return _FOLDERS.sub("", text)
