"""SGLang's grammar objects, used through the functions that its sampler and scheduler call."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import torch
from sglang.srt.constrained.base_grammar_backend import InvalidGrammarObject
from sglang.srt.managers.scheduler_components.batch_result_processor import (
    SchedulerBatchResultProcessor,
)
from sglang.srt.sampling.grammar_mask import build_grammar_mask, build_verify_grammar_mask
from sglang.srt.sampling.host_verify_tree import HostVerifyTree

from ....exchange import Grammar
from ..adapter import ModelFolder
from .launch import Launch
from .scheduler import ModellessScheduler


@lru_cache(maxsize=1)  # the backends take turns on one vocabulary
def _server_without_parser(model: ModelFolder) -> tuple[Launch, ModellessScheduler]:
    launch = Launch(model)
    with launch.active():
        return launch, ModellessScheduler(launch.server_args)


class SglangBackend:
    def __init__(self, name: str, model: ModelFolder) -> None:
        launch, scheduler = _server_without_parser(model)
        with launch.active():
            self._backend = scheduler.grammar_manager_for(name).grammar_backend
        self._vocab_size = scheduler.model_config.vocab_size

    def compile(self, grammar: Grammar) -> SglangMatcher:
        if self._backend is None:
            raise NotImplementedError("SGLang has turned this backend off for this tokenizer")
        if grammar.trigger is None:
            compiled = self._backend.dispatch_json(json.dumps(grammar.schema))
        else:
            call = {"begin": grammar.begin, "schema": grammar.schema, "end": grammar.end}
            tag = {"type": "structural_tag", "structures": [call], "triggers": [grammar.trigger]}
            compiled = self._backend.dispatch_structural_tag(json.dumps(tag))
        if isinstance(compiled, InvalidGrammarObject):
            raise ValueError(compiled.error_message)
        return SglangMatcher(compiled, self._vocab_size)


class SglangMatcher:
    """One request's grammar, with or without the reasoning wrapper."""

    def __init__(self, grammar: Any, vocab_size: int) -> None:
        self._cached = grammar.copy()
        self._grammar = grammar
        self._vocab_size = vocab_size

    @property
    def stopped(self) -> bool:
        return bool(self._grammar.is_terminated())

    @property
    def count(self) -> int | None:
        accepted = getattr(self._grammar, "accepted_tokens", None)
        return None if accepted is None else len(accepted)

    def accept(self, token_ids: Sequence[int]) -> bool:
        req = SimpleNamespace(rid="", grammar=self._grammar, request_finish=lambda reason: None)
        _, refused = SchedulerBatchResultProcessor._accept_grammar_tokens(None, req, token_ids)
        return not refused

    def validate(self, token_ids: Sequence[int]) -> list[int]:
        """SGLang has no such call. It feeds drafts to the grammar while it builds their masks."""
        with self.consumed() as consumed:
            self.masks(token_ids)
        return consumed

    def rollback(self, count: int) -> None:
        self._grammar.rollback(count)

    def reset(self) -> None:
        """SGLang never resets a grammar. The next request gets a copy of the cached one."""
        self._grammar = self._cached.copy()

    def mask(self) -> bytes:
        return self.masks(())[0]

    def masks(self, drafts: Sequence[int]) -> list[bytes]:
        """The mask for the next token, and for the token after each draft."""
        options = {"vocab_size": self._vocab_size, "device": "cpu"}
        if drafts:
            # The tree's root stands for the token before the drafts, and is never read.
            tree = HostVerifyTree.from_block(torch.tensor([[0, *drafts]]))
            built = build_verify_grammar_mask(grammars=[self._grammar], tree=tree, **options)
        else:
            built = build_grammar_mask([self._grammar], **options)
        return [row.numpy().tobytes() for row in built.vocab_mask]

    @contextmanager
    def consumed(self) -> Iterator[list[int]]:
        """Watch which tokens get past the reasoning wrapper, to the schema's own grammar."""
        inner = getattr(self._grammar, "grammar", self._grammar)
        accept_token = inner.accept_token
        seen: list[int] = []

        def watched(token_id: int) -> None:
            accept_token(token_id)
            seen.append(token_id)

        inner.accept_token = watched
        try:
            yield seen
        finally:
            del inner.accept_token
