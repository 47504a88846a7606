"""Loading each tokenizer once.

vLLM loads and copies a tokenizer seven times for each server, so that threads do not share it, and
each copy of a large one takes seconds and hundreds of megabytes. Here there is one request at a time.
"""

from __future__ import annotations

import copy
from functools import cache
from typing import Any

from transformers import AutoTokenizer

_load = AutoTokenizer.from_pretrained
_latest: dict[str, Any] = {}


def share_tokenizers() -> None:
    AutoTokenizer.from_pretrained = load_tokenizer


def load_tokenizer(folder: Any, **_: Any) -> Any:
    if str(folder) not in _latest:
        _latest.clear()
        tokenizer = _latest[str(folder)] = _load(folder, truncation_side="left")
        tokenizer.get_vocab = cache(tokenizer.get_vocab)
        tokenizer.__deepcopy__ = lambda _: tokenizer
    return copy.copy(_latest[str(folder)])
