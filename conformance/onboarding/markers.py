"""Violation the opener and the closer.

The evidence, from the strongest: an assistant turn that the template writes with its reasoning; a
pair of tags that the template uses; a pair among the added tokens, which alone settles nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from ..errors import InputError
from ..formats.states import shown_state
from ..guards.text import quoted
from ..suite.family import State
from .arguments import Attempt
from .chats import CARRIERS, OLD_ANSWER, OLD_REASONING, Dialect, chat, user
from .lab import ABOUT_THINKING, Lab, after
from .unknown import UnknownError

# Messages on channels, as the reference parser for that format reads them.
CHANNEL_MARKERS = ("<|channel|>analysis<|message|>", "<|channel|>final<|message|>")

Arguments = dict[str, list[Attempt]]
Pair = tuple[str, str]


@dataclass(frozen=True)
class Markers:
    """The model writes: start, lead, reasoning, bridge, end, gap, answer."""

    start: str
    end: str
    evidence: str
    lead: str = ""
    bridge: str = ""
    gap: str = ""

    @property
    def label(self) -> str:
        return self.lead if self.lead.strip() else ""

    @property
    def opener(self) -> str:
        return self.start + self.label

    @property
    def block(self) -> Pair:
        """What stands before the reasoning, and between it and the answer."""
        return self.start + self.lead, self.bridge + self.end + self.gap * self.gap.isspace()

    def shown(self, turn: str) -> State | None:
        """The state that the markers in the model's turn show."""
        if self.bridge.strip():  # a new message starts there
            turn = turn.rpartition(self.bridge)[2]
        return shown_state(turn, self.start, self.end)


@dataclass(frozen=True)
class WrittenTurn:
    """An assistant turn with reasoning, as the template writes it."""

    carrier: str
    before: str  # from the question to the reasoning
    between: str  # from the reasoning to the answer


def find_written_turn(lab: Lab, arguments: Arguments) -> WrittenTurn | None:
    # Some templates write reasoning only with thinking on, or only when told to keep it.
    named = [name for name in lab.variables if ABOUT_THINKING.search(name)]
    settings = [{}, *({name: value} for name in named for value in (True, False))]
    settings += [{name: arguments[name][0].value} for name in named if name in arguments]
    # Some versions of transformers rename these keys, and a case must not depend on that.
    carriers = [key for key in CARRIERS if key == "parts" or key in lab.keys]
    # Others keep reasoning only beside a tool call.
    extras = [{}, {"tool_calls": Dialect().tool_calls}]
    for extra, setting, carrier in product(extras, settings, carriers):
        message = Dialect(carrier).reasoned(OLD_ANSWER) | extra
        text = lab.transcript([user(), message], None, setting)
        before, _, rest = after(text).partition(OLD_REASONING)
        between, answer, _ = rest.partition(OLD_ANSWER)
        if answer and "'thinking'" not in before and '"thinking"' not in before:  # a dumped list
            return WrittenTurn(carrier, before, between)
    return None


def find_markers(
    lab: Lab, arguments: Arguments, turn: WrittenTurn | None, start: str | None, end: str | None
) -> Markers | None:
    """None for a model that shows no sign of reasoning. `start` and `end` are the user's."""
    if start and end:
        pair, evidence = (start, end), "they were given on the command line"
    elif found := _discover(lab, arguments, turn):
        pair, evidence = (start or found[0][0], end or found[0][1]), found[1]
        evidence += ", and one was given on the command line" if start or end else ""
    elif start or end:
        raise UnknownError("markers", "the template shows no partner for the marker that you gave.")
    else:
        return None
    start, end = pair
    if start in end or end in start:
        raise InputError(f"neither marker may hold the other: {quoted(start)}, {quoted(end)}")
    if turn and start in turn.before and end in turn.between:
        bridge, _, gap = turn.between.partition(end)
        return Markers(start, end, evidence, after(turn.before, start), bridge, gap)
    return Markers(start, end, evidence)


def _discover(lab: Lab, arguments: Arguments, turn: WrittenTurn | None) -> tuple[Pair, str] | None:
    if turn and (pair := _around_reasoning(lab, turn)):
        return pair, "the template writes them around the reasoning of an assistant turn"
    if turn and turn.between.strip():
        written = f"{quoted(turn.before)}, the reasoning, {quoted(turn.between)} and the answer"
        raise UnknownError("markers", f"the template writes {written}, which is no simple pair.")
    own = {tag for text in (*lab.literals, lab.first_prompt) for tag in lab.tags(text)}
    pairs = _pairs(own | lab.added)
    used = {pair: use for pair in pairs if own & {*pair} and (use := _use(lab, arguments, pair))}
    if len(used) == 1:
        return used.popitem()
    if used:
        listed = "; ".join(f"{quoted(start)} and {quoted(end)}" for start, end in used)
        raise UnknownError("markers", f"the template uses several pairs: {listed}.")
    if sign := next(_signs(lab, own), None):
        raise UnknownError(
            "markers",
            f"{sign}, but no prompt shows how reasoning starts and ends. "
            "If the model does not reason, use the parser `default`.",
        )
    return None


def _around_reasoning(lab: Lab, turn: WrittenTurn) -> Pair | None:
    if turn.before.endswith(CHANNEL_MARKERS[0]) and turn.between.endswith(CHANNEL_MARKERS[1]):
        return CHANNEL_MARKERS
    openers, closers = lab.tags(turn.before), lab.tags(turn.between)
    if not openers or not closers or not turn.between.lstrip().startswith(closers[0]):
        return None
    start, end = openers[-1], closers[0]
    # A tag that also frames other messages is no marker.
    frames = lab.tags(lab.transcript([user()]))
    alone = turn.between.strip() == end and start != end and ABOUT_THINKING.search(start)
    named = ABOUT_THINKING.search(start) or start not in frames
    fits = (named and (start, end) in _pairs({start, end})) or (alone and end not in frames)
    return (start, end) if fits else None


def _pairs(tags: set[str]) -> list[Pair]:
    """Tags that differ only in how they say "start" and "end"."""
    openers: dict[str, list[str]] = {}
    closers = []
    for tag in sorted(tags):
        name = re.sub(r"start|begin|end|open|close|[\W_]", "", tag.lower())
        if re.search(r"/|(?<![a-z])(end|close)|(end|close)(?![a-z])|^<\w+\|>$", tag.lower()):
            closers.append((name, tag))
        else:
            openers.setdefault(name, []).append(tag)
    return [
        (start, end)
        for name, end in closers
        # `</x>` goes with `<x>` where there is one, and then not with `<|x|>`.
        for start in sorted({end.replace("/", "")} & tags - {end}) or openers.get(name, [])
    ]


def _use(lab: Lab, arguments: Arguments, pair: Pair) -> str | None:
    """How the template treats this pair as the markers of reasoning, if it does."""
    for name in filter(ABOUT_THINKING.search, arguments):
        tails = [after(attempt.prompt) for attempt in arguments[name]]
        if any(len({tag in tail for tail in tails}) > 1 for tag in pair):
            return "they come and go with an argument of the template"
    prompt = lab.render(chat(Dialect(block=pair).later_turn()))
    if prompt and OLD_ANSWER in prompt and OLD_REASONING not in prompt:
        return "the template cuts what they enclose out of earlier turns"
    prompts = [lab.first_prompt, lab.transcript(Dialect().later_turn())]
    prompts += [one.prompt for many in arguments.values() for one in many]
    if ABOUT_THINKING.search(pair[0]) and any(pair[0] in prompt for prompt in prompts):
        return "their name speaks of thinking, and the template writes them into the prompt"
    return None


def _signs(lab: Lab, own_tags: set[str]) -> Iterator[str]:
    for tag in sorted(filter(ABOUT_THINKING.search, own_tags)):
        yield f"the template holds {quoted(tag)}"
    if tokens := sorted(filter(ABOUT_THINKING.search, lab.added)):
        yield f"the tokenizer has {' and '.join(map(quoted, tokens[:4]))}"
    for name in filter(ABOUT_THINKING.search, lab.variables):
        yield f"the template reads {quoted(name)}"
    for text in filter(ABOUT_THINKING.search, lab.literals):
        yield f"the template says {quoted(text, 80)}"
