"""The base class of the reference parsers: text extraction, which is the same for every format."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Protocol
from weakref import WeakKeyDictionary

# A lone surrogate. It never occurs in decoded text, so it is safe as a placeholder.
NO_TEXT = "\ud800"
PART_OF_A_CHARACTER = "\ufffd"
# Engines build a parser for every request, so these lookups are cached for each tokenizer.
_PIECES: WeakKeyDictionary[Any, dict[int, str]] = WeakKeyDictionary()
_IDS: WeakKeyDictionary[Any, dict[str, int | None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Delta:
    reasoning: str | None = None
    content: str | None = None


class Splitter(Protocol):
    """A state machine that sorts an output's text into reasoning and content."""

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        """The reasoning and content that are now certain. With `last`, nothing is held back."""

    @property
    def is_answering(self) -> bool:
        """Whether all that follows is content."""


class TextParser(ABC):
    """Streamed and whole outputs go through one state machine, so they cannot disagree."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._pieces = _PIECES.setdefault(tokenizer, {})
        self._token_ids = _IDS.setdefault(tokenizer, {})
        self._stream: Splitter | None = None

    @abstractmethod
    def new_splitter(self) -> Splitter:
        """A state machine that starts where the prompt left the model."""

    def extract_reasoning(
        self, model_output: str, request: object
    ) -> tuple[str | None, str | None]:
        reasoning, content = self._response_splitter().feed(model_output, last=True)
        return reasoning or None, content or None

    def extract_reasoning_streaming(
        self,
        previous_text: str,
        current_text: str,
        delta_text: str,
        previous_token_ids: Sequence[int],
        current_token_ids: Sequence[int],
        delta_token_ids: Sequence[int],
    ) -> Delta | None:
        return self._feed(delta_text, last=False)

    def finish(self) -> Delta | None:
        return self._feed("", last=True)

    @property
    def is_answering(self) -> bool:
        """Whether the stream has left reasoning for good, so that a tool parser can take over."""
        return self._stream is not None and self._stream.is_answering

    def extract_content_ids(self, input_ids: Sequence[int]) -> list[int]:
        """The shortest suffix of the ids that contains the content."""
        content = self.new_splitter().feed(self.decode(input_ids), last=True)[1].lstrip()

        def misses_content(start: int) -> bool:
            return not self.decode(input_ids[start:]).endswith(content)

        starts = range(1, len(input_ids) + 1)
        start = bisect_left(starts, True, key=misses_content)
        if content.startswith(PART_OF_A_CHARACTER):  # U+FFFD's last byte alone also decodes to it
            while self.decode(input_ids[:start]).endswith(PART_OF_A_CHARACTER):
                start -= 1
        return list(input_ids[start:])

    def decode(self, ids: Sequence[int]) -> str:
        # Some tokenizers would drop the space before punctuation.
        exact = {"skip_special_tokens": False, "clean_up_tokenization_spaces": False}
        return str(self.tokenizer.decode(ids, **exact))

    def decode_cached(self, ids: Sequence[int]) -> str:
        """`decode`, from a cache of single tokens unless a character spans several tokens."""
        try:
            text = "".join(itemgetter(*ids)(self._pieces)) if len(ids) else ""
        except KeyError:
            self._pieces.update({one: self.decode([one]) for one in set(ids) - self._pieces.keys()})
            return self.decode_cached(ids)
        return self.decode(ids) if len(ids) > 1 and PART_OF_A_CHARACTER in text else text

    def token_id(self, text: str) -> int | None:
        """The token that is exactly this text, if there is one."""
        if text not in self._token_ids:
            found = self.tokenizer.convert_tokens_to_ids(text)
            # For other text, a tokenizer answers with None or with its unknown token.
            is_exact = found is not None and self.decode_cached([found]) == text
            self._token_ids[text] = found if is_exact else None
        return self._token_ids[text]

    def _response_splitter(self) -> Splitter:
        """The splitter for the text that a client receives. A subclass may post-process it."""
        return self.new_splitter()

    def _feed(self, text: str, *, last: bool) -> Delta | None:
        self._stream = self._stream or self._response_splitter()
        reasoning, content = self._stream.feed(text, last=last)
        return Delta(reasoning or None, content or None) if reasoning or content else None


def hold_back(text: str, markers: Sequence[str]) -> tuple[str, str]:
    """Split off the longest suffix of the text that may be the start of a marker."""
    start = len(text)
    for marker in markers:
        place = text.find(marker[0], max(len(text) - len(marker) + 1, 0), start)
        while place >= 0 and not marker.startswith(text[place:]):
            place = text.find(marker[0], place + 1, start)
        start = start if place < 0 else place
    return text[:start], text[start:]
