"""When a bug shows: the fewest traits that tell its cases from the neighbours that pass."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from .traits import rank

Traits = frozenset[str]

_MOST_TRAITS = 2
_MOST_ALTERNATIVES = 2
# A sentence may be wrong for a few cases, where another fault or a cut hides this one.
LEAST_SHARE = 0.8
_WORTH_OF_A_TRAIT = 0.9  # a longer sentence must explain more


@dataclass(frozen=True)
class Condition:
    """It holds for a case with all the traits of any alternative. With none, it is not known."""

    alternatives: tuple[tuple[str, ...], ...] = ()
    is_whole: bool = True  # false where it explains only the greater part of the failures

    def holds_for(self, traits: Traits) -> bool:
        return any(traits.issuperset(needed) for needed in self.alternatives)


class _Candidate(NamedTuple):
    traits: tuple[str, ...]
    failing: int  # the failing cases that have them, as bits
    passing: int  # how many passing cases have them


def learn(failing: Sequence[Traits], passing: Sequence[Traits]) -> Condition:
    """Take the alternative that explains most of the failures, until few are left."""
    names = sorted(frozenset[str]().union(*failing), key=rank)
    at_fault, sound = _CaseSets(failing, names), _CaseSets(passing, names)
    candidates = [
        _Candidate(needed, at_fault.having(needed), sound.having(needed).bit_count())
        for size in range(_MOST_TRAITS + 1)
        for needed in combinations(names, size)
    ]
    chosen: list[tuple[str, ...]] = []
    left = everything = at_fault.having(())
    while len(chosen) < _MOST_ALTERNATIVES and (best := _best(candidates, left, LEAST_SHARE)):
        chosen.append(best.traits)
        left &= ~best.failing
        if left.bit_count() <= len(failing) * (1 - LEAST_SHARE):
            return Condition(tuple(chosen))
    broad = [one for one in candidates if one.traits and one.failing.bit_count() * 2 > len(failing)]
    rough = _best(broad, everything, 0.5)
    return Condition((rough.traits,) if rough else (), is_whole=False)


def _best(candidates: Sequence[_Candidate], cases: int, least_share: float) -> _Candidate | None:
    """Of those whose cases fail at least so often, the one that fits these cases best."""

    def merit(candidate: _Candidate) -> float:
        explained = (candidate.failing & cases).bit_count()
        share = explained / (explained + candidate.passing) if explained else 0
        cost = _WORTH_OF_A_TRAIT ** len(candidate.traits)
        return explained * share**2 * cost if share >= least_share else 0

    best = max(candidates, key=merit, default=None)
    return best if best and merit(best) else None


class _CaseSets:
    """The cases that have each trait, as the bits of a number: thousands are compared at once."""

    def __init__(self, cases: Sequence[Traits], names: Collection[str]) -> None:
        self._all = (1 << len(cases)) - 1
        self._having = dict.fromkeys(names, 0)
        for place, traits in enumerate(cases):
            for name in traits.intersection(names):
                self._having[name] |= 1 << place

    def having(self, needed: tuple[str, ...]) -> int:
        cases = self._all
        for name in needed:
            cases &= self._having[name]
        return cases
