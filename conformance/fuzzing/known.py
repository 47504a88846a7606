"""Naming the catalogued bug that a generated case has met.

Most of the catalogue's signs name a bundled case. So a failure is known if a bundled case with no
trait that the generated one lacks fails the same check on this very engine, and the catalogue
knows that failure.
"""

from __future__ import annotations

from functools import cached_property
from typing import cast

from ..catalogue.bug import Bug
from ..catalogue.matching import recognise
from ..findings.conditions import Traits
from ..findings.likeness import Likeness, trigger_of
from ..findings.traits import traits_of
from ..formats.spelling import spelled_out
from ..results.run import Result
from ..running.plan import Task
from ..running.side_by_side import run_side_by_side
from ..suite.bundled import load_bundled_cases
from ..suite.case_file import CaseEntry
from ..suite.cases import Case
from ..suite.family import Family
from .judge import Judge, Order


class KnownBugs:
    """Those of one parser on one family."""

    def __init__(self, judge: Judge, parser: str, family: Family) -> None:
        self._judge, self._parser, self._family = judge, parser, family
        self._results: dict[Task, Result] = {}

    def behind(self, result: Result) -> Bug | None:
        if result.engine == "builtin":
            return None
        seen = Likeness.of(result)
        if bug := recognise(result):
            return bug
        met = [
            (Likeness.of(k), bug) for k in self._kin(result, seen.trigger) if (bug := recognise(k))
        ]
        alike = [bug for kin, bug in met if kin.explains(seen)]
        # Once a bug is set off, how it harms depends on the rest of the text.
        set_off = [bug for kin, bug in met if kin.trigger and kin.fails >= seen.fails]
        return next(iter(alike or set_off), None)

    def _kin(self, result: Result, traits: Traits) -> list[Result]:
        """What its check says of the bundled cases with no other traits. Each is run once."""
        cases = (case for case, trigger in self._bundled if trigger <= traits)
        tasks = [t for c in cases for t in self._judge.begin(Order(self._parser, c, like=result))]
        due = [task for task in tasks if task not in self._results]
        self._results |= zip(due, run_side_by_side(self._judge, due), strict=True)
        return [self._results[task] for task in tasks]

    @cached_property
    def _bundled(self) -> list[tuple[Case, Traits]]:
        """The most particular first."""
        judge, family = self._judge, self._family
        written = load_bundled_cases(judge.families, {family.name})
        spelled = spelled_out(written, lambda: judge.stated(family))
        cases = [cast(Case, case) for case in spelled if isinstance(case.entry, CaseEntry)]
        return sorted(((c, trigger_of(traits_of(c))) for c in cases), key=lambda p: -len(p[1]))
