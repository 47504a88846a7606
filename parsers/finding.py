"""Finding a format's markers among token ids."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import groupby

from .base import NO_TEXT

TokenId = Callable[[str], "int | None"]
# Handed in with each question: these objects are kept with a tokenizer, and must not hold on to it.
Spell = Callable[[Sequence[int]], str]

_FIRST_WINDOW = 16


class Markers:
    """A marker that has tokens of its own counts only with them, never spelled out."""

    def __init__(self, texts: Sequence[str], tokens: Sequence[str], token_id: TokenId) -> None:
        self._ids = set(map(token_id, texts))
        # Each marker that is not one token, with the tokens that are a part of it.
        self.spelled = {
            text: {one: t for t in tokens if t in text and (one := token_id(t)) is not None}
            for text in texts
            if token_id(text) is None
        }

    def are_in(self, ids: Sequence[int], spell: Spell) -> bool:
        if not self._ids.isdisjoint(ids):
            return True
        text = None
        for marker, parts in self.spelled.items():
            if parts and not all(map(ids.__contains__, parts)):
                continue
            text = text or spell(ids)
            if marker in text and (not parts or _has_its_parts(marker, parts, ids, spell)):
                return True
        return False


def _has_its_parts(marker: str, parts: dict[int, str], ids: Sequence[int], spell: Spell) -> bool:
    for text in parts.values():
        marker = marker.replace(text, NO_TEXT)
    runs = groupby(ids, key=parts.__contains__)
    return marker in "".join([NO_TEXT * len([*run]) if own else spell([*run]) for own, run in runs])


class TurnStarts:
    def __init__(self, texts: Sequence[str], token_id: TokenId) -> None:
        self._texts, self._ids = texts, set(map(token_id, texts))

    def are_in(self, ids: Sequence[int], spell: Spell) -> bool:
        if None in self._ids:
            return any(map(spell(ids).__contains__, self._texts))
        return not self._ids.isdisjoint(ids)

    def after_last(self, ids: Sequence[int], spell: Spell) -> int:
        """The place after the last turn start, or 0 where there is none."""
        if None in self._ids:  # one of them is plain text, in several tokens
            return self._after_last_text(ids, spell, _FIRST_WINDOW)
        place = len(ids)
        while place and ids[place - 1] not in self._ids:
            place -= 1
        return place

    def _after_last_text(self, ids: Sequence[int], spell: Spell, window: int) -> int:
        """It is mostly near the end, so a long prompt is seldom spelled whole."""
        text = spell(ids[-window:])
        ends = [text.rfind(start) + len(start) for start in self._texts if start in text]
        if not ends:
            return self._after_last_text(ids, spell, 4 * window) if window < len(ids) else 0
        after = len(text) - max(ends)

        def is_past_it(place: int) -> bool:
            return len(spell(ids[place:])) <= after

        return bisect_left(range(len(ids)), True, lo=max(len(ids) - window, 0), key=is_past_it)
