"""Printing what `explain` found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..core.results import Run, Token, Walkthrough
from ..core.text import printable, quoted
from ..core.trace import LEFT_OUT, TraceStep
from .run_screen import print_failure, print_sources
from .terminal import Span, Terminal, outcome_label
from .trace_text import ids_text
from .wording import effect, subject

_PHASE_STYLES = {"reasoning": "blue", "marker": "magenta", "answer": "green", "stop": "dim"}
_TOKEN_HEADINGS = ("#", "id", "token", "phase")
_GATE_HEADINGS = ("step", "draft slot", "mask", "grammar")
_SHOWN_CHARACTERS, _SHOWN_IDS = 48, 6


def print_walkthroughs(walks: Iterable[Walkthrough], run: Run) -> None:
    terminal = Terminal()
    for walk in walks:
        first = walk.results[0]
        terminal.rule(f"{subject(first)}/{first.case}")
        if walk.why:
            terminal.paragraph(f"Why: {walk.why}")
        if walk.prompt is not None:
            terminal.heading("The prompt")
            for line in printable(walk.prompt).replace("\n", "⏎\n").splitlines():
                terminal.line(f"  │ {line}")
        if walk.tokens:
            is_gated = any(token.step is not None for token in walk.tokens)
            headings = (*_TOKEN_HEADINGS, *_GATE_HEADINGS) if is_gated else _TOKEN_HEADINGS
            terminal.heading("The output")
            terminal.table(_token_rows(walk), headings, right_aligned=("#", "id"), indent=1)
        _print_results(terminal, walk)
    print_sources(terminal, run)
    for remark in run.remarks:
        terminal.line(remark)


def _token_rows(walk: Walkthrough) -> Iterator[list[Span]]:
    for index, (token, token_id) in enumerate(zip(walk.tokens, walk.ids, strict=False)):
        if index == walk.boundary:
            yield ["", "", ("── boundary ──", "bold")]
        text = token.text.replace(" ", "␣") or "(part of a character)"
        phase = (token.phase, _PHASE_STYLES[token.phase])
        yield [str(index), str(token_id), text, phase, *_decoding_cells(token)]


def _decoding_cells(token: Token) -> list[str]:
    """The step, the draft slot, the mask and what the grammar did, if the token was decoded."""
    if token.step is None:
        return []
    slot = "-" if token.slot is None else str(token.slot)
    mask = {True: "masked", False: "free", None: "?"}[token.masked]
    if token.refused:
        grammar = "refused"
    elif token.advanced:
        grammar = "advanced"
    else:
        grammar = "-"
    return [str(token.step), slot, mask, grammar]


def _print_results(terminal: Terminal, walk: Walkthrough) -> None:
    terminal.blank_line()
    for result in walk.results:
        label = outcome_label(result.status)
        check = f"{result.check} ({result.backend})" if result.backend else result.check
        if result.status == "pass":
            terminal.line(label, check)
        elif result.status == "skip":
            terminal.line(label, f"{check}: {result.message}")
        else:
            terminal.line(label, f"{check}: {effect(result)}")
            print_failure(terminal, replace(result, why=None, command=None))
            if result.evidence and result.evidence.trace:
                _print_trace(terminal, result.evidence.trace)
    terminal.blank_line()


def _print_trace(terminal: Terminal, trace: Sequence[TraceStep]) -> None:
    """One line for each step. A table would fold the long names of methods."""
    is_of_calls = any(step.text or step.ids for step in trace)
    terminal.line(f"  What the {'parser got and returned' if is_of_calls else 'server sent'}:")
    width = max(len(step.method) for step in trace)
    for step in trace:
        given = [quoted(step.text, _SHOWN_CHARACTERS)] if step.text else []
        if step.ids:
            given.append(f"[{ids_text(step.ids, _SHOWN_IDS)}]")
        if step.returned:
            is_answer = is_of_calls and step.method != LEFT_OUT
            given.append(f"→ {step.returned}" if is_answer else step.returned)
        line = f"{step.method:<{width}}  {' '.join(given)}"
        if step.mistake:
            terminal.line(f"  ✗ {line}", style="bold red")
            terminal.line(f"    {'':<{width}}  first mistake: {step.mistake}", style="red")
        else:
            terminal.line(f"    {line}")
    terminal.blank_line()
