"""Feeding an output to a parser step by step. Generators, so that requests can be interleaved."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, pairwise

from ...exchange import Chunking, Ids, Script
from .calls import Calls, EngineIds


def steps(chunking: Chunking) -> Iterator[tuple[int, int]]:
    """Where each step starts and ends in the output."""
    return pairwise(accumulate(chunking, initial=0))


def answers(parser: Calls, script: Script, *, streaming: bool = True) -> Iterator[bool]:
    """Whether reasoning has ended: at the prompt, then after each step, until the first true."""
    ids = EngineIds(script.prompt_ids)
    yield (ended := parser.ended(ids))
    for start, end in steps(script.steps):
        if ended:
            return
        delta = script.output_ids[start:end]
        list.extend(ids, delta)
        yield (ended := parser.ended_in(ids, delta) if streaming else parser.ended(ids))


def pieces(script: Script, lag: int) -> Iterator[tuple[str, Ids]]:
    """Each step's text and ids. The text runs `lag` characters behind, until the last."""
    held = ""
    for start, end in steps(script.steps):
        held += "".join(script.output_texts[start:end])
        sent = len(held) if end == len(script.output_ids) else max(len(held) - lag, 0)
        yield held[:sent], script.output_ids[start:end]
        held = held[sent:]


def deltas(parser: Calls, script: Script, lag: int = 0) -> Iterator[tuple[str, str]]:
    """The reasoning and the content that the client receives in each step, and at the end."""
    if parser.has("is_reasoning_end") and parser.ended(EngineIds(script.prompt_ids)):
        yield "", "".join(script.output_texts)
        return
    parser.start(script.prompt_ids)
    text, ids, end = "", EngineIds(), 0
    for delta_text, new_ids in pieces(script, lag):
        delta_ids, end = EngineIds(new_ids), end + len(new_ids)
        previous_text, text = text, text + delta_text
        previous_ids, ids = ids, EngineIds(script.output_ids[:end])
        yield parser.delta(previous_text, text, delta_text, previous_ids, ids, delta_ids)
    yield parser.finish()
