"""Openers in unusual places: after one in the prompt, or after the first words of a reply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .base import Splitter, hold_back


class WithoutRepeatedOpener:
    """Drops an opener at the start of the output, and passes all other text to the splitter."""

    def __init__(self, splitter: Splitter, openers: Iterable[str]) -> None:
        self._splitter = splitter
        self._openers = sorted(map(str.lstrip, openers), key=len, reverse=True)
        self._held = ""

    @property
    def is_answering(self) -> bool:
        return self._splitter.is_answering

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        if self._openers:
            text = self._without_opener(self._held + text, last)
        return self._splitter.feed(text, last=last)

    def _without_opener(self, text: str, last: bool) -> str:
        start = text.lstrip()
        whitespace = text.removesuffix(start)
        if not last and any(one.startswith(start) and one != start for one in self._openers):
            self._held = start
            return whitespace
        opener = next(filter(start.startswith, self._openers), "")
        self._openers = []
        return whitespace + start.removeprefix(opener)


class WithLateOpener:
    """Sends the words before the first opener or call as content, and the rest to the splitter.

    The splitter is still undecided when it gets that marker, so an opener starts reasoning.
    """

    def __init__(
        self, splitter: Splitter, openers: Sequence[str], closers: Sequence[str], call: str
    ) -> None:
        self._splitter, self._closers = splitter, closers
        self._markers = [*openers, call]
        self._is_waiting, self._has_words = True, False
        self._held = ""

    @property
    def is_answering(self) -> bool:
        return self._splitter.is_answering

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        if not self._is_waiting:
            return self._splitter.feed(text, last=last)
        text, markers = self._held + text, self._markers
        if not self._has_words:  # a closer at the very start means that there is no reasoning
            text, markers = text.lstrip(), [*markers, *self._closers]
        places = [text.index(marker) for marker in self._markers if marker in text]
        if not self._has_words and text.startswith(tuple(self._closers)):
            places = [0]
        if places:
            self._is_waiting, start = False, min(places)
            reasoning, content = self._splitter.feed(text[start:], last=last)
            return reasoning, text[:start] + content
        words, self._held = (text, "") if last else hold_back(text, markers)
        self._has_words = self._has_words or bool(words)
        return "", words
