"""What the scripted model knows of its tokens."""

from __future__ import annotations

from typing import Any

from ....exchange import Ids


class Vocabulary:
    def __init__(self, tokenizer: Any, stop_ids: Ids) -> None:
        self._tokenizer = tokenizer
        self.stop_ids = stop_ids
        self.json_closers = tuple(token for text in '"}]' for token in self._spell(text))

    def is_blank(self, token: int) -> bool:
        return not self._tokenizer.decode([token]).strip()

    def trimmed(self, token: int) -> int:
        """The token for the same text without the whitespace around it, if there is one."""
        text = self._tokenizer.decode([token])
        ids = self._spell(text.strip())
        return ids[0] if len(ids) == 1 and text != text.strip() else token

    def _spell(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))
