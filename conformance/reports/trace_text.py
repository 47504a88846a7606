"""The calls that a parser or a grammar backend got, as a bug report shows them."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.text import counted, one_line, quoted
from ..core.trace import TraceStep

_BEFORE, _AFTER = 20, 3  # steps that are shown around the first mistake
_MAX_IDS = 24
_MAX_TEXT_LENGTH = 200


def grammar_and_calls(trace: Sequence[TraceStep]) -> tuple[str, Sequence[TraceStep]]:
    """A backend's trace starts with the call that compiled its grammar. A parser's has none."""
    if trace and trace[0].method == "compile":
        return trace[0].text, trace[1:]
    return "", trace


def trace_lines(steps: Sequence[TraceStep]) -> list[str]:
    """A long trace keeps the steps around its first mistake, or else its end."""
    wrong = next((index for index, step in enumerate(steps) if step.mistake), len(steps))
    start, end = max(wrong - _BEFORE, 0), wrong + 1 + _AFTER
    lines = [f"[{counted(start, 'earlier call')}]"] if start else []
    for number, step in enumerate(steps[start:end], start + 1):
        lines.append(f"{number}. {_call(step)}")
        if step.mistake:
            lines.append(f"   ^ wrong: {one_line(step.mistake)}")
    if len(steps) > end:
        lines.append(f"[{counted(len(steps) - end, 'later call')}]")
    return lines


def ids_text(ids: Sequence[int]) -> str:
    more = f", and {len(ids) - _MAX_IDS} more" if len(ids) > _MAX_IDS else ""
    return ", ".join(map(str, ids[:_MAX_IDS])) + more


def _call(step: TraceStep) -> str:
    words = [one_line(step.method)]
    if step.text:
        words.append(quoted(step.text, _MAX_TEXT_LENGTH))
    if step.ids:
        words.append(f"[{ids_text(step.ids)}]")
    if step.returned:
        words.append(f"-> {one_line(step.returned)}")
    return " ".join(words)
