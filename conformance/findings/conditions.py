"""When a bug shows: the fewest traits that tell its cases from the neighbours that pass."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

from .traits import rank

Traits = frozenset[str]

_MOST_TRAITS = 2
_MOST_ALTERNATIVES = 2
# A sentence may be wrong for a few cases, where another fault or a cut hides this one.
_LEAST_SHARE = 0.8


@dataclass(frozen=True)
class Condition:
    """It holds for a case with all the traits of any alternative. With none, it is not known."""

    alternatives: tuple[tuple[str, ...], ...] = ()
    is_whole: bool = True  # false where it explains only the greater part of the failures

    def holds_for(self, traits: Traits) -> bool:
        return any(traits.issuperset(needed) for needed in self.alternatives)


def learn(failing: Sequence[Traits], passing: Sequence[Traits]) -> Condition:
    """Take the alternative that explains most of the failures, until few are left."""
    names = sorted(frozenset[str]().union(*failing), key=rank)
    at_fault, sound = _CaseSets(failing, names), _CaseSets(passing, names)
    candidates = [
        (needed, at_fault.having(needed), sound.having(needed).bit_count())
        for size in range(_MOST_TRAITS + 1)
        for needed in combinations(names, size)
    ]
    chosen: list[tuple[str, ...]] = []
    left = at_fault.having(())
    while left.bit_count() > len(failing) * (1 - _LEAST_SHARE):
        merits = {
            needed: explained - wrong * 2
            for needed, cases, wrong in candidates
            if (explained := (cases & left).bit_count())
            and explained >= (explained + wrong) * _LEAST_SHARE
        }
        if not merits or len(chosen) == _MOST_ALTERNATIVES:
            is_most = left.bit_count() * 2 < len(failing)
            return Condition(tuple(chosen) if is_most else (), is_whole=False)
        # A second trait must earn its place.
        chosen.append(max(merits, key=lambda needed: merits[needed] * 0.9 ** len(needed)))
        left &= ~at_fault.having(chosen[-1])
    return Condition(tuple(chosen))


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
