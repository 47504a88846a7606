"""What a parser was given and what it returned, call by call."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .exchange import ToolCall
from .text import counted, quoted, tail

LEFT_OUT = "…"  # the method of a step that stands for many
_STEPS_BEFORE, _STEPS_AFTER = 24, 5  # around the mistake
_MOST_CHARACTERS, _MOST_IDS = 240, 48


@dataclass(frozen=True, slots=True)
class TraceStep:
    """One call to a parser. For a server, it is one event of the stream."""

    method: str
    text: str  # the delta text, or the whole output
    ids: tuple[int, ...]
    returned: str
    mistake: str = ""  # on the first step that went wrong, what is wrong with it


@dataclass(frozen=True, slots=True)
class RecordedStep:
    """A step of a trace, with what it added to the client's reply."""

    shown: TraceStep
    given: str = ""  # the output's text that was new in this step
    reasoning: str = ""
    content: str = ""
    calls: tuple[ToolCall, ...] = ()  # all that the client has so far


@dataclass(frozen=True, slots=True)
class Recording:
    steps: Sequence[RecordedStep]
    is_summed: bool = False  # the last step holds the sum of the deltas, and no other holds any


def describe_delta(reasoning: str, content: str, calls: Sequence[ToolCall] = ()) -> str:
    parts = [f"reasoning {quoted(reasoning)}"] if reasoning else []
    if content:
        parts.append(f"content {quoted(content)}")
    for call in calls[:_STEPS_AFTER]:
        if call.name:
            parts.append(f"call {quoted(call.name)}")
        if call.arguments:
            parts.append(f"arguments {quoted(call.arguments)}")
    return ", ".join(parts) or "nothing"


def bounded(steps: Sequence[TraceStep]) -> tuple[TraceStep, ...]:
    """The steps around the mistake, each with only the end of a long text or list of ids."""
    wrong = next((n for n, step in enumerate(steps) if step.mistake), len(steps) - 1)
    start, end = max(wrong - _STEPS_BEFORE, 0), wrong + 1 + _STEPS_AFTER
    kept = [
        replace(step, text=tail(step.text, _MOST_CHARACTERS), ids=step.ids[-_MOST_IDS:])
        for step in steps[start:end]
    ]
    return (*_left_out(start), *kept, *_left_out(len(steps) - end))


def _left_out(count: int) -> list[TraceStep]:
    return [TraceStep(LEFT_OUT, "", (), f"{counted(count, 'step')} left out")] if count > 0 else []
