"""One request in the scheduler, and the scripted model that answers it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any

from ...worker.script_store import ScriptStore
from ...worker.scripted_model import ScriptedModel
from ...worker.vocabulary import Mask, Vocabulary
from .constraint import Constraint
from .parts import ModellessScheduler


class ScriptedGeneration:
    def __init__(
        self,
        tokenized: Any,
        sglang: ModellessScheduler,
        script_store: ScriptStore,
        vocabulary: Vocabulary,
        drafts: int,
    ) -> None:
        self._script_store, self._drafts = script_store, drafts
        self._temperature = tokenized.sampling_params.temperature
        self._prompt_ids = tuple(tokenized.input_ids)  # the `Req` drops its own when it is refused
        scripted_request = script_store.read_request(self._temperature)
        self.client_reads_trace = (
            scripted_request is not None
        )  # whether a client will read the trace
        scripted_request = scripted_request or script_store.default_for(self._prompt_ids)
        budgeted = "thinking_budget" in (tokenized.sampling_params.custom_params or {})
        self._scripted_model = ScriptedModel(
            scripted_request, vocabulary, budget=_forced if budgeted else None
        )
        self._chunk_ends = set(accumulate(scripted_request.script.chunking))
        self._written = 0
        self.waiting = False  # whether the stream has yet to consume the last output
        self.write_trace()  # a route may fail before the model has finished
        self.req = sglang.make_req(tokenized)
        self._constraint = Constraint(self.req, sglang.model_config.vocab_size)

    @property
    def inside_chunk(self) -> bool:
        last = max(self._chunk_ends, default=0)
        return self._written < last and self._written not in self._chunk_ends

    def step(self) -> list[int]:
        """Run one decode step, and return the tokens that the grammar accepted."""
        # The first token comes from the prefill, which has no drafts.
        drafts = self._scripted_model.propose()[: self._drafts] if self._written else ()
        kept = []
        for token in self._scripted_model.step(drafts, self._constraint.masks(drafts)):
            accepted, advanced = self._constraint.accept([token])
            if advanced or not accepted:
                self._scripted_model.record_advance(self._written, self._written + 1, accepted)
            self._written += 1
            if not accepted:
                break
            kept.append(token)
            if self._constraint.ended:
                break
        return kept

    def write_trace(self) -> None:
        if self.client_reads_trace:
            trace = self._scripted_model.trace(self._prompt_ids, self._written)
            self._script_store.write_trace(self._temperature, trace)


def _forced(written: Sequence[int], mask: Mask | None) -> int | None:
    """The token that SGLang forces once the budget is spent, by a mask that allows only one."""
    choices = list(islice(mask, 2)) if mask and not mask.filled else []
    return choices[0] if len(choices) == 1 else None
