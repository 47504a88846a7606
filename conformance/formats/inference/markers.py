"""Finding the opener and the closer, preferably in an assistant turn with reasoning."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ...core.errors import InputError
from ...core.text import quoted
from ...suite.family import State
from ..probe_messages import user
from ..states import shown_state
from .marker_pairs import Pair, closer_for, find_pair, look_like_a_pair
from .reasoning_turns import ReasoningTurn
from .template_probe import ABOUT_THINKING, TemplateProbe, after
from .unknown import UnknownFactError


@dataclass(frozen=True)
class InferredMarkers:
    """The model writes: start, lead, reasoning, bridge, end, gap, answer."""

    start: str
    end: str
    evidence: str
    lead: str = ""
    bridge: str = ""
    gap: str = ""
    variants: tuple[Pair, ...] = ()

    @property
    def label(self) -> str:
        return self.lead if self.lead.strip() else ""

    @property
    def opener(self) -> str:
        return self.start + self.label

    @property
    def uses_channels(self) -> bool:
        """Whether reasoning and the answer are separate messages."""
        return bool(self.bridge.strip())

    @property
    def block(self) -> Pair:
        """The text before the reasoning, and the text between the reasoning and the answer."""
        whitespace = self.gap if self.gap.isspace() else ""
        return self.start + self.lead, self.bridge + self.end + whitespace

    @property
    def spacing(self) -> dict[str, str]:
        places = {"after_opener": self.lead, "before_closer": self.bridge, "after_closer": self.gap}
        blanks = {key: text.removesuffix(text.lstrip()) for key, text in places.items()}
        if self.label:
            del blanks["after_opener"]
        return {key: text for key, text in blanks.items() if text}

    @property
    def pairs(self) -> list[Pair]:
        return [(self.start, self.end), *self.variants]

    def shown(self, turn: str) -> State | None:
        """The state that the markers in the model's turn show."""
        if self.uses_channels:  # a new message starts there
            turn = turn.rpartition(self.bridge)[2]
        if self.gap.strip() and self.gap.strip() in turn:  # the answer's wrapper
            return "closed"
        return next(filter(None, (shown_state(turn, *pair) for pair in self.pairs)), None)


def find_markers(
    probe: TemplateProbe, turns: list[ReasoningTurn], start: str | None, end: str | None
) -> InferredMarkers | None:
    """None if nothing shows that the model reasons. `start` and `end` are the user's overrides."""
    turn = next(iter(turns), None)
    if start and end:
        pair, evidence = (start, end), "they were given on the command line"
    elif found := _discover(probe, turn):
        pair, evidence = (start or found[0][0], end or found[0][1]), found[1]
        evidence += ", and one was given on the command line" if start or end else ""
    elif start or end:
        raise UnknownFactError(
            "markers", "you gave one marker, and the template does not show the other."
        )
    else:
        return None
    given = bool(start or end)
    start, end = pair
    if start in end or end in start:
        raise InputError(f"neither marker may hold the other: {quoted(start)}, {quoted(end)}")
    markers = InferredMarkers(start, end, evidence)
    if turn and start in turn.before and end in turn.between:
        bridge, _, gap = turn.between.partition(end)
        markers = replace(markers, lead=after(turn.before, start), bridge=bridge, gap=gap)
    else:  # an empty block may show the opener's label
        block = re.compile(rf"{re.escape(start)}(\w+\n)\s*{re.escape(end)}")
        labels = filter(None, (block.search(after(prompt)) for prompt in probe.prompts))
        markers = replace(markers, lead=next((label[1] for label in labels), ""))
    return markers if given else _with_variants(probe, markers, turns)


def _discover(probe: TemplateProbe, turn: ReasoningTurn | None) -> tuple[Pair, str] | None:
    if turn and turn.between.strip():
        if pair := _written_pair(probe, turn):
            return pair, "the template writes them around the reasoning of an assistant turn"
        if (found := find_pair(probe)) and turn.between.strip() == found[0][1]:
            return found
        if pair := _opened_by_a_prompt(probe, turn):
            return pair, "a prompt ends in one, and the template writes the other after reasoning"
        written = f"{quoted(turn.before)}, the reasoning, {quoted(turn.between)} and the answer"
        raise UnknownFactError(
            "markers", f"the template writes {written}, which is no known shape."
        )
    if found := find_pair(probe):
        return found
    # A name that mentions thinking gives no markers, but we cannot say that the model has none.
    hints = {
        "the template holds": sorted(probe.own_tags),
        "the template reads": probe.syntax.variables,
        "the tokenizer has": sorted(probe.added),
    }
    for where, texts in hints.items():
        for text in filter(ABOUT_THINKING.search, texts):
            raise UnknownFactError(
                "markers",
                f"{where} {quoted(text, 80)}, but no prompt shows how reasoning starts and ends. "
                "If the model does not reason, give --no-reasoning.",
            )
    return None


def _written_pair(probe: TemplateProbe, turn: ReasoningTurn) -> Pair | None:
    if not turn.between.strip():
        return None
    return _as_messages(probe, turn) or _as_a_pair(probe, turn)


def _as_messages(probe: TemplateProbe, turn: ReasoningTurn) -> Pair | None:
    """Channel formats: after the reasoning, a second message starts like a plain answer."""
    question_end = probe.shared_start(probe.transcript([user()]), turn.before)
    first = turn.before.removeprefix(question_end).lstrip()
    second = turn.between.lstrip().removeprefix(probe.phrases(turn.between)[0]).lstrip()
    alone = probe.around_old_answer[0].removeprefix(question_end).lstrip()
    if second != alone or not probe.tags(probe.shared_start(first, second)):
        return None
    prompted = after(probe.first_prompt).removeprefix(question_end).lstrip()
    header = probe.shared_start(first, second, prompted)
    start, end = first.removeprefix(header).rstrip(), second.removeprefix(header).rstrip()
    return (start, end) if start and end and start != end else None


def _as_a_pair(probe: TemplateProbe, turn: ReasoningTurn) -> Pair | None:
    """Paired markers: the closer follows the reasoning, and the opener has as many tags."""
    (end, *wrapper), last = probe.phrases(turn.between), "".join(probe.phrases(turn.before)[-1:])
    tags = probe.tags(last)[-len(probe.tags(end)) :]
    start = last[last.rindex(tags[0]) :] if tags and probe.tags(end) else last
    # A tag that is always there may be the turn's header, in a template that omits the opener.
    optional = start not in after(probe.first_prompt) or start not in probe.around_old_answer[0]
    frames_messages = end in probe.around_old_answer[1]
    fits = len(wrapper) < 2 and start != end and not frames_messages
    return (start, end) if fits and (optional or look_like_a_pair(start, end)) else None


def _opened_by_a_prompt(probe: TemplateProbe, turn: ReasoningTurn) -> Pair | None:
    """The history has only the closer, and a generation prompt ends with the opener."""
    end, *others = probe.phrases(turn.between)
    tails = (tail for tail in map(after, probe.prompts) if tail.startswith(turn.before))
    added = {tail.removeprefix(turn.before).strip() for tail in tails}
    starts = [text for text in added if probe.phrases(text) == [text] and end not in text]
    frames_messages = end in probe.around_old_answer[1]
    return (starts[0], end) if len(starts) == 1 and not others and not frames_messages else None


def _with_variants(
    probe: TemplateProbe, markers: InferredMarkers, turns: list[ReasoningTurn]
) -> InferredMarkers:
    """Add other marker pairs: from other reasoning keys, or from prompts with another opener."""
    endings = [(tail, probe.phrases(tail)[-1:]) for tail in map(after, probe.prompts)]
    opened = [(tail.rpartition(last[0])[0], last[0]) for tail, last in endings if last]
    places = {place for place, last in opened if last == markers.start}
    others = [last for place, last in opened if place in places and not markers.shown(last)]
    pairs = {markers.start: markers.end}
    pairs |= dict(filter(None, (_written_pair(probe, turn) for turn in turns[1:])))
    for start in others:
        if (end := pairs.get(start) or closer_for(probe, start)) is None:
            why = f"a prompt ends in {quoted(start)} in place of {quoted(markers.start)}."
            raise UnknownFactError("markers", why)
        pairs[start] = end
    usual, *variants = sorted(pairs.items(), key=lambda pair: pair[0] not in endings[0][1])
    return replace(markers, start=usual[0], end=usual[1], variants=tuple(variants))
