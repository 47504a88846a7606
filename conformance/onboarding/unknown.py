"""Saying that the evidence is not enough."""

from __future__ import annotations

from typing import Any, Literal

from ..errors import InputError

_OPTIONS = {
    "markers": "--start-marker TEXT and --end-marker TEXT",
    "switch": "--switch NAME, --switch NAME=ON,OFF, --switch system=ON,OFF or --switch none",
}


class UnknownError(InputError):
    """A fact that the experiments do not settle, and the option that supplies it."""

    def __init__(self, fact: Literal["markers", "switch"], why: str) -> None:
        super().__init__(
            f"unknown {fact}: {why}\n"
            f"See the model's card or its output, and give {_OPTIONS[fact]}. Nothing was written."
        )
        self.details = {"fact": fact, "why": why, "option": _OPTIONS[fact]}
        self.known: dict[str, Any] = {}  # what was found before this
