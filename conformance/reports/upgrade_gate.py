"""The answer of `diff`: which changes stop an upgrade, and which are only listed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..core.results import Finding, Result, Run
from ..core.text import counted, listed, one_line
from ..findings.affected import with_affected
from ..findings.lost_results import concerning_the_clients
from ..findings.order import simplest_first
from .affected_text import who_is_affected
from .changes import Changes
from .wording import subject


@dataclass(frozen=True)
class ChangedFinding:
    """The results of one finding that changed in the same way."""

    finding: Finding
    results: list[Result]  # the simplest first
    remark: str = ""
    services: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return one_line(self.finding.title + (f" ({self.remark})" if self.remark else ""))

    @property
    def affected(self) -> str:
        """Empty if the results file does not say."""
        if not all(result.affects for result in self.results):
            return "only rare cases" if all(result.rare for result in self.results) else ""
        return one_line(who_is_affected(with_affected(self.finding, self.results), self.results))

    @property
    def known_reasons(self) -> str:
        reasons = (result.known_reason for result in self.results if result.known_reason)
        return one_line("; ".join(dict.fromkeys(reasons)))


@dataclass(frozen=True)
class UpgradeGate:
    changes: Changes
    new: Run
    strict: bool

    @cached_property
    def blocking(self) -> list[ChangedFinding]:
        return self._broken(r for r in self.changes.broke if r.fails_a_gate(strict=self.strict))

    @cached_property
    def others(self) -> list[ChangedFinding]:
        """The regressions that would fail only with `--strict`."""
        failures = (result for result in self.changes.broke if not result.known)
        return self._broken(r for r in failures if not r.fails_a_gate(strict=self.strict))

    @cached_property
    def accepted(self) -> list[ChangedFinding]:
        return self._broken(result for result in self.changes.broke if result.known)

    @cached_property
    def fixed(self) -> list[ChangedFinding]:
        whole = self.changes.fixed_findings
        return [
            ChangedFinding(finding, results, "" if finding.id in whole else "in part")
            for finding, results in _by_finding(self.changes.fixed, self.changes.before)
        ]

    @cached_property
    def unchecked(self) -> dict[str, list[Result]]:
        """By parser, engine and family. The results that leave no verdict come first."""
        needed, groups = {result.key for result in self._needed}, defaultdict(list)
        for result in sorted(self.changes.unchecked, key=lambda r: r.key not in needed):
            groups[subject(result)].append(result)
        return groups

    @cached_property
    def problems(self) -> list[str]:
        """Why there is no verdict."""
        found = [f"the new run has no verdict: {reason}" for reason in self.new.unfinished[:1]]
        if not self.changes.compared:
            found.append("the two files have no checked result in common")
        elif self._needed:
            found.append(
                f"the new run lacks or skips {counted(len(self._needed), 'result')} that the old "
                "run checked, and its selection options do not explain that"
            )
        if self.changes.lost_tools:
            found.append(f"tool calls are no longer checked in {listed(self.changes.lost_tools)}")
        return list(map(one_line, found))

    @property
    def exit_status(self) -> int:
        if self.new.own_failure or self.new.server_left_out:
            return 2
        return 1 if self.blocking else 2 if self.problems else 0

    @property
    def verdict(self) -> str:
        if self.exit_status == 2:
            return "No verdict"
        found = counted(len(self.blocking), "regression") if self.blocking else "No regression"
        is_for_all = self.strict or not (self.others or self.new.audits or self._lost_for_others)
        return found if is_for_all else f"{found} for the chosen clients"

    @property
    def remarks(self) -> Iterator[str]:
        """The sentences that follow the verdict."""
        if self.others:
            yield f"{counted(len(self.others), 'other regression')} would fail only with --strict."
        if self.accepted:
            yield f"The known failures accept {counted(len(self.accepted), 'regression')}."
        if self._lost_for_others and not self._needed:
            lost = counted(self._lost_for_others, "result")
            yield f"The new run lacks or skips {lost} for requests that these clients do not send."
        if remaining := self._remaining:
            yield f"The chosen clients still meet {counted(remaining, 'older finding')}."
        if self.new.keyword:
            yield "The new run has only the cases that -k kept."

    @property
    def totals(self) -> list[str]:
        changes = self.changes
        return [
            f"{counted(len(changes.new_findings), 'new finding')}, "
            f"{len(changes.fixed_findings):,} fixed",
            f"{len(changes.broke):,} broke, {len(changes.fixed):,} fixed, "
            f"{len(changes.unchecked):,} no longer checked; "
            f"{counted(changes.compared, 'result')} in both runs",
        ]

    @cached_property
    def _needed(self) -> list[Result]:
        lost = self.changes.lost
        return lost if self.strict else concerning_the_clients(lost, self.new.audits)

    @property
    def _lost_for_others(self) -> int:
        return len(self.changes.lost) - len(self._needed)

    @property
    def _remaining(self) -> int:
        """No regression does not mean safe."""
        met = {r.finding for r in self.new.results if r.fails_a_gate(strict=False)}
        return len(met - {result.finding for result in self.changes.broke})

    def _broken(self, results: Iterable[Result]) -> list[ChangedFinding]:
        changes, new = self.changes, self.changes.new_findings
        return [
            ChangedFinding(
                finding,
                own,
                "a new finding" if finding.id in new else "now fails in more places",
                tuple(dict.fromkeys(name for r in own for name in changes.services[r.key])),
            )
            for finding, own in _by_finding(results, changes.after)
        ]


def _by_finding(
    results: Iterable[Result], findings: dict[str | None, Finding]
) -> Iterator[tuple[Finding, list[Result]]]:
    groups = defaultdict(list)
    for result in sorted(results, key=simplest_first):
        groups[result.finding].append(result)
    return ((finding, groups[name]) for name, finding in findings.items() if name in groups)
