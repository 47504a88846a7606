"""What a failing replay should have given. Traces and exported tests are made from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...core.exchange import Ids, Observation


@dataclass(frozen=True)
class Expectation:
    """A violation sets only the field that it is about."""

    split: Mapping[str, str] = field(default_factory=dict)  # without whitespace at the edges
    calls: Sequence[tuple[str, Any]] | None = None  # each name, and its decoded arguments
    finish_reason: str | None = None
    words: Mapping[str, int] = field(default_factory=dict)  # how often each must arrive, anywhere
    whole: Observation | None = None  # the unstreamed reply, which the stream must match
    content_ids: Sequence[Ids] = ()  # any of these is right
    most_in_a_delta: int | None = None  # characters, whitespace aside
    # After how many steps reasoning may first have ended. 0 is the prompt, and None is never.
    ended_at: Sequence[int | None] = ()
    forbidden_text: str = ""  # the model tries to write this, and the grammar must stop it
