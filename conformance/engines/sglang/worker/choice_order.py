"""Giving the choices of a stream a fixed order, so that each run has the same result.

With `n` above 1, SGLang goes through the choices that are ready as a set, so their order is a
matter of chance. This module fixes it as the order that is hardest for a client: the last first.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Set
from types import SimpleNamespace
from typing import Any

from sglang.srt.managers import tokenizer_manager


def put_the_last_choice_first() -> None:
    """Replace `asyncio.wait`, for the tokenizer manager alone."""
    tokenizer_manager.asyncio = SimpleNamespace(**vars(asyncio) | {"wait": _wait})


async def _wait(tasks: Iterable[Any], **options: Any) -> tuple[Set[Any], Set[Any]]:
    in_order = list(tasks)
    done, pending = await asyncio.wait(in_order, **options)
    # A dictionary's keys are a set that keeps its order.
    return dict.fromkeys(task for task in reversed(in_order) if task in done).keys(), pending
