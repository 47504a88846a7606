"""The calls that a parser or a grammar backend got, as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..core.text import one_line, quoted
from ..core.trace import LEFT_OUT, TraceStep

_MAX_IDS = 24
_MAX_TEXT_LENGTH = 200


def grammar_and_calls(trace: Sequence[TraceStep]) -> tuple[str, Sequence[TraceStep]]:
    """A backend's trace starts with the call that compiled its grammar. A parser's has none."""
    if trace and trace[0].method == "compile":
        return trace[0].text, trace[1:]
    return "", trace


def trace_lines(steps: Sequence[TraceStep]) -> Iterator[str]:
    """The steps are not numbered, because a long trace has lost its first ones."""
    for step in steps:
        yield f"[{one_line(step.returned)}]" if step.method == LEFT_OUT else _call(step)
        if step.mistake:
            yield f"  ^ wrong: {one_line(step.mistake)}"


def ids_text(ids: Sequence[int], most: int = _MAX_IDS) -> str:
    """The last ids are shown, because a trace keeps only the end of a long list."""
    return ("…, " if len(ids) > most else "") + ", ".join(map(str, ids[-most:]))


def _call(step: TraceStep) -> str:
    words = [one_line(step.method)]
    if step.text:
        words.append(quoted(step.text, _MAX_TEXT_LENGTH))
    if step.ids:
        words.append(f"[{ids_text(step.ids)}]")
    if step.returned:
        words.append(f"-> {one_line(step.returned)}")
    return " ".join(words)
