"""The id of a finding that is not in the catalogue. It says which failures the finding covers.

In `MyParser-gate-late@gemma4+thinking-off~3f9a`, the parser and the main symptom come first. The
families and the traits that trigger the bug follow the `@`. Each four digits after the `~` are the
checksum of another symptom with that trigger, or of a failure that the trigger does not explain.

So one failure can be tested against an id without the rest of its run. Users store ids in
known-failures files, so the way in which they are read must not change.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence

from ..core.faults import Fault
from ..core.results import CaseFacts, Result
from .conditions import LEAST_SHARE, Traits
from .inference import InferredBug
from .symptoms import symptom_of
from .traits import plain, rank, traits_in

_ALL_FAMILIES = "all"
_NO_TRIGGER = "some-cases"  # no case has this trait, so only the checksums can match
_MOST_FAMILIES_NAMED = 3
_MOST_CASE_CHECKSUMS = 6
_FAULT_OF_SYMPTOM = {fault.value: fault for fault in Fault} | {
    "gate-late": Fault.TOO_LATE,
    "gate-early": Fault.TOO_EARLY,
}


def finding_id(bug: InferredBug, checked: Sequence[Result], cases: Mapping[str, CaseFacts]) -> str:
    """`checked` holds every result of the bug's parsers, except the skips."""
    failures = [result for result in bug.results if result.failed] or bug.results
    owners = _owners(failures[0])
    owner = owners[0] if len({result.parser for result in failures}) == 1 else owners[-1]
    families = sorted({result.family for result in failures})
    if len(families) <= _MOST_FAMILIES_NAMED:
        checked = [result for result in checked if result.family in families]
    else:
        families = [_ALL_FAMILIES]
    trigger = _trigger(bug, checked, cases)
    name = f"{owner}-{bug.symptom.name}"

    other_symptoms, unexplained = set(), set()
    for result in failures:
        symptom = f"{owner}-{symptom_of(result).name}"
        if not trigger <= traits_in(result, cases):
            unexplained.add(_checksum(symptom, result.case))
        elif bug.symptom.name not in symptom_of(result).wider_names:
            other_symptoms.add(_checksum(symptom))
    if len(unexplained) > _MOST_CASE_CHECKSUMS:  # then only a run with the same id matches them
        unexplained = {_checksum(*sorted(unexplained))}

    terms = ["/".join(map(plain, families)), *map(plain, sorted(trigger, key=rank))]
    text = f"{name}@{'+'.join(terms)}"
    checksums = "".join([*sorted(other_symptoms), *sorted(unexplained)])
    return f"{text}~{checksums}" if checksums else text


def covers(identifier: str, result: Result, cases: Mapping[str, CaseFacts]) -> bool:
    """Whether the failure has a symptom and the trigger of the finding with this id."""
    name, _, rest = identifier.partition("@")
    if not _names_the_family(identifier, result):
        return False
    checksums = re.findall("....", rest.partition("~")[2])
    is_triggered = triggers(identifier, result, cases)
    for owner in _owners(result):
        symptoms = [f"{owner}-{symptom}" for symptom in symptom_of(result).wider_names]
        for symptom in symptoms:
            if is_triggered and (symptom == name or _checksum(symptom) in checksums):
                return True
            if _checksum(symptom, result.case) in checksums:
                return True
    return False


def triggers(identifier: str, result: Result, cases: Mapping[str, CaseFacts]) -> bool:
    """Whether the result's family and case are those in which the finding with this id shows."""
    trigger = set(_terms(identifier)[1:])
    traits = set(map(plain, traits_in(result, cases)))
    return _names_the_family(identifier, result) and trigger <= traits


def main_fault(identifier: str, result: Result) -> Fault | None:
    """The fault that the id starts with. None if the id is of another parser than the result."""
    name = f"{identifier.partition('@')[0]}-"
    for owner in _owners(result):
        for symptom, fault in _FAULT_OF_SYMPTOM.items():
            if name.startswith(f"{owner}-{symptom}-"):
                return fault
    return None


def _names_the_family(identifier: str, result: Result) -> bool:
    return bool({_ALL_FAMILIES, plain(result.family)} & set(_terms(identifier)[0].split("/")))


def _terms(identifier: str) -> list[str]:
    """The families, and then the traits of the trigger."""
    return identifier.partition("@")[2].partition("~")[0].split("+")


def has_trigger(identifier: str) -> bool:
    """False for a catalogue entry's id, and for an id that is only a parser and a symptom."""
    return "@" in identifier


def is_similar(listed: str, found: str) -> bool:
    """Whether `found` is an inferred finding of the parser and the symptom that `listed` names."""
    name = re.sub(r"(?<=-crash)-\w+$|-\d+$", "", listed.partition("@")[0])
    return has_trigger(found) and found.startswith((f"{name}@", f"{name}-"))


def _trigger(bug: InferredBug, checked: Sequence[Result], cases: Mapping[str, CaseFacts]) -> Traits:
    """The traits in the bug's title, and any others that are needed to leave passing cases out."""
    if bug.when.traits is None:
        return frozenset({_NO_TRIGGER})
    trigger = frozenset(bug.when.traits)
    failing = [own for own in _traits(bug.witnesses, cases) if trigger <= own]
    # A case that fails because of another bug does not show this one, so it counts as passing.
    check, in_bug = bug.check, {(result.family, result.case) for result in bug.results}
    passed = (
        result
        for result in checked
        if result.check == check
        and (result.status == "pass" or (result.family, result.case) not in in_bug)
    )
    passing = [own for own in _traits(passed, cases) if trigger <= own]
    for trait in sorted(frozenset.intersection(*failing), key=rank):
        if any(trait not in own for own in passing):
            trigger |= {trait}
            passing = [own for own in passing if trait in own]
    if len(failing) < LEAST_SHARE * (len(failing) + len(passing)):
        return frozenset({_NO_TRIGGER})
    # If every case of the run has a trait, the run says nothing about cases without it.
    with_a_parser = (result for result in checked if result.check != "template")
    return trigger | frozenset.intersection(*failing, *_traits(with_a_parser, cases))


def _traits(results: Iterable[Result], cases: Mapping[str, CaseFacts]) -> list[Traits]:
    return [traits_in(result, cases) for result in results]


def _owners(result: Result) -> list[str]:
    """Whose bug it can be: the parser's, and then that of the real engine which serves it."""
    engine = result.engine_id
    names = [f"{engine.name} {result.parser}", engine.name] if engine.is_real else [result.parser]
    return [re.sub(r"\W+", "-", name).strip("-") for name in names]


def _checksum(*words: str) -> str:
    return f"{zlib.crc32(' '.join(words).encode(errors='replace')) % 0x10000:04x}"
