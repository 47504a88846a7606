"""Passing a script to the model behind a real server, and passing its decode trace back.

The client and the model exchange files in a shared folder. A request identifies its script by its
temperature, because every API has that field and a scripted model has no other use for it.

A request has one file: the script is its first line, and the trace its second. The trace is written
in place, under a lock, because replacing a file makes some file systems wait for the disk.
"""

from __future__ import annotations

import fcntl
import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...core.exchange import Ids, Sampled, Script
from . import wire

# Requests are numbered. Each number maps to a temperature between 0.5 and 1 that is exact in a
# 32-bit float.
_REQUEST_NUMBERS = 2**16


@dataclass(frozen=True)
class ScriptedRequest:
    script: Script
    probes: Ids = ()  # tokens to test against the mask of the script's first token
    # If the engine forces the end of reasoning, as a thinking budget does, the model resumes at
    # this position of the script.
    resume_at: int | None = None


@dataclass(frozen=True)
class DecodeTrace:
    """What happened to each token while the model wrote its script."""

    prompt_ids: Ids
    tokens: tuple[Sampled, ...]
    allowed: tuple[bool, ...]  # for each probe, whether the first token's mask allowed it
    written: Ids  # the whole output, including tokens that the engine forced
    # Whether a grammar led the model off its script, without refusing a token.
    steered: bool = False


class ScriptStore:
    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self._request_numbers = itertools.cycle(range(1, _REQUEST_NUMBERS))

    @contextmanager
    def post(self, scripted_request: ScriptedRequest) -> Iterator[float]:
        """For the client: store the script, and yield the temperature that identifies it."""
        temperature = 0.5 + next(self._request_numbers) / _REQUEST_NUMBERS / 2
        path = self._path(temperature)
        path.write_bytes(wire.dump(scripted_request))
        try:
            yield temperature
        finally:
            path.unlink(missing_ok=True)

    def read_trace(self, temperature: float) -> DecodeTrace | None:
        """None if the request never reached the model."""
        return self._read(temperature, line_number=1)  # type: ignore[no-any-return]

    def read_request(self, temperature: float) -> ScriptedRequest | None:
        """For the model: the script with this temperature. None if another client sent it."""
        return self._read(temperature, line_number=0)  # type: ignore[no-any-return]

    def set_defaults(self, *defaults: tuple[Ids, ScriptedRequest]) -> None:
        """Set the scripts for requests from other clients.

        A request gets the first script whose token ids all occur in its prompt.
        """
        (self._folder / "defaults").write_bytes(wire.dump(defaults))

    def default_for(self, prompt_ids: Sequence[int]) -> ScriptedRequest:
        """If no default matches, the script is empty and the model stops at once."""
        path = self._folder / "defaults"
        defaults = wire.load(path.read_bytes()) if path.exists() else ()
        matching = (request for ids, request in defaults if set(ids) <= set(prompt_ids))
        return next(matching, ScriptedRequest(Script((), (), (), None)))

    def write_trace(self, temperature: float, trace: DecodeTrace) -> None:
        """Call this before the client can see the end of the reply. A later call overwrites it."""
        line = wire.dump(trace)
        # The file is gone if the client has stopped waiting.
        with suppress(FileNotFoundError), self._path(temperature).open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(len(file.readline()))
            file.write(line)

    def _read(self, temperature: float, line_number: int) -> Any:
        with suppress(FileNotFoundError), self._path(temperature).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            lines = file.readlines()  # a third line is the end of an earlier, longer trace
            return wire.load(lines[line_number]) if line_number < len(lines) else None
        return None

    def _path(self, temperature: float) -> Path:
        return self._folder / f"{round((temperature - 0.5) * 2 * _REQUEST_NUMBERS)}.request"
