"""Finding the first step of a recording that went wrong."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from ...core.exchange import ToolCall
from ...core.text import quoted
from ...core.trace import RecordedStep, Recording
from .expectation import Expectation
from .split_diff import shared_length
from .tokenized_case import TokenizedCase

_EXCERPT = 60


@dataclass(frozen=True)
class Mistake:
    index: int  # of the step
    description: str
    side: str = ""  # `reasoning` or `content`, for a mistake in the text
    extra: str = ""  # what that side holds from its first wrong character on
    missing: str = ""  # or else, what it lacks


def first_mistake(case: TokenizedCase, expected: Expectation, recording: Recording) -> Mistake:
    """Where no step can be told from the others, it is the last."""
    steps = recording.steps
    last = len(steps) - 1
    if expected.split:
        found = _in_text(case, expected.split, recording)
    elif whole := expected.whole:
        sides = {"reasoning": whole.reasoning.strip(), "content": whole.content.strip()}
        differing = {s: t for s, t in sides.items() if _dense(t) != _dense(_sent(steps, s))}
        found = _in_text(case, differing, recording)
    elif expected.calls is not None:
        found = _in_calls(case, expected.calls, steps)
    elif expected.words:
        found = _lost_word(expected.words, recording)
    elif expected.most_in_a_delta:
        found = _held_back(case, expected.most_in_a_delta, steps)
    elif expected.content_ids:
        found = Mistake(last, "these are not the ids of the answer")
    elif expected.finish_reason:
        found = Mistake(last, f"the reply should end with finish_reason {expected.finish_reason}")
    else:
        found = None
    return found or Mistake(last, "the reply ends here, and is not what was expected")


def _in_text(case: TokenizedCase, split: Mapping[str, str], recording: Recording) -> Mistake | None:
    found = [mistake for side in split if (mistake := _on_side(case, side, split[side], recording))]
    # Text that is on the wrong side went wrong where it was sent, and not where it was missed.
    sent = [mistake for mistake in found if mistake.extra]
    lost = [m for m in found if m.missing and not any(m.missing[:8] in s.extra for s in sent)]
    return min([*sent, *lost], key=lambda mistake: mistake.index, default=None)


def _on_side(case: TokenizedCase, side: str, wanted: str, recording: Recording) -> Mistake | None:
    steps, sent = recording.steps, _sent(recording.steps, side)
    got, lead = sent.strip(), len(sent) - len(sent.lstrip())
    if got == wanted:
        return None
    same = shared_length(wanted, got)
    rest, due = got[same:], wanted[same:]
    is_lost = due.endswith(rest)
    if not due:  # whitespace at the end is no mistake yet
        rest = rest.lstrip()
    # The step that sent the first wrong character. If none did, it is the last step.
    pieces = [getattr(step, side) for step in steps]
    index = _step_at(pieces, lead + len(got) - len(rest)) if rest else len(steps) - 1
    given = _step_that_got(steps, side, wanted, len(wanted) - len(due.lstrip()))
    if recording.is_summed and given is not None:
        index = given
    if not is_lost:
        wrong = f"{_shown(rest)}, where {_shown(due)} is due"
        if rest.endswith(due):
            wrong = f"{_shown(rest.removesuffix(due))}, which does not belong there"
        return Mistake(index, f"the {side} gets {wrong}", side, extra=rest)
    missing = due[: len(due) - len(rest)]
    if given is not None and not may_be_held_back(case, missing):
        # A parser that had sent all the earlier text was not just waiting.
        so_far = "".join(pieces[: given + 1]).strip()
        if so_far.startswith(wanted[:same].rstrip()) and _has_moved_past(steps, given):
            index = min(given, index)
    return Mistake(index, f"{_shown(missing)} never reaches the {side}", side, missing=missing)


def may_be_held_back(case: TokenizedCase, text: str) -> bool:
    """Whether the output ends with this text, and the text could have become a marker."""
    family, text = case.model.family, text.strip()
    markers = [*family.markers, family.tool_call or "", family.bridge or "", family.trailer or ""]
    starts_one = any(marker != text and marker.strip().startswith(text) for marker in markers)
    return bool(text) and starts_one and case.output.rstrip().endswith(text)


def _step_that_got(steps: Sequence[RecordedStep], side: str, text: str, offset: int) -> int | None:
    """The step in which the parser was given this character of the text."""
    pieces = [step.given for step in steps]
    given = "".join(pieces)
    start = given.rfind(text) if side == "content" else given.find(text)
    return _step_at(pieces, start + offset) if text and start >= 0 else None


def _in_calls(
    case: TokenizedCase, wanted: Sequence[tuple[str, Any]], steps: Sequence[RecordedStep]
) -> Mistake | None:
    marker, is_short = case.model.family.tool_call, len(steps[-1].calls) < len(wanted)
    for index, step in enumerate(steps):
        for side in ("reasoning", "content"):
            if is_short and marker and marker in getattr(step, side):
                return Mistake(index, f"the start of a call is sent as {side}")
        if len(step.calls) > len(wanted):
            return Mistake(index, "the model did not write this call")
        for call, (name, arguments) in zip(step.calls, wanted, strict=False):
            if not name.startswith(call.name):
                return Mistake(index, f"the call is named {_shown(call.name)}, not {_shown(name)}")
            if not _may_become(call, arguments):
                due = _shown(json.dumps(arguments, ensure_ascii=False))
                return Mistake(index, f"{_shown(call.arguments)} cannot become the arguments {due}")
    return Mistake(len(steps) - 1, "the reply ends, and a call is missing or incomplete")


def _may_become(call: ToolCall, arguments: Any) -> bool:
    written = [json.dumps(arguments, ensure_ascii=escapes) for escapes in (False, True)]
    if isinstance(arguments, str):
        written.append(arguments)
    return any(_dense(text).startswith(_dense(call.arguments)) for text in written)


def _lost_word(words: Mapping[str, int], recording: Recording) -> Mistake:
    steps, word = recording.steps, next(iter(words))
    index = _step_that_got(steps, "content", word, 0)
    if index is None or not (recording.is_summed or _has_moved_past(steps, index)):
        index = len(steps) - 1
    return Mistake(index, f"{_shown(word)} never reaches the client", missing=word)


def _held_back(case: TokenizedCase, most: int, steps: Sequence[RecordedStep]) -> Mistake | None:
    """The first step at which a parser is too far behind. A server shows only the late delta."""
    if any(step.given for step in steps):
        behind = 0
        for index, step in enumerate(steps):
            behind += len(_dense(case.without_markers(step.given)))
            behind = max(behind - len(_dense(step.reasoning + step.content)), 0)
            if behind > most:
                return Mistake(index, f"by now {behind} characters are held back")
    for index, step in enumerate(steps):
        if (size := max(len(_dense(step.reasoning)), len(_dense(step.content)))) > most:
            return Mistake(index, f"these {size} characters were held back")
    return None


def _has_moved_past(steps: Sequence[RecordedStep], index: int) -> bool:
    """Whether the parser sends later text. If not, it could still send this step's at the end."""
    return any(step.reasoning or step.content for step in steps[index:-1])


def _sent(steps: Sequence[RecordedStep], side: str) -> str:
    return "".join(getattr(step, side) for step in steps)


def _step_at(pieces: Sequence[str], offset: int) -> int:
    return min(bisect_right(list(accumulate(map(len, pieces))), offset), len(pieces) - 1)


def _dense(text: str) -> str:
    return "".join(text.split())


def _shown(text: str) -> str:
    return quoted(text, _EXCERPT)
