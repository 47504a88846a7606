"""Whether a release fixes a failing request.

A finding's `fixed_in` speaks of one bug. The same request may meet another bug in that release,
so every report says what holds for the requests that it shows.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Literal, NamedTuple

from ..core.engine_id import EngineId
from ..core.faults import Fault
from ..core.results import Finding, Result, Run
from ..core.text import counted
from ..engines.registry import product_of
from ..engines.releases import known_releases
from ..findings.catalogue.bug import catalogue
from ..findings.catalogue.matching import recognise, with_facts
from ..findings.catalogue.release_order import release_order
from ..findings.releases import by_age
from .release_status import ReleaseHistory

# `fixed`: the bug is fixed, and this request is not known to fail in that release.
# `still-fails`: the bug is fixed, but this request meets another one in that release or later.
FixState = Literal["fixed", "still-fails", "unfixed", "unknown", "no-bug"]


class FixStatus(NamedTuple):
    state: FixState
    text: str  # follows the label "Fixed in"


class FixStatuses:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._findings = {finding.id: finding for finding in run.findings}
        self._of_findings: dict[str, FixStatus | None] = {}

    @cached_property
    def history(self) -> ReleaseHistory:
        return ReleaseHistory(self._run.results)

    def of_finding(self, finding: Finding) -> FixStatus | None:
        """None for the built-in engine, which has no releases."""
        if finding.id not in self._of_findings:
            self._of_findings[finding.id] = self._of_finding(finding)
        return self._of_findings[finding.id]

    def of_request(self, finding: Finding, result: Result) -> FixStatus | None:
        status = self.of_finding(finding)
        if status is None or status.state != "fixed":
            return status
        fix = str(EngineId(result.engine_id.name, status.text))
        history = self.history
        later = [e for e in history.releases_of(result) if not _is_older(e, fix)]
        checked = [engine for engine in later if history.same_check(result, engine)]
        failures = [
            other
            for engine in later
            for other in history.checks_of_request(result, engine)
            if other.failed or (other.at_fault and not result.failed)
        ]
        if failures:
            return self._still_fails(status.text, failures[-1], checked)
        if checked:
            return FixStatus(
                "fixed", f"{_named(status.text)}. This request passes on {_named(checked[0])}."
            )
        return self._by_the_catalogue(result, fix)

    def fixed_in(self, finding: Finding, results: Sequence[Result]) -> str | None:
        """The release with the fix, with a warning if it does not cure all of these results."""
        if finding.fixed_in and self.caveat(finding, results):
            return f"{finding.fixed_in}, where some of these requests meet another bug"
        return finding.fixed_in

    def caveat(self, finding: Finding, results: Sequence[Result]) -> str:
        """What the finding's fix does not cure among these results. Empty if it cures all."""
        statuses = ((result.case, self.of_request(finding, result)) for result in results)
        left = [(case, fix.text) for case, fix in statuses if fix and fix.state == "still-fails"]
        if not left:
            return ""
        (case, text), failures = left[0], counted(len(results), "failure")
        return f"Not enough for {len(left)} of its {failures}, such as `{case}`. {text}"

    def _of_finding(self, finding: Finding) -> FixStatus | None:
        engine = EngineId.parse(finding.engine)
        if not engine.is_real:
            return None
        if Fault.MISSING_FEATURE in finding.faults:
            return FixStatus("no-bug", "No release is needed: the server's command lacks a flag.")
        if finding.fixed_in and _is_older(finding.engine, f"{engine.name} {finding.fixed_in}"):
            return FixStatus("fixed", finding.fixed_in)
        confirmed = [bug.last_confirmed for bug in catalogue() if bug.id == finding.id]
        last = by_age([finding.engine, *(f"{engine.name} {one}" for one in confirmed)])[-1]
        tested = by_age([*_measured(engine.name), *self.history.releases.get(engine.name, ())])
        knows_the_releases = len(tested) > 1 or _measured(engine.name)
        if knows_the_releases and not _is_older(last, tested[-1]):
            return FixStatus("unfixed", f"Not fixed: {_named(last)}, the newest tested, has it.")
        return FixStatus("unknown", f"Unknown: last seen on {_named(last)}, and no fix is known.")

    def _still_fails(self, fixed_in: str, failure: Result, checked: list[str]) -> FixStatus:
        verb = "fails" if failure.failed else "gets a warning"
        text = f"The bug is fixed in {_named(fixed_in)}, but this request still {verb} on "
        text += _named(failure.engine)
        if passing := [engine for engine in checked if _is_older(failure.engine, engine)]:
            text += f" (it passes on {_named(passing[0])})"
        other = self._findings.get(failure.finding or "")
        return FixStatus("still-fails", f"{text}: {other.title if other else failure.message}")

    def _by_the_catalogue(self, result: Result, fix: str) -> FixStatus:
        """Nothing was run on the fix, so ask whether such a failure is a known bug there too."""
        fixed_in = _named(EngineId.parse(fix).version)
        newest = [e for e in _measured(result.engine_id.name)[-1:] if _is_older(fix, e)]
        for engine in (*newest, fix):
            bug = recognise(replace(with_facts(result, self._run), engine=engine))
            if bug and bug.id != result.finding:
                text = f"The bug is fixed in {fixed_in}, but on {_named(engine)} this request "
                return FixStatus("still-fails", f"{text}probably meets another bug: {bug.title}")
        return FixStatus("fixed", f"{fixed_in}. This report has no run of this request there.")


def _named(release: str) -> str:
    """A label comes from a results file, so it is marked as code, where markup has no effect."""
    return "`" + release.replace("`", "'") + "`"


@cache
def _measured(name: str) -> list[str]:
    """The releases on which the catalogue was measured, oldest first."""
    known = known_releases().get(product_of(name))
    return [f"{name} {version}" for version in known.matrix] if known else []


def _is_older(label: str, other: str) -> bool:
    """`0.24.0` and `0.24.0+cpu` are builds of one release, so neither is older."""
    return release_order(label.partition("+")[0]) < release_order(other.partition("+")[0])
