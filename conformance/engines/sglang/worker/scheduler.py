"""The batching loop, with a scripted model for each request."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...worker.script_store import ScriptStore
from ...worker.vocabulary import Vocabulary
from .launch import LoadedModel
from .parts import Detokenizer, ModellessScheduler
from .scripted_generation import ScriptedGeneration
from .versions import installed


class ScriptedScheduler:
    def __init__(
        self,
        server_args: Any,
        model: LoadedModel,
        script_store: ScriptStore,
        drafts: int,
        exact_steps: bool,
    ) -> None:
        self._vocabulary = Vocabulary.of(model.tokenizer, model.folder.stop_ids)
        self._script_store = script_store
        self._drafts, self._exact_steps = drafts, exact_steps
        self._sglang = ModellessScheduler(server_args, model)
        self._detokenizer = Detokenizer(server_args, model.tokenizer)
        self._generations: dict[str, ScriptedGeneration] = {}

    @property
    def busy(self) -> bool:
        return not all(generation.waiting for generation in self._generations.values())

    def admit(self, tokenized: Any) -> None:
        generation = ScriptedGeneration(
            tokenized, self._sglang, self._script_store, self._vocabulary, self._drafts
        )
        self._generations[generation.req.rid] = generation

    def abort(self, message: Any) -> None:
        for generation in self._generations.values():
            if installed.abort_if_named(generation.req, message):
                generation.waiting = generation.client_reads_trace = False  # its client has gone

    def resume(self, rid: str) -> None:
        if rid in self._generations:
            self._generations[rid].waiting = False

    def step(self) -> list[Any]:
        """Advance each request by one chunk, and return the detokenizer's outputs."""
        generations = [
            generation for generation in self._generations.values() if not generation.waiting
        ]
        outputs: list[Any] = []
        for generation in generations:
            outputs += self._write_chunk(generation)
            if generation.req.finished():
                self._generations.pop(generation.req.rid).write_trace()
        outputs += self._detokenizer.outputs([generation.req for generation in generations])
        sent = {rid for output in outputs for rid in output.rids}
        for generation in generations:
            generation.waiting = generation.req.stream and generation.req.rid in sent
        return outputs

    def _write_chunk(self, generation: ScriptedGeneration) -> Iterator[Any]:
        """Yields the outputs of the chunk's decode steps, except that of the last."""
        req, in_step = generation.req, 0
        if req.to_finish:  # refused or aborted
            req.update_finish_state()
        while not req.finished():
            self._sglang.commit(req, generation.step())
            if req.finished() or not generation.inside_chunk:
                return
            in_step += 1
            is_prefill = len(req.output_ids) == 1
            if self._exact_steps and (is_prefill or in_step > self._drafts):
                in_step = 0
                yield from self._detokenizer.outputs([req])
