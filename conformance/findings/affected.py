"""Whom a finding affects, from whom each of its failures affects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..core.affects import Affects
from ..core.results import Finding, Result

_MOST_ALTERNATIVES = 3


def with_affected(finding: Finding, results: Sequence[Result]) -> Finding:
    """Results from a file of an older release do not say whom they affect, so nor does this."""
    decisive = [result for result in results if result.failed] or results
    if not decisive or any(result.affects is None for result in decisive):
        return finding
    if default := [result for result in decisive if result.affects == "default"]:
        logged = {shape for result in default for shape in result.logged}
        return replace(
            finding,
            affects="default",
            condition=None,
            clients=tuple(dict.fromkeys(name for result in default for name in result.clients)),
            share=round(sum(shape.share for shape in logged), 6) if logged else None,
        )
    condition = " or ".join(" and ".join(each) for each in conditions(decisive)) or None
    affects: Affects = "some" if condition else "rare"
    return replace(finding, affects=affects, condition=condition, clients=(), share=None)


def conditions(results: Iterable[Result]) -> list[tuple[str, ...]]:
    """The smallest sets of request features with which the chosen clients would meet these."""
    unsent = {result.unsent for result in results if result.affects == "some"}
    smallest = (one for one in unsent if not any(set(other) < set(one) for other in unsent))
    return sorted(smallest, key=lambda one: (len(one), one))[:_MOST_ALTERNATIVES]
