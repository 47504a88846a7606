"""The parser for a model that does not reason."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .base import TextParser


class DefaultParser(TextParser):
    """No delimiters: reasoning has always ended, and all text is content."""

    families = ("smollm2",)

    def __init__(self, tokenizer: Any, *, chat_template_kwargs: Mapping[str, Any]) -> None:
        super().__init__(tokenizer)

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        return True

    def extract_content_ids(self, input_ids: Sequence[int]) -> list[int]:
        return list(input_ids)

    def new_splitter(self) -> _AllContent:
        return _AllContent()


class _AllContent:
    @property
    def is_answering(self) -> bool:
        return True

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        return "", text
