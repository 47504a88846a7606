"""The model's side of the mailbox."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ....exchange import Script
from .. import wire
from ..mailbox import Mailbox, Notes, Order

Report = Callable[[Notes], None]

_SILENCE = Order(Script((), (), (), None))


class Orders:
    def __init__(self, folder: str) -> None:
        self._mailbox = Mailbox(folder)
        self._standing = Path(folder, "standing.order")

    def find(self, temperature: float) -> tuple[Order, Report]:
        """A request's order, and where its notes go. Another client's notes go nowhere."""
        if order := self._mailbox.order(temperature):
            return order, partial(self._mailbox.report, temperature)
        order = wire.load(self._standing.read_bytes()) if self._standing.exists() else _SILENCE
        return order, lambda notes: None
