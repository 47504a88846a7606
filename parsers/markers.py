"""A parser for any format that wraps reasoning in an opener and a closer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from .base import PART_OF_A_CHARACTER, Splitter, TextParser, hold_back
from .finding import Markers, TurnStarts
from .openers import WithLateOpener, WithoutRepeatedOpener

State = Literal["undecided", "open", "closed"]

# More tokens than a turn's header takes. Looking no further keeps each token's work constant.
LOOKBACK = 12
# After one of these, as in "No <tool_call> is needed", the tool marker is only mentioned.
MENTIONED_AFTER = tuple(" `'\"(")


class _Format(NamedTuple):
    """A format's markers, and what finds them among one tokenizer's ids."""

    openers: list[str]
    closers: list[str]
    opening: Markers
    closing: Markers
    calling: Markers
    turns: TurnStarts
    lookback: int


# Engines build a parser for every request, so each format is looked up once for a tokenizer.
_FORMATS: WeakKeyDictionary[Any, dict[object, _Format]] = WeakKeyDictionary()


class MarkerParser(TextParser):
    """Subclass it and state the format. Only the model's current turn is ever read."""

    families: tuple[str, ...] = ()
    opener = "<think>"
    label = ""  # text after the opener that is not reasoning, such as Gemma 4's "thought"
    bridge = ""  # text between the reasoning and the closer, if the answer is a new message
    closer = "</think>"
    variants: tuple[tuple[str, str], ...] = ()  # alternative (opener, closer) pairs
    tokens: tuple[str, ...] = ()  # special tokens, for markers that consist of several tokens
    tool_call: str | None = None  # with no closer before it, a call ends reasoning too
    turn_starts: tuple[str, ...] = ("<|im_start|>",)  # the model's turn starts after the last one
    role = "assistant"  # text between the turn start and the model's output
    switch: str | None = "enable_thinking"
    thinks_by_default = True
    off_values: tuple[object, ...] = ()  # values that turn thinking off, if it is not a boolean
    prompt_opens = False  # whether a prompt with thinking on ends inside reasoning
    opens_late = False  # whether an opener still counts after some words, until a call comes

    def __init__(self, tokenizer: Any, *, chat_template_kwargs: Mapping[str, Any]) -> None:
        super().__init__(tokenizer)
        self._requested = chat_template_kwargs.get(self.switch) if self.switch else None
        if self.off_values and self.switch in chat_template_kwargs:
            self._requested = self._requested not in self.off_values
        self._thinks = self.thinks_by_default if self._requested is None else bool(self._requested)
        known = _FORMATS.setdefault(tokenizer, {})
        markers = self.opener, self.closer, self.tool_call, *map(tuple, self.variants)
        key = markers, tuple(self.tokens), tuple(self.turn_starts)
        self._format = known.get(key) or known.setdefault(key, self._look_up())
        thinking: State = "open" if self.prompt_opens else "undecided"
        self._start: State = thinking if self._thinks else "closed"  # until `start` is called

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        return self._state(input_ids) == "closed"

    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Sequence[int]
    ) -> bool:
        """Engines stop asking at the first true, so only the newest tokens can matter."""
        recent = input_ids[-len(delta_ids) - self._format.lookback :]
        if self._format.turns.are_in(recent, self.decode_cached):
            return self.is_reasoning_end(recent)
        return self._has_ended(recent)

    def has_recent_closer(self, input_ids: Sequence[int], delta_ids: Sequence[int]) -> bool:
        recent = input_ids[-len(delta_ids) - self._format.lookback :]
        return self._format.closing.are_in(recent, self.decode_cached)

    def start(self, prompt_ids: Sequence[int]) -> None:
        self._start = self._state(prompt_ids)

    @property
    def start_state(self) -> State:
        """Where the prompt left the model. Set it where the prompt itself is not at hand."""
        return self._start

    @start_state.setter
    def start_state(self, state: State) -> None:
        self._start = state

    def new_splitter(self) -> Splitter:
        openers = self._format.openers
        closers = [self.bridge + closer for closer in self._format.closers]
        markers = openers, self.label, closers, self.tool_call, self._frame_markers
        splitter = MarkerSplitter(self._start, *markers)
        if self.opens_late and self.tool_call and self._start == "undecided":
            return WithLateOpener(splitter, openers, closers, self.tool_call)
        return splitter

    def _response_splitter(self) -> Splitter:
        if self._start != "open":
            return self.new_splitter()
        openers = self._format.openers
        labelled = [opener + self.label for opener in openers]
        return WithoutRepeatedOpener(self.new_splitter(), [*labelled, *openers])

    @property
    def _frame_markers(self) -> Sequence[str]:
        """What the model writes around an answer, even an empty one."""
        return ()

    def _look_up(self) -> _Format:
        openers = [self.opener, *(opener for opener, _ in self.variants)]
        closers = [self.closer, *(closer for _, closer in self.variants)]
        calls = [self.tool_call] if self.tool_call else []
        opening, closing, calling = (
            Markers(texts, self.tokens, self.token_id) for texts in (openers, closers, calls)
        )
        # A marker with no token of its own may come byte by byte.
        lengths = [len(text.encode()) for text in (*closing.multi_token, *calling.multi_token)]
        turns = TurnStarts(self.turn_starts, self.token_id)
        return _Format(
            openers, closers, opening, closing, calling, turns, max([LOOKBACK, *lengths])
        )

    def _state(self, ids: Sequence[int]) -> State:
        start = self._format.turns.after_last(ids, self.decode_cached)
        turn = ids[max(start - 1, 0) :]  # in plain text, a marker may begin in the token before
        if self._has_ended(turn):
            return "closed"
        if self._format.opening.are_in(turn, self.decode_cached):
            return "open"
        if start == 0:  # a raw completion: it reasons only if the request turned thinking on
            return "undecided" if self._requested else "closed"
        # No marker. With thinking on the model may yet write the opener, unless it began to answer.
        written = (
            self.decode_cached(ids[start:])
            .removeprefix(self.role)
            .lstrip()
            .rstrip(PART_OF_A_CHARACTER)
        )
        for marker in self._first_markers if self._thinks else ():
            if marker.lstrip().startswith(written):
                return "undecided"
        return "closed"

    @property
    def _first_markers(self) -> list[str]:
        """The markers that a turn may begin with."""
        return self._format.openers + ([self.tool_call] if self.tool_call else [])

    def _has_ended(self, ids: Sequence[int]) -> bool:
        if self._format.closing.are_in(ids, self.decode_cached):
            return True
        if not (self.tool_call and self._format.calling.are_in(ids, self.decode_cached)):
            return False
        # The text before the first token is unknown, but an earlier step checked that token.
        return call_start(self.decode_cached(ids), self.tool_call, before=" ") is not None


def call_start(text: str, marker: str, before: str) -> int | None:
    """The index of the first marker that is not a mention. `before` precedes `text`."""
    place = text.find(marker)
    while place >= 0 and (before + text[:place]).endswith(MENTIONED_AFTER):
        place = text.find(marker, place + 1)
    return None if place < 0 else place


class MarkerSplitter:
    """undecided -> label -> open -> closed. Text that may start a marker waits for more.

    A call inside the reasoning waits too. If an answer follows the closer, the model only thought
    about that call, and it is reasoning. Otherwise it is the content.
    """

    def __init__(
        self,
        state: State,
        openers: list[str],
        label: str,
        closers: list[str],
        call: str | None,
        frame_markers: Sequence[str] = (),
    ) -> None:
        self._state: State | Literal["label"] = state
        self._call_marker, self._frame_markers = call, frame_markers
        self._openers, self._label, self._closers = openers, label, closers
        self._ends = [*closers, call] if call else closers
        self._initials = {marker[0] for marker in self._ends}
        self._held = self._before = ""
        self._call: list[str] = []
        self._after_closer: list[str] = []

    @property
    def is_answering(self) -> bool:
        return self._state == "closed" and not self._call

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        text, self._held = self._held + text, ""
        if self._state == "undecided":
            text = text.lstrip()
            markers = [*self._openers, *self._closers]  # a closer alone means no reasoning
            if first := next(filter(text.startswith, markers), None):
                text = text.removeprefix(first)
                self._state = "label" if first in self._openers else "closed"
            elif not last and any(marker.startswith(text) for marker in markers):
                return self._wait(text)
            else:
                self._state = "closed"
        if self._state == "label":
            if self._label.startswith(text):
                return self._wait(text)
            text, self._state = text.removeprefix(self._label), "open"
        return self._reason(text, last) if self._state == "open" else self._answer(text, last)

    def _reason(self, text: str, last: bool) -> tuple[str, str]:
        if not self._call and self._initials.isdisjoint(text):
            self._before = text[-1:] or self._before
            return text, ""
        if found := [closer for closer in self._closers if closer in text]:
            before, _, after = text.partition(min(found, key=text.index))
            self._state, reasoning = "closed", self._hold_call(before)
            unmade_call, content = self._answer(after, last)
            return reasoning + unmade_call, content
        certain, self._held = (text, "") if last else hold_back(text, self._ends)
        return self._hold_call(certain), self._release_call() if last else ""

    def _hold_call(self, text: str) -> str:
        """The text before a call. The call, and all reasoning after it, is held."""
        start = 0 if self._call else None
        if start is None and self._call_marker:
            start = call_start(text, self._call_marker, self._before)
        self._before = text[-1:] or self._before
        if start is not None:
            self._call.append(text[start:])
        return text[:start]

    def _release_call(self) -> str:
        call, self._call = "".join(self._call), []
        return call

    def _answer(self, text: str, last: bool) -> tuple[str, str]:
        """Whitespace and an empty frame are no answer, so a call that is held still waits."""
        if not self._call:
            return "", text
        rest = text.lstrip()
        while marker := next(filter(rest.startswith, self._frame_markers), None):
            rest = rest.removeprefix(marker).lstrip()
        if rest and (last or not any(one.startswith(rest) for one in self._frame_markers)):
            return self._release_call(), "".join(self._after_closer) + text
        if last:
            return "", self._release_call()
        self._after_closer.append(text.removesuffix(rest))
        return self._wait(rest)

    def _wait(self, text: str) -> tuple[str, str]:
        self._held = text
        return "", ""
