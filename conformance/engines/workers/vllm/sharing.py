"""Reading each vocabulary once.

For each server vLLM loads or copies the tokenizer seven times, so that no two threads share it, and
xgrammar indexes it again. Each time takes seconds, and here there is one request at a time. So the
libraries are made to remember; vLLM itself is left as it is.
"""

from __future__ import annotations

import copy
from functools import cache, lru_cache
from typing import Any

from transformers import AutoTokenizer
from xgrammar import TokenizerInfo

_load = AutoTokenizer.from_pretrained
_index_tokenizer = TokenizerInfo.from_huggingface
_index_vocabulary = lru_cache(1)(TokenizerInfo.from_vocab_and_metadata)


def share_vocabularies() -> None:
    AutoTokenizer.from_pretrained = load_tokenizer
    TokenizerInfo.from_huggingface = lambda tokenizer, **options: _indexed(
        str(tokenizer.name_or_path), **options
    )
    TokenizerInfo.from_vocab_and_metadata = lambda vocabulary, metadata: _index_vocabulary(
        tuple(vocabulary), metadata
    )


def load_tokenizer(folder: Any, **_: Any) -> Any:
    return copy.copy(_loaded(str(folder)))


@lru_cache(1)
def _loaded(folder: str) -> Any:
    tokenizer = _load(folder)
    tokenizer.get_vocab = cache(tokenizer.get_vocab)
    tokenizer.__deepcopy__ = lambda _: tokenizer
    return tokenizer


@lru_cache(1)
def _indexed(folder: str, **options: Any) -> Any:
    return _index_tokenizer(_loaded(folder), **options)
