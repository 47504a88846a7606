"""Trying remedies. A remedy is offered only if a full audit with it shows no new failure."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil

from ..core.audit_record import TriedRemedy
from ..core.results import Finding, Result
from ..core.text import counted
from ..engines.remedies import Remedy
from .failures import CheckKey, check_key

# Takes the remedies, a title for the progress bar, and the checks to run (None for all).
RunChecks = Callable[[Sequence[Remedy], str, Collection[CheckKey] | None], list[Result]]

_SAMPLE_PER_FINDING = 6
_MOST_FULL_AUDITS = 3


@dataclass(frozen=True)
class Advice:
    remedies: tuple[Remedy, ...] = ()  # those that are offered
    # For the id of each fixed finding, the remedies that fixed it.
    workarounds: Mapping[str, str] = field(default_factory=dict)
    passes: bool = False  # the audit passes with these remedies
    tried: tuple[TriedRemedy, ...] = ()
    # For the id of a finding, a change that cures it and is not offered, with the reason.
    rejected: Mapping[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        if self.passes:
            return "With the suggested changes, the audit passes."
        if not self.workarounds:
            return ""
        fixed = counted(len(self.workarounds), "finding")
        return f"The suggested changes fix {fixed} and cause no new failures."


@dataclass(frozen=True)
class _Useful:
    remedy: Remedy
    fixed: set[CheckKey]  # what it fixes beyond the remedies before it


@dataclass
class Adviser:
    run_checks: RunChecks
    before: Sequence[Result]
    failures: Mapping[Finding, Sequence[Result]]
    blocking: Callable[[list[Result]], list[Result]]  # picks the results that fail an audit
    # The checks whose requests mean the same with these remedies, so that they are not sent again.
    unaffected_by: Callable[[Sequence[Remedy]], set[CheckKey]] = lambda remedies: set()
    _why_not_offered: dict[str, str] = field(default_factory=dict)  # by a remedy's description
    _rejected: dict[str, str] = field(default_factory=dict)  # becomes `Advice.rejected`

    def advise(self, candidates: Sequence[Sequence[Remedy]]) -> Advice:
        """`candidates` are groups of alternatives. At most one remedy of each group is used."""
        passed_before = {
            check_key(result) for result in self.before if result.status in ("pass", "warn")
        }
        # Checks that an earlier set of remedies made fail. Each later remedy is tried on them too.
        regressions: set[CheckKey] = set()
        for _ in range(_MOST_FULL_AUDITS if self.failures else 0):
            if not (useful := self._useful(candidates, regressions)):
                break
            remedies = [each.remedy for each in useful]
            settled = self.unaffected_by(remedies) & passed_before
            rest = set(map(check_key, self.before)) - settled if settled else None
            results = self.run_checks(remedies, f"Auditing again with: {_describe(useful)}", rest)
            failing = self.blocking(results)
            if not (broken := [result for result in failing if check_key(result) in passed_before]):
                return self._advice(useful, results, passes=not failing)
            self._why_not_offered |= dict.fromkeys(
                (one.description for one in remedies), _breaks(broken)
            )
            for name, change in self._workarounds(useful, results).items():
                self._rejected.setdefault(name, f"{change}; {_breaks(broken)}")
            regressions |= set(map(check_key, _sample(broken)))
        return self._no_remedy()

    def _useful(
        self, candidates: Iterable[Sequence[Remedy]], regressions: set[CheckKey]
    ) -> list[_Useful]:
        """Each remedy that fixes more of a sample of the failures, on top of earlier remedies."""
        sample = {check_key(r) for results in self.failures.values() for r in _sample(results)}
        useful: list[_Useful] = []
        best: set[CheckKey] = set()
        for alternatives in candidates:
            earlier = useful
            for remedy in alternatives:
                kept = [each for each in earlier if not remedy.replaces(each.remedy)]
                remedies, title = [*(each.remedy for each in kept), remedy], remedy.description
                results = self.run_checks(remedies, f"Trying: {title}", sample | regressions)
                fixed = _fixed(sample, results)
                self._why_not_offered[title] = (
                    "another remedy fixes more" if fixed - best else "the failures remain"
                )
                if broken := [r for r in self.blocking(results) if check_key(r) in regressions]:
                    self._why_not_offered[title] = _breaks(broken)
                elif len(fixed) > len(best):
                    added = fixed.difference(*(each.fixed for each in kept))
                    useful, best = [*kept, _Useful(remedy, added)], fixed
                if best == sample:
                    return useful
        return useful

    def _workarounds(self, useful: list[_Useful], results: list[Result]) -> dict[str, str]:
        workarounds = {}
        for finding, failures in self.failures.items():
            keys = set(map(check_key, failures))
            # A majority is enough: in a few of its cases, this bug may have hidden another bug.
            if 2 * len(fixed := _fixed(keys, results)) > len(keys):
                responsible = [each for each in useful if each.fixed & keys]
                rest = "" if fixed == keys else ", though a few of these requests still fail"
                workarounds[finding.id] = _describe(responsible or useful) + rest
        return workarounds

    def _no_remedy(self) -> Advice:
        return Advice(tried=self._tried({}), rejected=self._rejected)

    def _advice(self, useful: list[_Useful], results: list[Result], *, passes: bool) -> Advice:
        if not (workarounds := self._workarounds(useful, results)):
            return self._no_remedy()
        remedies = tuple(each.remedy for each in useful)
        counts = {
            one.description: sum(one.description in text for text in workarounds.values())
            for one in remedies
        }
        return Advice(remedies, workarounds, passes, self._tried(counts), self._rejected)

    def _tried(self, fixed_findings: Mapping[str, int]) -> tuple[TriedRemedy, ...]:
        return tuple(
            TriedRemedy(name, True, f"it fixes {counted(fixed_findings[name], 'finding')}")
            if name in fixed_findings
            else TriedRemedy(name, False, why)
            for name, why in self._why_not_offered.items()
        )


def _describe(useful: Iterable[_Useful]) -> str:
    return ", and ".join(each.remedy.description for each in useful)


def _breaks(broken: Sequence[Result]) -> str:
    return f"it adds a failure for your clients, in {broken[0].case}"


def _sample(results: Sequence[Result]) -> Sequence[Result]:
    return results[:: ceil(len(results) / _SAMPLE_PER_FINDING)]


def _fixed(keys: Collection[CheckKey], results: Iterable[Result]) -> set[CheckKey]:
    """A failure is fixed if its check now passes, warns or no longer applies. A skip is no fix."""
    return set(keys) - {check_key(r) for r in results if r.status not in ("pass", "warn")}
