"""Rendering a reply in a family's format, and finding its boundary. The parts, in order:

opener  label  after_opener  REASONING  before_closer  bridge  closer  after_closer
wrapper.begin  ANSWER  wrapper.end  CALLS  trailer
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import groupby

from ..suite.case_file import After, Boundary, Plain, Reply, as_pieces, text_of
from ..suite.family import Family, Spacing, State
from .history_format import HistoryFormat, RenderedCalls
from .states import reply_markers_after

Pieces = list[str | Plain]


@dataclass(frozen=True)
class RenderedOutput:
    output: Pieces
    boundary: Boundary | None  # None if the text does not determine it
    certain: bool = True  # false if correct engines may parse it differently


@dataclass(frozen=True)
class Layout:
    family: Family
    after_opener: str = ""
    before_closer: str = ""
    bridge: str = ""
    after_closer: str = ""
    wrapper: tuple[str, str] = ("", "")
    trailer: str = ""

    @classmethod
    def of(cls, history_format: HistoryFormat) -> Layout:
        """Use what the family file states, and read the rest from its template."""
        family = history_format.family
        lead, between, gap = history_format.around_reasoning
        bridge = between.lstrip() if family.bridge is None else family.bridge
        found = cls(
            family,
            _leading_whitespace(lead),
            _leading_whitespace(between),
            bridge,
            _leading_whitespace(gap),
        )
        wrapper = (family.wrapper.begin, family.wrapper.end) if family.wrapper else ("", "")
        return replace(found, wrapper=wrapper, trailer=family.trailer or "").spaced(family.spacing)

    def after(self, prompt: str) -> Layout:
        """The layout after this prompt: with the marker pair that it uses, and the open wrapper."""
        markers = reply_markers_after(prompt, self.family)
        family = self.family.model_copy(update=dict(markers.pair)) if markers.pair else self.family
        return replace(self, family=family, wrapper=markers.wrapper)

    def spaced(self, spacing: Spacing) -> Layout:
        return replace(self, **spacing.model_dump(exclude_none=True))

    @property
    def uses_channels(self) -> bool:
        """Like `Family.uses_channels`, but also true if only the template shows the bridge."""
        return bool(self.bridge)

    @property
    def begin(self) -> str:
        """The text before the reasoning."""
        return (self.family.opener or "") + self.after_opener

    @property
    def end(self) -> str:
        """The text between the reasoning and the answer."""
        return self.before_closer + self.bridge + (self.family.closer or "") + self.after_closer

    def render(
        self, reply: Reply, state: State, calls: RenderedCalls | None = None, *, cut: bool = False
    ) -> RenderedOutput:
        """The output of a model that starts in `state`. `cut` means that it hit `max_tokens`."""
        rendered = self._render_parts(reply, state, calls, self._answer(reply, state, calls, cut))
        if reply.until:
            return replace(rendered, output=_cut(rendered.output, reply.until))
        return rendered

    def _answer(self, reply: Reply, state: State, calls: RenderedCalls | None, cut: bool) -> Pieces:
        """The text after the closer."""
        text, wrapper_facts = as_pieces(reply.content), self.family.wrapper
        has_text = bool(text_of(text))
        place = wrapper_facts.calls if wrapper_facts else "apart"
        reasons = state == "open" or (state == "undecided" and reply.reasoning is not None)
        bare = (
            wrapper_facts and wrapper_facts.after_reasoning_only and not reasons
        ) or not reply.closer
        only_calls = calls and not has_text and place in ("apart", "instead")
        begin, end = ("", "") if bare or only_calls else self.wrapper
        if not calls and cut:
            return [begin, *text] if has_text else text
        if not calls:
            return [begin, *text, end + self.trailer]
        call = calls.gap + calls.text if has_text else calls.text
        return [begin, *text, (call + end if place == "inside" else end + call) + self.trailer]

    def _render_parts(
        self, reply: Reply, state: State, calls: RenderedCalls | None, answer: Pieces
    ) -> RenderedOutput:
        if state == "closed":
            return RenderedOutput(_joined(answer), "prompt")
        layout = self.spaced(reply.spacing)
        reasoning = as_pieces(reply.reasoning)
        begin = layout.begin if state == "undecided" else ""
        head: Pieces = [reply.before, begin, *reasoning]
        if reply.content is None and not calls:
            return RenderedOutput(_joined(head), "never")
        if reply.reasoning is not None:
            head.append(layout.before_closer + layout.bridge)
        elif state == "undecided":
            head = [reply.before]
        has_closer = state == "open" or reply.reasoning is not None or self.uses_channels
        closer = self.family.closer or ""
        if not (has_closer and reply.closer) or (calls and self.uses_channels):
            return self._without_closer(head, answer, calls)
        gap = layout.after_closer if text_of(answer) else ""
        output = _joined([*head, closer, gap, *answer])
        # If the reasoning contains the real closer, engines differ on where reasoning ends.
        quotes_closer = any(isinstance(piece, str) and closer in piece for piece in reasoning)
        return RenderedOutput(output, _after(text_of(head), closer), certain=not quotes_closer)

    def _without_closer(
        self, head: Pieces, answer: Pieces, calls: RenderedCalls | None
    ) -> RenderedOutput:
        """An output with no closer, where the start of the answer ends or skips the reasoning."""
        family, output, text = self.family, _joined([*head, *answer]), text_of(answer)
        # A separate message, so the boundary depends on the engine.
        if calls and self.uses_channels:
            return RenderedOutput(output, None)
        start = family.tool_call if calls and text == calls.text + self.trailer else text[:1]
        if any(token.text == self.wrapper[0] == answer[0] for token in family.tokens):
            start = self.wrapper[0]
        is_unambiguous = start and not family.markers[0].startswith(start)
        return RenderedOutput(
            output, _after(text_of(head), start or "") if is_unambiguous else None, False
        )


def _leading_whitespace(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _after(before: str, marker: str) -> After:
    """The shortest text whose first occurrence ends where this marker ends."""
    whole = before + marker
    endings = (whole[-size:] for size in range(len(marker), len(whole) + 1))
    return After(
        after=next(text for text in endings if whole.index(text) + len(text) == len(whole))
    )


def _cut(pieces: Pieces, text: str) -> Pieces:
    for count, piece in enumerate(pieces):
        if text in (whole := text_of([piece])):
            last = whole[: whole.index(text) + len(text)]
            return [*pieces[:count], last if isinstance(piece, str) else Plain(plain=last)]
    return pieces


def _joined(pieces: Pieces) -> Pieces:
    """Merge adjacent pieces of the same kind, so that they are tokenized together."""
    joined: Pieces = []
    for is_text, run in groupby(pieces, key=lambda piece: isinstance(piece, str)):
        if text := text_of(list(run)):
            joined.append(text if is_text else Plain(plain=text))
    return joined
