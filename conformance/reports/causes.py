"""Grouping failures, so that one bug reads as one paragraph however many cases it breaks."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..findings.order import check_rank
from ..results.faults import Fault
from ..results.run import Result
from .wording import effect as effect

_FAULT_RANK = {fault: rank for rank, fault in enumerate([*Fault, None])}


@dataclass(frozen=True)
class Cause:
    """Results that share engine, parser, family, API, status, known and fault."""

    results: tuple[Result, ...]
    example: Result
    other_examples: tuple[Result, ...]  # one for each other check

    @property
    def cases(self) -> list[str]:
        return sorted({result.case for result in self.results})

    @property
    def checks(self) -> list[str]:
        return [result.check for result in (self.example, *self.other_examples)]


def group_by_cause(results: Iterable[Result]) -> list[Cause]:
    """The failures, errors and warnings: new failures first, then warnings, then known ones."""
    groups = defaultdict(list)
    for r in results:
        if r.failed or r.status == "warn":
            groups[
                r.engine, r.parser, r.family, r.status, r.known, r.fault, r.api or "chat"
            ].append(r)
    return sorted(map(_cause, groups.values()), key=_worst_first)


def _cause(results: list[Result]) -> Cause:
    results.sort(key=lambda result: result.key)
    simplest: dict[str, Result] = {}
    for result in sorted(results, key=_plainest_first):
        simplest.setdefault(result.check, result)
    example, *others = sorted(simplest.values(), key=lambda r: (r.rare, check_rank(r.check)))
    return Cause(tuple(results), example, tuple(others))


def _plainest_first(result: Result) -> tuple[bool, bool, bool, float, int]:
    """An ordinary case, one from a public report, one that sets the switch, a short one."""
    size = len(result.evidence.tokens) if result.evidence else math.inf
    return (
        result.rare,
        not result.refs,
        not result.case.endswith(("[true]", "[false]")),
        size,
        len(result.case),
    )


def _worst_first(cause: Cause) -> tuple[bool, bool, bool, int, tuple[str, ...]]:
    example = cause.example
    return example.known, not example.failed, example.rare, _FAULT_RANK[example.fault], example.key
