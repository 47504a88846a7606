"""The order in which reports list checks, results and findings."""

import math
from collections.abc import Container

from ..core.faults import Fault
from ..core.results import Finding, Result

# From the check whose failure explains most, to the one whose failure mostly follows from others.
CHECK_ORDER = (
    *("template", "prompt", "no-delimiter", "boundary", "gate", "forced"),
    *("split", "stream", "calls", "rendering", "protocol", "buffering"),
    *("termination", "isolation", "cost"),
    *("schema", "reasoning", "markers", "switch"),  # the probe's
)
_FAULTS = list(Fault)


def check_rank(check: str) -> tuple[int, str]:
    return CHECK_ORDER.index(check) if check in CHECK_ORDER else len(CHECK_ORDER), check


def simplest_first(result: Result, traits: int = 0) -> tuple[object, ...]:
    """A sort key that prefers new failures in short, ordinary cases that have a public report."""
    return (
        not result.failed,
        result.known,
        result.affects == "rare" if result.affects else result.rare,
        result.affects == "some",
        result.api not in (None, "chat"),
        result.check == "no-delimiter",  # it has no request to show
        traits,
        check_rank(result.check),
        not result.refs,
        not result.case.endswith(("[true]", "[false]")),
        len(result.evidence.tokens) if result.evidence else math.inf,
        len(result.case),
        result.key,
    )


def worst_first(finding: Finding, newest: Container[str]) -> tuple[object, ...]:
    """A sort key. A bug that the newest release still has comes before a bug that is fixed."""
    harm = _FAULTS.index(finding.faults[0]) if finding.faults else len(_FAULTS)
    is_rare = finding.affects == "rare" if finding.affects else finding.rare
    reach = is_rare, finding.affects == "some"
    weight = finding.known, finding.advisory, *reach, finding.engine not in newest
    return *weight, harm, -finding.results, finding.id
