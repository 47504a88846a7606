"""What came of a failing check in each release: the bug, a pass, another fault, or no check."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from ..core.engine_id import EngineId
from ..core.results import Result
from ..findings.releases import real_engines

# `other`: the check failed with another finding, which may hide this finding.
ReleaseStatus = Literal["has", "passes", "other", "unchecked"]


def releases(results: Iterable[Result]) -> dict[str, list[str]]:
    """The real engines of a run, by product, oldest first."""
    found = defaultdict(list)
    for engine in real_engines({result.engine for result in results}):
        found[EngineId.parse(engine).name].append(engine)
    return dict(found)


class ReleaseHistory:
    """Looks up a result's check, or its whole request, in the other releases of a run."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.releases = releases(results)
        self._by_request: dict[tuple[str, ...], list[Result]] = defaultdict(list)
        for result in results:
            if result.status != "skip":
                self._by_request[_request(result, result.engine)].append(result)

    def releases_of(self, result: Result) -> list[str]:
        return self.releases.get(result.engine_id.name, [])

    def checks_of_request(self, result: Result, engine: str) -> list[Result]:
        """Each check that was made of this result's request in that release."""
        return self._by_request.get(_request(result, engine), [])

    def same_check(self, result: Result, engine: str) -> Result | None:
        checks = self.checks_of_request(result, engine)
        same = (r for r in checks if r.check == result.check and r.backend == result.backend)
        return next(same, None)

    def statuses(self, result: Result) -> tuple[ReleaseStatus, ...]:
        """One for each release of the result's product, oldest first."""
        others = (self.same_check(result, engine) for engine in self.releases_of(result))
        return tuple(_status(result, other) for other in others)


def _request(result: Result, engine: str) -> tuple[str, ...]:
    return engine, result.parser, result.family, result.case, result.api or "chat"


def _status(result: Result, other: Result | None) -> ReleaseStatus:
    if other is None:
        return "unchecked"
    if other.status == "pass":
        return "passes"
    return "has" if other.finding == result.finding else "other"
