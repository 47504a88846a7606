"""Which known bug a failure on a real engine is. It reads values and traits, never sentences."""

from __future__ import annotations

import re
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from packaging.version import InvalidVersion

from ...core.engine_id import EngineId
from ...core.faults import Fault
from ...core.grades import Grade
from ...core.results import CaseFacts, Observed, Result, Run
from ...engines.releases import comparable_version
from .bug import Bug, BugMatcher, catalogue
from .trait_names import FINE_TRAITS

_Matchers = list[tuple[Bug, list[BugMatcher]]]
_LOADING = threading.Lock()


def recognise(result: Result) -> Bug | None:
    """None for a failure that is new, for a pass, and for the built-in engine.

    The case's traits are read from `result.facts`. For a finished run, see `with_facts`.
    """
    if not is_at_fault(result):
        return None
    if result.observed is None:
        return _bundled_by_id().get(result.finding or "")
    matchers = _bundled_matchers(result.engine_id, result.fault)
    return next(_fitting(result, result.observed, matchers), None)


def candidates(result: Result, bugs: Iterable[Bug]) -> list[Bug]:
    """More than one means that their matchers are too wide."""
    if result.observed is None:
        return list(_stored(result, bugs))
    matchers = _matchers(bugs, result.engine_id, result.fault)
    return list(_fitting(result, result.observed, matchers))


def former_ids(result: Result) -> list[str]:
    """The ids that this failure had before its entry was merged with another."""
    bug = recognise(result)
    return [old.id for old in candidates(result, bug.before_the_merge())] if bug else []


def with_current_ids(run: Run) -> Run:
    """A stored run, with each entry that has since been merged under its new id."""
    if not any(finding.catalogued for finding in run.findings):
        return run
    new_ids = {old: bug.id for bug in catalogue() for old in bug.merged}
    results = (
        replace(result, finding=new_ids[result.finding]) if result.finding in new_ids else result
        for result in run.results
    )
    findings = (replace(one, id=new_ids.get(one.id, one.id)) for one in run.findings)
    return replace(run, results=tuple(results), findings=tuple(findings))


def with_intent(result: Result) -> Result:
    """The result as a warning, if the engine means to behave so and that does no harm."""
    bug = recognise(result)
    if not (bug and bug.intended and result.observed):
        return result
    harmless = bug.model_copy(update={"matchers": bug.intended.harmless, "merged": {}})
    if candidates(result, [harmless]):
        return replace(result, status=Grade.INTENDED.status, grade=Grade.INTENDED)
    return result


def could_show(bug_id: str, result: Result) -> bool:
    """Whether this is a check in which the bug shows, whatever came of it.

    Only a failure stores its fine traits and its tool parser, so those are not compared.
    """
    bugs = list(filter(None, [_bundled_by_id().get(bug_id)]))
    faults = {fault for bug in bugs for matcher in bug.all_matchers for fault in matcher.fault}
    for fault in faults:
        for _, matchers in _matchers(bugs, result.engine_id, fault):
            for matcher in matchers:
                traits = [name for name in matcher.traits if name.lstrip("!") not in FINE_TRAITS]
                keys = {"traits": traits, "status": [], "served": []}
                if _fits_setup(matcher.model_copy(update=keys), result):
                    return True
    return False


def with_facts(result: Result, run: Run) -> Result:
    """The result with the facts of its case, which a finished run keeps apart in `Run.cases`."""
    return replace(result, facts=run.cases.get(f"{result.family}/{result.case}", result.facts))


def is_at_fault(result: Result) -> bool:
    return result.engine_id.is_real and result.at_fault


def case_traits(result: Result) -> tuple[str, ...]:
    facts = result.facts or CaseFacts()
    return (*facts.traits, *facts.fine_traits)


def _stored(result: Result, bugs: Iterable[Bug]) -> Iterator[Bug]:
    """An older results file has no values to match, so its results keep the entry that they had."""
    return (bug for bug in _with_merged(bugs) if bug.id == result.finding)


def _with_merged(bugs: Iterable[Bug]) -> Iterator[Bug]:
    return (bug for entry in bugs for bug in (entry, *entry.before_the_merge()))


@cache
def _bundled_by_id() -> dict[str, Bug]:
    return {bug.id: bug for bug in _with_merged(catalogue())}


@cache
def _bundled_matchers(engine: EngineId, fault: Fault | None) -> _Matchers:
    with _LOADING:  # or each thread that meets a failure early would read the catalogue itself
        return _matchers(catalogue(), engine, fault)


def _matchers(bugs: Iterable[Bug], engine: EngineId, fault: Fault | None) -> _Matchers:
    """Those of this kind of fault on this release. Most results share theirs with many."""
    try:
        release = comparable_version(str(engine))
    except InvalidVersion:
        return []

    def applies(matcher: BugMatcher, bug: Bug) -> bool:
        return (
            fault in matcher.fault
            and _fits(matcher.engine or [bug.engine], engine.name)
            and _fits(matcher.release, engine.version)
        )

    found = ((bug, [one for one in bug.all_matchers if applies(one, bug)]) for bug in bugs)
    return [(bug, own) for bug, own in found if own and bug.affects(release)]


def _fitting(result: Result, observed: Observed, matchers: _Matchers) -> Iterator[Bug]:
    for bug, own in matchers:
        if bug.advisory and result.failed:
            continue
        if any(_fits_setup(one, result) and _fits_observed(one, observed) for one in own):
            yield bug


def _fits_setup(matcher: BugMatcher, result: Result) -> bool:
    return (
        _fits(matcher.status, result.status)
        and _fits(matcher.check, result.check)
        and _fits(matcher.parser, result.parser)
        and _fits(matcher.family, result.family)
        and _fits(matcher.api, result.api or "chat")
        and _fits(matcher.backend, result.backend or "")
        and (result.tool_parser is None or _fits(matcher.tool_parser, result.tool_parser))
        and _fits(matcher.served, result.served or "")
        and _all_hold(matcher.traits, case_traits(result))
    )


def _fits_observed(matcher: BugMatcher, observed: Observed) -> bool:
    return (
        _all_hold(matcher.reply, observed.reply_traits)
        and matcher.streamed in (None, observed.streamed)
        and matcher.several_tokens_in_a_step in (None, observed.tokens_per_step > 1)
        and matcher.drafts in (None, observed.drafts > 0)
        and _fits(matcher.refused_token, observed.refused_token or "")
        and _fits(matcher.prompt_state, observed.prompt_state or "")
        and matcher.http_status in (None, observed.http_status)
        and (matcher.error is None or bool(matcher.error.search(observed.error)))
    )


def _all_hold(wanted: Sequence[str], traits: Collection[str]) -> bool:
    return all(
        name[1:] not in traits if name.startswith("!") else name in traits for name in wanted
    )


def _fits(patterns: Sequence[str], name: str) -> bool:
    return not patterns or bool(_compiled(tuple(patterns)).fullmatch(name))


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    def as_regex(pattern: str) -> str:
        return ".*".join(map(re.escape, pattern.split("*")))

    ruled_out = "".join(rf"(?!{as_regex(p[1:])}\Z)" for p in patterns if p.startswith("!"))
    wanted = "|".join(as_regex(p) for p in patterns if not p.startswith("!"))
    return re.compile(f"{ruled_out}(?:{wanted or '.*'})", re.DOTALL)
