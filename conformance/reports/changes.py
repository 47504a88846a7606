"""What changed between two runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..core.affects import REACH
from ..core.results import KEY_FIELDS, Finding, Result, Run
from ..findings.catalogue.matching import with_current_ids
from ..findings.known_failures import KnownFailures
from .pairing import Key, Pairing


@dataclass(frozen=True)
class Changes:
    # Fails now. Before, it passed, was not checked, had another bug, or affected fewer requests.
    # It is `known` only if the known failures that were given to `compare` accept it.
    broke: list[Result]
    services: dict[Key, list[str]]  # in which each of those broke, if several were audited
    fixed: list[Result]
    unchecked: list[Result]  # checked before; now skipped or absent
    lost: list[Result]  # the unchecked results that the new run's selection does not explain
    lost_tools: list[str]  # the services whose tool calls are no longer checked
    compared: int  # results that both runs checked
    before: dict[str | None, Finding]  # the findings that fail each run, by id
    after: dict[str | None, Finding]

    @property
    def new_findings(self) -> set[str | None]:
        return {result.finding for result in self.broke} - self.before.keys()

    @property
    def fixed_findings(self) -> set[str | None]:
        """Findings that fail nowhere now, and whose earlier failures were all checked again."""
        unsure = {result.finding for result in self.unchecked if result.failed}
        return {result.finding for result in self.fixed} - self.after.keys() - unsure


def compare(old: Run, new: Run, known: KnownFailures | None = None) -> Changes:
    """Both runs must have their findings."""
    old, new = with_current_ids(old), with_current_ids(new)
    pairing, earlier = Pairing(old, new), _failing(old)
    broke, services = [], {}
    for failure in (result for result in new.results if result.failed):
        pairs = pairing.with_predecessors(failure)
        if worse := {name: now for name, was, now in pairs if _is_worse(was, now, earlier)}:
            widest = max(worse.values(), key=lambda now: REACH[now.affects or "default"])
            unmarked = replace(widest, known=False, known_reason=None)
            broke.append(known.mark(unmarked, new.cases) if known else unmarked)
            services[failure.key] = [name for name in worse if name]
    fixed, unchecked = [], []
    for was in pairing.before.values():
        if not (successors := pairing.successors(was)):
            unchecked.append(was)
        elif was.failed and not any(now.failed for now in successors):
            fixed.append(replace(was, engine=successors[0].engine))
    is_selected = _selection(new)
    return Changes(
        broke=broke,
        services=services,
        fixed=fixed,
        unchecked=unchecked,
        lost=[result for result in unchecked if is_selected(result.key)],
        lost_tools=[
            now.service
            for was, now in pairing.audits
            if now.service and was.checks_tools and not now.checks_tools
        ],
        compared=len(pairing.before) - len(unchecked),
        before=earlier,
        after=_failing(new),
    )


def _is_worse(was: Result | None, now: Result, earlier: dict[str | None, Finding]) -> bool:
    """That the new run knew a failure does not excuse it where the check passed before."""
    if was and not was.failed:
        return True
    if was is None or now.known:
        return not now.known
    if was.affects and now.affects and REACH[now.affects] > REACH[was.affects]:
        return True
    # An inferred finding id can change with the selection, so the fault must differ too.
    is_another_bug = was.fault != now.fault or earlier[was.finding].catalogued
    return is_another_bug and now.finding not in earlier


def _failing(run: Run) -> dict[str | None, Finding]:
    return {finding.id: finding for finding in run.findings if not finding.advisory}


def _selection(run: Run) -> Callable[[Key], bool]:
    """A test of whether the run's selection, such as -k or --family, includes a result's key."""
    indexes = [KEY_FIELDS.index(field) for field in run.narrowed]
    chosen = {index: {result.key[index] for result in run.results} for index in indexes}
    return lambda key: all(key[index] in chosen[index] for index in indexes)
