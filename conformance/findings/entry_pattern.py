"""One entry of a known-failures file: which results it matches, and which it excuses."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cache, cached_property

from ..core.faults import Fault
from ..core.grades import Grade
from ..core.results import KEY_FIELDS, CaseFacts, Result, Run
from ..core.text import printable
from ..suite.known_failures import KnownFailure
from .catalogue.bug import catalogue
from .catalogue.matching import could_show, former_ids, with_facts
from .fault_checks import checks_for
from .finding_id import covers, has_trigger, is_similar, main_fault, triggers

Cases = Mapping[str, CaseFacts]

# Some checks of most cases are always skipped for these reasons. Older files have no code.
_USUAL_SKIPS = ("not-applicable", "not-observable", "needs-an-engine", "inconclusive", None)


@dataclass(frozen=True, eq=False)
class EntryPattern:
    """An entry, for one of its cases. Each case of an entry can become stale separately."""

    entry: KnownFailure
    case: str
    line: int

    @cached_property
    def names(self) -> dict[str, str]:
        names = {field: getattr(self.entry, field) for field in KEY_FIELDS} | {"case": self.case}
        family, slash, case = self.case.rpartition("/")
        # Reports show a case as `family/case`, and that is what people paste.
        if slash and _matches(self.entry.family, family):
            names |= {"family": family, "case": case}
        return names

    def matches(self, names: Sequence[str]) -> bool:
        return all(map(_matches, self.names.values(), names))

    def excuses(self, result: Result, cases: Cases) -> bool:
        """For a result that it matches."""
        # What the catalogue has since found to be intended is still there, and so not stale.
        is_there = result.failed or result.grade is Grade.INTENDED
        if not (is_there and self.entry.allows(result.fault)):
            return False
        listed, found = self.entry.finding, result.finding or ""
        if listed is None or _matches(listed, found):
            return True
        if has_trigger(listed):
            return covers(listed, result, cases)
        facts = cases.get(f"{result.family}/{result.case}", result.facts)
        if any(_matches(listed, old) for old in former_ids(replace(result, facts=facts))):
            return True
        return "*" not in self.case and is_similar(listed, found)  # the case is the trigger

    def hiding_skip(self, results: Sequence[Result], run: Run) -> Result | None:
        """Of the results that it matches, a skip without which the listed failure might show."""
        # A run that gave up says so itself.
        skips = [r for r in results if r.status == "skip" and r.skip != "given-up"]
        skips = [skip for skip in skips if not self._may_fail_elsewhere(skip, run)]
        made = [result for result in results if result.status != "skip"]
        if skips and not self.entry.finding and all(r.check == "template" for r in made):
            return skips[0]
        unusual = (r for r in skips if not _is_usual(r) and self._is_about(r, run))
        for skip in {skip.check: skip for skip in unusual}.values():
            for checks in {checks_for(fault) for fault in self._faults(skip)}:
                if skip.check in checks and not any(
                    result.check in checks and self._is_about(result, run) for result in made
                ):
                    return skip
        return None

    def _may_fail_elsewhere(self, skip: Result, run: Run) -> bool:
        """Whether the listed failure may be in a check that the run's selection left out."""
        if self.entry.finding and skip.skip == "no-tool-parser":
            return False  # no other case would have one
        # An audit has one deployment, and a finding says which engines and families it is about.
        fields = ("case", "check") if run.audits or self.entry.finding else KEY_FIELDS
        narrowed = (field for field in run.narrowed if field in fields and getattr(skip, field))
        return any("*" in self.names[field] for field in narrowed)

    def _faults(self, result: Result) -> list[Fault]:
        """Those that the listed failure may have."""
        listed, faults = self.entry.finding, list(Fault)
        if listed and has_trigger(listed):
            faults = list(filter(None, [main_fault(listed, result)]))
        elif listed:
            matchers = (one for bug in catalogue() if bug.id == listed for one in bug.matchers)
            faults = [fault for matcher in matchers for fault in matcher.fault]
        elif "*" in self.case and not self.entry.is_specific:
            return []  # it does not say what failed, so any check that was made speaks for it
        return [fault for fault in faults if self.entry.allows(fault)]

    def _is_about(self, result: Result, run: Run) -> bool:
        """For a result that it matches: whether the listed failure would show in that check."""
        listed = self.entry.finding
        if listed is None:
            return True
        if has_trigger(listed):
            return triggers(listed, result, run.cases)
        return could_show(listed, with_facts(result, run))

    def reaches_beyond(self, run: Run) -> bool:
        """Whether it may match a failure that the run left out."""
        narrowed = {*run.narrowed, "case"} if run.unfinished else run.narrowed
        return any("*" in self.names[field] for field in narrowed)


def _is_usual(skip: Result) -> bool:
    never_has_tools = skip.skip == "no-tool-parser" and not skip.engine_id.is_real
    return never_has_tools or skip.skip in _USUAL_SKIPS


def names_of(result: Result) -> list[str]:
    """The result's key with unprintable characters escaped, as in reports and YAML files."""
    return [name if name.isprintable() else printable(name) for name in result.key]


def _matches(pattern: str, name: str) -> bool:
    return pattern in ("*", name) or ("*" in pattern and bool(_compiled(pattern).match(name)))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", pattern)))
