"""The scripted model. It writes its script where the masks let it, and notes what they did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ....exchange import Sampled, Script

# Given the tokens written, how many of them the grammar has yet to see, the refused token and the
# mask: the token to write first, if that clears the way.
Detour = Callable[[Any, Sequence[int], int, int, bytes], "int | None"]


def allows(mask: bytes, token: int) -> bool:
    return bool(mask[token // 8] >> token % 8 & 1)


def allowed(mask: bytes, limit: int) -> list[int]:
    """The lowest tokens that the mask allows."""
    bits, found = int.from_bytes(mask, "little"), list[int]()
    while bits and len(found) < limit:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found


class Writer:
    def __init__(self, script: Script, filler: int, detour: Detour | None = None) -> None:
        """`filler` is a stop token, which the model writes once its script has run out."""
        self._script = script
        self._ids = script.ids
        self._drafting = script.drafting
        self._filler = filler
        self._detour = detour
        self._steps = 0
        self._constraint: Any = None
        self._written: list[int] = []
        self._places: list[int | None] = []  # for each token written, its place in the script
        self._filled: set[int] = set()  # the rows of this step's mask that the grammar filled
        self.records: list[Sampled] = []
        self.prompt: Sequence[int] | None = None
        self.first_mask: bytes | None = None
        self.gave_up = False
        # Set while the scheduler keeps a step's tokens: how long the output is by then.
        self.kept: Callable[[], int] | None = None

    def begin(self, prompt: Sequence[int], constraint: Any) -> None:
        self.prompt, self._constraint = prompt, constraint
        if constraint is not None:
            self._watch(constraint.grammar)

    def propose(self) -> list[int]:
        if self.gave_up:
            return []
        return list(self._drafting.propose(self._ids, len(self.records)))

    def step(self, drafts: Sequence[int], masks: Sequence[bytes]) -> list[int]:
        """Keep the drafts that the model would have written, and add one token."""
        start = len(self._written)
        if masks and not self._steps:
            self.first_mask = masks[0]
        for row, draft in enumerate([*drafts, None]):
            token, place = self._choose(row, draft, masks[row] if masks else None)
            self._written.append(token)
            self._places.append(place)
            if token != draft:
                break
        self._steps += 1
        self._filled.clear()
        return self._written[start:]

    def _choose(self, row: int, draft: int | None, mask: bytes | None) -> tuple[int, int | None]:
        while not self.gave_up and (place := len(self.records)) < len(self._ids):
            token = self._ids[place]
            record = Sampled(
                self._steps, row if token == draft else None, row in self._filled, False
            )
            if mask is None or allows(mask, token):
                self.records.append(record)
                return token, place
            if self._detour:
                first = self._detour(self._constraint, self._written, row, token, mask)
                if first is not None:
                    return first, None
            self.records.append(replace(record, masked=True, refused=True))
            self.gave_up = not "".join(self._script.output_texts[place : place + 1]).isspace()
        if mask is None or allows(mask, self._filler):
            return self._filler, None
        return next(iter(allowed(mask, 1)), self._filler), None

    def _watch(self, grammar: Any) -> None:
        fill, accept = grammar.fill_bitmask, grammar.accept_tokens

        def fill_bitmask(bitmask: Any, row: int) -> None:
            self._filled.add(row)
            fill(bitmask, row)

        def accept_tokens(request_id: str, tokens: list[int]) -> bool:
            accepted: bool = accept(request_id, tokens)
            if self.kept:  # any other call tries drafts, and is rolled back
                self._note_advance(self._places[self.kept() - len(tokens) : self.kept()], accepted)
            return accepted

        grammar.fill_bitmask, grammar.accept_tokens = fill_bitmask, accept_tokens

    def _note_advance(self, offered: list[int | None], accepted: bool) -> None:
        places = [place for place in offered if place is not None and place < len(self.records)]
        if accepted:
            for place in places:
                self.records[place] = replace(self.records[place], advanced=True)
        elif places:
            # The grammar does not say where it failed. A token that no mask vetted is likeliest.
            place = next((place for place in places if not self.records[place].masked), places[0])
            self.records[place:] = [replace(self.records[place], refused=True)]
            self.gave_up = True

    @property
    def constrained(self) -> bool:
        return self._constraint is not None

    @property
    def finished(self) -> bool:
        return self.gave_up or len(self.records) == len(self._ids)
