"""The scripted model. It writes its script where the masks let it, and notes what they did.

Nothing here knows an engine.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ....exchange import Ids, Sampled
from ..mailbox import Notes, Order


@dataclass(frozen=True)
class Mask:
    """A bit for each token, the lowest first."""

    bits: bytes | memoryview
    filled: bool = True  # by a grammar; an engine also hands out masks that only stand in for one

    def __contains__(self, token: int) -> bool:
        return bool(self.bits[token // 8] >> token % 8 & 1)

    def __iter__(self) -> Iterator[int]:
        for place, byte in enumerate(self.bits):
            if byte:
                yield from (place * 8 + bit for bit in range(8) if byte >> bit & 1)


@dataclass(frozen=True)
class Vocabulary:
    """What the model needs to end a request without its script."""

    stop_ids: Ids
    closing_ids: Ids  # tokens that bring the end of a document nearer, the best first
    is_blank: Callable[[int], bool]
    after_stop: Ids = ()  # what it repeats when its stop token is ignored; by default, that token

    def way_out(self, written: Sequence[int], mask: Mask | None) -> int:
        wishes = (*self.stop_ids, *self.closing_ids)
        if self.after_stop and (stops := [n for n, t in enumerate(written) if t in self.stop_ids]):
            wishes = (
                self.after_stop[(len(written) - stops[0] - 1) % len(self.after_stop)],
                *wishes,
            )
        if mask is None:
            return wishes[0]
        for token in wishes:
            if token in mask:
                return token
        visible = (token for token in mask if not self.is_blank(token))
        return next(visible, next(iter(mask), self.stop_ids[0]))


class SteeredError(Exception):
    """A grammar leads the model away from its script, and that is no refusal."""


# Given the tokens written, how many of them the grammar has yet to see, the refused token and the
# mask: the token to write first, if that clears the way. It may raise SteeredError.
Detour = Callable[[Sequence[int], int, int, Mask], "int | None"]
# Given the tokens written: the token that the engine forces next, if any.
Budget = Callable[[Sequence[int]], "int | None"]


class Writer:
    def __init__(
        self,
        order: Order,
        vocabulary: Vocabulary,
        detour: Detour | None = None,
        budget: Budget | None = None,
    ) -> None:
        self._order = order
        self._script = order.script.ids
        self._vocabulary = vocabulary
        self._detour = detour
        self._budget = budget
        self._steps = 0
        self._written: list[int] = []
        self._places: list[int | None] = []  # for each token written, its place in the script
        self._records: list[Sampled] = []
        self._tried_at: list[int] = []  # for each record, how many tokens had been written
        self._allowed: tuple[bool, ...] = ()
        self._gave_up = False
        self._steered_at: int | None = None

    def propose(self) -> Ids:
        if self._gave_up:
            return ()
        return self._order.script.drafting.propose(self._script, len(self._records))

    def step(self, drafts: Sequence[int], masks: Sequence[Mask]) -> list[int]:
        """Keep the drafts that the model would have written, and add one token."""
        start = len(self._written)
        if not self._steps:
            self._allowed = tuple(not masks or probe in masks[0] for probe in self._order.probes)
        for slot, draft in enumerate([*drafts, None]):
            token, place = self._choose(slot, draft, masks[slot] if masks else None)
            self._written.append(token)
            self._places.append(place)
            if token != draft:
                break
        self._steps += 1
        return self._written[start:]

    def note_advance(self, start: int, end: int, accepted: bool) -> None:
        """The engine kept these written tokens, and gave them to the grammar."""
        records = self._records
        places = [p for p in self._places[start:end] if p is not None and p < len(records)]
        if accepted:
            for place in places:
                records[place] = replace(records[place], advanced=True)
        elif places:
            # The grammar does not say where it failed. A token that no mask vetted is likeliest.
            place = next((place for place in places if not records[place].masked), places[0])
            records[place:] = [replace(records[place], refused=True)]
            self._gave_up = True

    def notes(self, prompt: Sequence[int], kept: int) -> Notes:
        """An engine that works ahead has the model write more than the `kept` tokens."""
        tried = zip(self._records, self._tried_at, strict=False)
        return Notes(
            prompt_ids=tuple(prompt),
            tokens=tuple(record for record, at in tried if at < kept),
            allowed=self._allowed,
            written=tuple(self._written[:kept]),
            steered=self._steered_at is not None and self._steered_at < kept,
        )

    def _choose(self, slot: int, draft: int | None, mask: Mask | None) -> tuple[int, int | None]:
        forced = self._budget(self._written) if self._budget else None
        if forced is not None and forced != self._wanted():
            while len(self._records) < (self._order.resume_at or 0) and not self._gave_up:
                self._record(None, masked=False)  # passed over, but the records must line up
            return forced, None
        while (token := self._wanted()) is not None:
            place, drafted = len(self._records), slot if token == draft else None
            if mask is None or token in mask or token == forced:
                self._record(drafted, masked=mask is not None and mask.filled)
                return token, place
            try:
                first = self._detour(self._written, slot, token, mask) if self._detour else None
            except SteeredError:
                self._gave_up, self._steered_at = True, len(self._written)
                break
            if first is not None:
                return first, None
            self._record(drafted, masked=True, refused=True)
            text = "".join(self._order.script.output_texts[place : place + 1])
            self._gave_up = not text.isspace()
        return self._vocabulary.way_out(self._written, mask), None

    def _wanted(self) -> int | None:
        place = len(self._records)
        return None if self._gave_up or place >= len(self._script) else self._script[place]

    def _record(self, slot: int | None, *, masked: bool, refused: bool = False) -> None:
        self._records.append(Sampled(self._steps, slot, masked, advanced=False, refused=refused))
        self._tried_at.append(len(self._written))
