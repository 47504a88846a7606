"""Removing what a model writes around its answer: a wrapper such as <answer>, and a trailer."""

from __future__ import annotations

from collections.abc import Sequence

from .base import NO_TEXT, Splitter, hold_back
from .markers import MarkerParser

_END = NO_TEXT  # stands for the end of the output


class Framed(MarkerParser):
    """The wrapper and trailer may be missing, since a grammar for the answer forbids them."""

    wrapper = ("", "")
    trailer = ""

    def _response_splitter(self) -> Splitter:
        begin, end = self.wrapper
        endings = {text + _END: "" for text in (end + self.trailer, end, self.trailer, "")}
        before_a_call = {end + self.tool_call: self.tool_call} if self.tool_call and end else {}
        return Unframer(super()._response_splitter(), begin, before_a_call | endings)

    @property
    def _frame_markers(self) -> Sequence[str]:
        return [marker.strip() for marker in (*self.wrapper, self.trailer) if marker.strip()]


class Unframer:
    """Drops `begin` where the content starts with it, and makes each replacement in the rest."""

    def __init__(self, splitter: Splitter, begin: str, replacements: dict[str, str]) -> None:
        self._splitter, self._begin = splitter, begin
        self._replacements = sorted(replacements.items(), key=lambda pair: -len(pair[0]))
        self._markers = list(replacements)
        self._held = ""

    @property
    def is_answering(self) -> bool:
        return self._splitter.is_answering

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        reasoning, content = self._splitter.feed(text, last=last)
        if not (content or last):
            return reasoning, ""
        content, self._held = self._held + content, ""
        if self._begin:
            start = content.lstrip()
            if start.startswith(self._begin):
                content = start.removeprefix(self._begin)
            elif self._begin.startswith(start) and not last:
                self._held = content
                return reasoning, ""
            self._begin = ""
        if last:
            content += _END
        for marker, replacement in self._replacements:
            content = content.replace(marker, replacement)
        if not last:
            content, self._held = hold_back(content, self._markers)
        return reasoning, content
