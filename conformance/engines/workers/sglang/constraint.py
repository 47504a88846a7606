"""A request's grammar, used through the functions that SGLang's sampler and scheduler call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from sglang.srt.constrained.reasoner_grammar_backend import ReasonerGrammarObject
from sglang.srt.managers.scheduler_components.batch_result_processor import (
    SchedulerBatchResultProcessor,
)
from sglang.srt.sampling.grammar_mask import build_grammar_mask, build_verify_grammar_mask
from sglang.srt.sampling.host_verify_tree import HostVerifyTree

from ..vocabulary import Mask


class Constraint:
    def __init__(self, req: Any, vocab_size: int) -> None:
        self._req = req
        self._grammar = req.grammar
        self._wrapped = isinstance(req.grammar, ReasonerGrammarObject)
        self._vocab_size = vocab_size

    @property
    def ended(self) -> bool:
        return self._grammar is not None and bool(self._grammar.is_terminated())

    def masks(self, drafts: Sequence[int]) -> list[Mask]:
        """The mask for the next token, and for the token after each draft; or none at all."""
        if self._grammar is None:
            return []
        options = {"vocab_size": self._vocab_size, "device": "cpu"}
        with self.calls_of("fill_vocab_mask") as filled:
            if drafts:
                # The tree's root stands for the token before the drafts, and is never read.
                tree = HostVerifyTree.from_block(torch.tensor([[0, *drafts]]))
                built = build_verify_grammar_mask(grammars=[self._grammar], tree=tree, **options)
            else:
                built = build_grammar_mask([self._grammar], **options)
        return [
            Mask(bits.tobytes(), filled=row in filled or not self._wrapped)
            for row, bits in enumerate(built.vocab_mask.numpy())
        ]

    def accept(self, tokens: Sequence[int]) -> tuple[bool, bool]:
        """Whether the tokens were accepted, and whether the grammar itself consumed any."""
        if self._grammar is None:
            return True, False
        with self.calls_of("accept_token") as fed, self.calls_of("try_accept_tokens") as replayed:
            _, refused = SchedulerBatchResultProcessor._accept_grammar_tokens(
                None, self._req, list(tokens)
            )
        return not refused, bool(fed or replayed)

    @contextmanager
    def calls_of(self, name: str) -> Iterator[list[Any]]:
        """The last argument of each call that gets past the reasoning wrapper, and succeeds."""
        inner = self._grammar.grammar if self._wrapped else self._grammar
        seen: list[Any] = []
        if inner is None:  # strict thinking wraps nothing where there is no schema
            yield seen
            return
        method = getattr(inner, name)

        def watched(*arguments: Any) -> Any:
            result = method(*arguments)
            if result is not False:
                seen.append(arguments[-1])
            return result

        setattr(inner, name, watched)
        try:
            yield seen
        finally:
            delattr(inner, name)
