"""Reading a log's lines, one at a time. No error quotes anything from a line."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...apis.logs.entries import SDK_LOG_LINE, sdk_options_as_json
from ...core.errors import InputError

MAX_LINE = 8_000_000  # characters
_GZIP = b"\x1f\x8b"


def lines_of(path: Path) -> Iterator[tuple[int, str | None]]:
    """Each line that is not blank, with its number. One that is past the limit is None."""
    try:
        with path.open("rb") as file:
            start = file.peek(4)[:4]
            if start.startswith(_GZIP):
                raise InputError(f"{path}: it is compressed; unpack it first")
            text = io.TextIOWrapper(file, json.detect_encoding(start), errors="replace")
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE and not line.endswith("\n"):
                    while line and not line.endswith("\n"):
                        line = text.readline(MAX_LINE)
                    yield number, None
                elif line := line.lstrip("\ufeff").strip():  # joined files each have their mark
                    yield number, line
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def sdk_entry(line: str, place: str) -> Any:
    """The request in a line of an SDK's debug log. None for any other line."""
    found = SDK_LOG_LINE.match(line)
    return found and json.loads(sdk_options_as_json(found[1], place))
