"""The ways to cut an output into steps, and shrinking a failure to the simplest of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, combinations, pairwise

from ...core.exchange import Chunking
from ...core.text import quoted
from ...engines.builtin.replay import steps
from .tokenized_case import Spans, TokenizedCase
from .violation import Violation

_WIDTHS = (2, 3, 5)
# These keep an output that is made of markers, or very long, from taking minutes.
_MOST_MARKERS = 8
_MOST_CUTS_AROUND_A_MARKER = 8
_MOST_CUTS_TO_SHRINK = 64


def from_cuts(cuts: Iterable[int], length: int) -> Chunking:
    edges = sorted({0, length, *(cut for cut in cuts if 0 < cut < length)})
    return tuple(end - start for start, end in pairwise(edges))


@lru_cache(maxsize=512)  # more than a family has cases, since each check goes through them all
def chunkings(length: int, markers: Spans, *, exhaustive: bool) -> list[Chunking]:
    """Token by token, all at once, fixed widths, and every way to cut around each marker."""
    ways: list[Iterable[int]] = [range(length), ()]
    ways += [range(0, length, width) for width in (_WIDTHS if exhaustive else _WIDTHS[:2])]
    if exhaustive:
        for start, end in markers[:_MOST_MARKERS]:
            ways += _subsets(range(start, end + 2)[-_MOST_CUTS_AROUND_A_MARKER:])
    return list(dict.fromkeys(from_cuts(cuts, length) for cuts in ways))


def merged_with_the_stop(case: TokenizedCase) -> list[Chunking]:
    """Steps of three tokens, and one step, where the last step also holds the stop token.

    A server under load merges deltas like this. Servers also have separate code for the last delta
    of a stream, so a call that ends in that delta can break although it otherwise works.
    """
    length = len(case.script.ids)
    ends_at_the_stop = not (case.is_cut_off or case.request.fields.get("ignore_eos"))
    if not (case.expect.tool_calls and ends_at_the_stop):
        return []
    return [from_cuts(range(length, 0, -3), length), (length,)]


def first_failure(
    case: TokenizedCase, check: Callable[[Chunking], Violation | None], *, exhaustive: bool
) -> Violation | None:
    length = len(case.script.output_ids)
    usual = chunkings(length, case.marker_spans, exhaustive=exhaustive)
    if not exhaustive:  # a parser class is always told which step is the last
        usual = [*usual, *merged_with_the_stop(case)]
    if case.own_chunking and (violation := check(case.own_chunking)):
        return violation  # it is reported as it was written, and is not shrunk
    for chunking in case.select(usual):
        if violation := check(chunking):
            return shrink(chunking, violation, check) if exhaustive else violation
    return None


def shrink(
    chunking: Chunking, violation: Violation, check: Callable[[Chunking], Violation | None]
) -> Violation:
    """Add every cut that keeps the fault. The tokens that still share a step are its cause."""
    length, cuts = sum(chunking), set(accumulate(chunking))
    missing = [cut for cut in range(1, length) if cut not in cuts]
    stride = -(-len(missing) // _MOST_CUTS_TO_SHRINK) or 1
    for index in range(0, len(missing), stride):
        finer = cuts.union(missing[index : index + stride])
        if (still := check(from_cuts(finer, length))) and still.fault == violation.fault:
            cuts, violation = finer, still
    return violation


def describe(case: TokenizedCase, chunking: Chunking) -> str:
    together = [case.text(start, end) for start, end in steps(chunking) if end - start > 1]
    if not together:
        return "token by token"
    has_the_stop = sum(chunking) > len(case.script.output_ids)
    stop = ", with the stop token in the last" if has_the_stop else ""
    if len(together) > 2 or has_the_stop:
        return f"in steps of up to {max(chunking)} tokens{stop}"
    return f"when {' and '.join(quoted(text, 60) for text in together)} arrives in one step"


def _subsets(cuts: range) -> Iterator[tuple[int, ...]]:
    for size in range(len(cuts) + 1):
        yield from combinations(cuts, size)
