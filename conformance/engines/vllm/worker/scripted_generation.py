"""One request in the engine core, and the scripted model that answers it."""

from __future__ import annotations

import itertools
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from vllm.sampling_params import RequestOutputKind

from ....core.errors import DriverError
from ...worker import harmony
from ...worker.script_store import ScriptStore
from ...worker.scripted_model import ScriptedModel
from ...worker.vocabulary import Mask, Vocabulary
from . import budgets, harmony_models
from .sharing import load_tokenizer


@contextmanager
def _as_our_own_failure() -> Iterator[None]:
    """The scripted model calls parts of vLLM with fake arguments. An error there is ours."""
    try:
        yield
    except Exception as error:
        raise DriverError("the scripted model failed") from error


class GenerationContext:
    """What the scripted generations of one engine core share."""

    def __init__(self, config: Any) -> None:
        self.config = config
        self.script_store = ScriptStore(config.additional_config["script_store"])
        self.one_token_a_step: bool = config.additional_config["one_token_a_step"]
        self.is_harmony = config.model_config.hf_config.model_type == harmony.MODEL_TYPE
        self.vocabulary = Vocabulary.of(
            load_tokenizer(config.model_config.tokenizer),
            tuple(config.additional_config["stop_ids"]),
            harmony_models.AFTER_STOP if self.is_harmony else (),
        )


class ScriptedGeneration:
    @_as_our_own_failure()
    def __init__(self, request: Any, context: GenerationContext) -> None:
        self.request = request
        self._script_store = context.script_store
        scripted_request = context.script_store.read_request(request.sampling_params.temperature)
        self._client_reads_trace = scripted_request is not None
        scripted_request = scripted_request or context.script_store.default_for(
            request.prompt_token_ids
        )
        constraint = request.structured_output_request
        steers = constraint and context.is_harmony
        self._scripted_model = ScriptedModel(
            scripted_request,
            context.vocabulary,
            detour=partial(harmony_models.detour, constraint) if steers else None,
            budget=budgets.for_request(request, context.config),
        )
        self._chunk_ends = set(itertools.accumulate(scripted_request.script.chunking))
        # A reply that is not streamed is sent as one output, which saves the front end time.
        params = request.sampling_params
        self._is_single_output = (
            params.output_kind == RequestOutputKind.FINAL_ONLY and not params.stop
        )
        # With no drafts, a chunk stands for outputs that a busy server merges. It looks for stop
        # strings before it merges them, so no token that follows one is in the same delta.
        stops = params.stop if context.one_token_a_step else None
        self._stop_ends = _ends_of(stops or (), scripted_request.script.output_texts)
        self._held: Any = None
        self._filled: set[int] = set()  # the rows of this step's mask that the grammar filled
        self._has_written_trace = False
        self.drafts: Sequence[int] = ()
        self.is_committing = False  # the scheduler is taking a step's tokens into the output
        if constraint:
            self._hook_grammar(constraint.grammar)

    @_as_our_own_failure()
    def step(self, slots: int, rows: dict[int, memoryview]) -> list[int]:
        """`rows` are this request's rows of the batch's mask, by their number."""
        masks = [Mask(bits, number in self._filled) for number, bits in rows.items()]
        self._filled.clear()
        tokens = self._scripted_model.step(self.drafts[:slots], masks)
        self.drafts = self._scripted_model.propose()
        return tokens

    def release(self, output: Any) -> Any:
        """The output to send to the front end, or None while a chunk is still incomplete."""
        # The front end may cut a request short at any time, and will at a stop string.
        is_first = not (self._has_written_trace or self._is_single_output)
        if output.finished or is_first or self.request.sampling_params.stop:
            self._write_trace()
        if self._held is not None:
            self._held.new_token_ids += output.new_token_ids
            self._held.finish_reason = output.finish_reason
            self._held.stop_reason = output.stop_reason
            output, self._held = self._held, None
        kept = self.request.num_output_tokens
        inside_chunk = kept < max(self._chunk_ends, default=0) and kept not in self._chunk_ends
        is_last = output.finished or kept in self._stop_ends
        if (inside_chunk or self._is_single_output) and not is_last:
            self._held = output
            return None
        return output

    def _write_trace(self) -> None:
        self._has_written_trace = True
        if self._client_reads_trace:
            request = self.request
            trace = self._scripted_model.trace(request.prompt_token_ids, request.num_output_tokens)
            self._script_store.write_trace(request.sampling_params.temperature, trace)

    def _hook_grammar(self, grammar: Any) -> None:
        fill, accept = grammar.fill_bitmask, grammar.accept_tokens

        def fill_bitmask(bitmask: Any, row: int) -> None:
            self._filled.add(row)
            fill(bitmask, row)

        def accept_tokens(request_id: str, tokens: list[int]) -> bool:
            accepted: bool = accept(request_id, tokens)
            if self.is_committing:  # any other call tries drafts, and is rolled back
                kept = self.request.num_output_tokens
                self._scripted_model.record_advance(kept - len(tokens), kept, accepted)
            return accepted

        grammar.fill_bitmask, grammar.accept_tokens = fill_bitmask, accept_tokens


def _ends_of(strings: Sequence[str], token_texts: Sequence[str]) -> set[int]:
    """After how many tokens each occurrence of these strings is complete."""
    text, offsets = "".join(token_texts), list(itertools.accumulate(map(len, token_texts)))
    found = (match for string in strings for match in re.finditer(re.escape(string), text))
    return {bisect_left(offsets, match.end()) + 1 for match in found}


# By request id, shared by the scheduler and the executor. A process has one engine core at most.
GENERATIONS: dict[str, ScriptedGeneration] = {}
