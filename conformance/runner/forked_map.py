"""Sharing some calls between this process and a child, which sends back what they return."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from ..core.process import fork

Item = TypeVar("Item")
Value = TypeVar("Value")

# With fewer items, the child would cost about as much as it saves.
_ITEMS_FOR_A_CHILD = 8


def forked_map(function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """Like `map`, for a slow function that has no side effects and returns what can be pickled.

    If the child fails, its calls are made again here. So an exception is that of the first item
    which raises one, as with `map`.
    """
    if len(items) < _ITEMS_FOR_A_CHILD or os.cpu_count() == 1:
        return list(map(function, items))
    first = function(items[0])  # before the fork, so that what it imports is imported only once
    middle = len(items) // 2 + 1
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def work() -> None:
        with suppress(Exception):
            sender.send(list(map(function, items[middle:])))

    with receiver:
        with sender:
            child = fork(work)
        try:
            values = [first, *map(function, items[1:middle])]
            with suppress(EOFError, OSError):
                return [*values, *receiver.recv()]
        finally:
            child.stop()
    return [*values, *map(function, items[middle:])]
