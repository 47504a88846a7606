"""What a worker needs from the code that knows one engine.

The adapter for ENGINE is the class `Adapter` in the module or package `ENGINE` beside this file. It
is built with no arguments, and imports the engine only when it is imported itself.

A method raises UnsupportedError where the engine cannot answer, and InputError where no run can be
made. Any other exception is a fault of the engine, unless the adapter's own code raised it: then
the engine's interface has moved, and the run stops.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from .messages import Ids

if TYPE_CHECKING:
    from ...grammars.protocol import Backend
    from ..protocol import Subject


@dataclass(frozen=True)
class ModelFolder:
    """Tokenizer files, the chat template and a small `config.json`. There are no weights."""

    path: str
    stop_ids: Ids


@dataclass(frozen=True)
class Description:
    version: str
    checks: tuple[str, ...]
    parsers: tuple[str, ...]
    backends: tuple[str, ...]
    # For `gate` and `termination`, the backends to use when the user names none.
    default_backends: dict[str, tuple[str, ...]]


class Adapter(Protocol):
    def describe(self) -> Description: ...

    def load_plugin(self, path: str) -> list[str]:
        """Load a parser plugin file as the engine does, and return the names that it registers."""

    def subject(self, parser: str, model: ModelFolder) -> Subject:
        """The worker keeps the latest subject, so slow set-up belongs here."""

    def backend(self, name: str, model: ModelFolder) -> Backend: ...
