"""Reporting a fact that the template does not show."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from ...core.errors import InputError
from ...core.text import quoted
from ...suite.family import Assumable

_OPTIONS = {
    "markers": "--sample FILE, or --start-marker TEXT and --end-marker TEXT",
    "switch": "--switch NAME, --switch NAME=ON,OFF, --switch system=ON,OFF or --switch none",
}


@dataclass(frozen=True)
class UnknownFact:
    """A fact that nothing shows, and that the family file therefore assumes or leaves out."""

    fact: Assumable | Literal["stop", "tokens"]
    why: str
    seen: str = ""  # template text to quote after `why`

    @property
    def reason(self) -> str:
        return f"{self.why}: {quoted(self.seen, 300)}." if self.seen else f"{self.why}."

    def __str__(self) -> str:
        return f"Unknown {self.fact}: {self.reason}"


class UnknownFactError(InputError):
    """A required fact could not be inferred. The message names the option that supplies it."""

    def __init__(self, fact: Literal["markers", "switch"], why: str) -> None:
        super().__init__(
            f"unknown {fact}: {why}\n"
            f"See the model's card or its output, and give {_OPTIONS[fact]}. Nothing was written."
        )
        self.details = {"fact": fact, "why": why, "option": _OPTIONS[fact]}
        self.known: dict[str, Any] = {}  # the facts found before the error

    def add_advice(self, advice: str) -> None:
        self.args = (f"{self}\n{advice}",)
