"""The scripted model. It writes its script where the masks let it, and notes what they did."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate, chain, filterfalse, islice
from typing import TYPE_CHECKING

from ....exchange import Ids, Sampled
from ..mailbox import Order
from .mask import Mask
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from .constraint import Constraint


class Writer:
    def __init__(
        self, order: Order, constraint: Constraint, vocabulary: Vocabulary, drafts: int
    ) -> None:
        self._order = order
        self._script = order.script.ids
        self._constraint = constraint
        self._drafts = drafts
        self._vocabulary = vocabulary
        self._chunk_ends = [] if drafts else list(accumulate(order.script.chunking))
        self._steps = 0
        self._gave_up = False
        self.records: list[Sampled] = []
        self.probed: tuple[bool, ...] = ()
        self.inside_chunk = False

    def step(self) -> list[int]:
        """Keep the drafts that the model would have written, and add one token."""
        start, drafts = len(self.records), self._propose()
        masks = self._constraint.masks(drafts)
        if not self._steps:
            self.probed = tuple(map(masks[0].allows, self._order.probes))
        tokens = []
        for slot, (mask, draft) in enumerate(zip(masks, [*drafts, None], strict=True)):
            token, scripted = self._choose(mask)
            accepted, advanced = self._constraint.accept([token])
            if scripted:
                place = slot if token == draft else None
                record = Sampled(self._steps, place, mask.from_grammar, advanced)
                self.records.append(record if accepted else replace(record, refused=True))
            if accepted:
                tokens.append(token)
            if token != draft or not accepted or self._constraint.ended:
                break
        self._steps += 1
        chunk_end = next((end for end in self._chunk_ends if end > start), 0)
        self.inside_chunk = self._on_script and len(self.records) < chunk_end
        return tokens

    @property
    def _on_script(self) -> bool:
        return not self._gave_up and len(self.records) < len(self._script)

    def _propose(self) -> Ids:
        # The first token comes from the prefill, which has no drafts.
        if not self._steps or not self._on_script:
            return ()
        return self._order.script.drafting.propose(self._script, len(self.records))[: self._drafts]

    def _choose(self, mask: Mask) -> tuple[int, bool]:
        """The next token, and whether it is the script's."""
        while self._on_script:
            place = len(self.records)
            if mask.allows(self._script[place]):
                return self._script[place], True
            if (forced := self._forced(mask)) is not None:
                return forced, False
            # A call's grammar may want `:"f"` where the template has `: "f"`. A model obliges.
            if mask.allows(trimmed := self._vocabulary.trimmed(self._script[place])):
                return trimmed, True
            self.records.append(Sampled(self._steps, None, True, advanced=False, refused=True))
            text = "".join(self._order.script.output_texts[place : place + 1])
            self._gave_up = not text.isspace()
        return self._way_out(mask), False

    def _forced(self, mask: Mask) -> int | None:
        """The one token that a spent budget allows. The rest of the reasoning is passed over."""
        resume_at = self._order.resume_at
        if resume_at is None or len(self.records) > resume_at:
            return None
        choices = list(islice(mask.allowed(), 2))
        if len(choices) != 1 or (mask.from_grammar and len(self.records) == resume_at):
            return None
        passed_over = Sampled(self._steps, None, masked=False, advanced=False)
        self.records += [passed_over] * (resume_at - len(self.records))
        return choices[0]

    def _way_out(self, mask: Mask) -> int:
        """A stop token, or else one that takes the grammar towards its end."""
        known = self._vocabulary
        endings = filter(mask.allows, known.stop_ids + known.json_closers)
        solid = filterfalse(known.is_blank, mask.allowed())
        return next(chain(endings, solid, mask.allowed(), known.stop_ids))
