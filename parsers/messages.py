"""A parser for any format in which reasoning and the answer are messages of their own.

The opener and the closer are their headers, and the bridge leads from one message to the next.
A message with any other header is a tool call, and goes into the content with its header.
"""

from __future__ import annotations

from collections.abc import Sequence

from .base import Splitter, hold_back
from .markers import MarkerParser, State


class MessageParser(MarkerParser):
    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Sequence[int]
    ) -> bool:
        """One step may hold several messages, and any of them may be the answer."""
        recent = input_ids[-len(delta_ids) - self._format.lookback :]
        known, turns = len(recent) - len(delta_ids), self._format.turns
        while turns.are_in(recent, self.decode_cached):
            if self._state(recent) == "closed":
                return True
            if (start := turns.after_last(recent, self.decode_cached)) <= known:
                return False
            recent = recent[: start - 1]
        return self._has_ended(recent)

    def new_splitter(self) -> Splitter:
        end = next(filter(self.bridge.startswith, self.tokens), self.bridge)
        return MessageSplitter(self._start, self.opener + self.label, self.bridge, end, self.closer)

    @property
    def _first_markers(self) -> list[str]:
        return [self.opener, self.closer]


class MessageSplitter:
    """undecided -> open -> undecided -> ... -> closed. `end` is the start of the bridge."""

    def __init__(self, state: State, opener: str, bridge: str, end: str, closer: str) -> None:
        self._state, self._bridge, self._end = state, bridge, end
        self._headers: dict[str, State] = {opener: "open", closer: "closed"}
        self._held = ""

    @property
    def is_answering(self) -> bool:
        return self._state == "closed"

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        text, self._held, reasoning = self._held + text, "", ""
        while self._state != "closed":
            if self._state == "open":
                body, found, text = text.partition(self._bridge)
                if not found:
                    body, self._held = hold_back(body, [self._bridge])
                    if last and not self._held.startswith(self._end):
                        body += self._held  # it only looked like the start of the bridge
                    return reasoning + body, ""
                self._state, reasoning = "undecided", reasoning + body
            elif header := next(filter(text.startswith, self._headers), None):
                self._state, text = self._headers[header], text.removeprefix(header)
            elif any(header.startswith(text) for header in self._headers):
                self._held = text
                return reasoning, ""
            else:
                self._state = "closed"
        return reasoning, text
