"""From results to findings: the catalogue names the bugs it knows, and the rest are inferred."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from packaging.version import InvalidVersion

from ..core.engine_id import EngineId
from ..core.results import Finding, Result, Run
from ..engines.releases import comparable_version
from .affected import with_affected
from .catalogue.bug import Bug
from .catalogue.matching import recognise, with_facts
from .finding_id import finding_id
from .inference import InferredBug, infer
from .missing_features import MISSING_FEATURES
from .order import simplest_first, worst_first
from .releases import by_age, first_to_pass
from .traits import count_unusual_traits

Group = tuple[Finding, list[Result]]


def with_findings(run: Run) -> Run:
    """The run with its findings, worst first. A run that is already grouped keeps its findings."""
    at_fault = [result for result in run.results if result.at_fault]
    ids = {finding.id for finding in run.findings}
    if any(result.finding not in ids for result in at_fault):
        run = _grouped(run, sorted(at_fault, key=lambda result: result.key))
    excused = {finding.id for finding in run.findings if not finding.advisory}
    excused -= {result.finding for result in run.results if result.failed and not result.known}
    own = defaultdict(list)
    for result in run.results:
        own[result.finding].append(result)
    findings = (
        replace(with_affected(finding, own[finding.id]), known=finding.id in excused)
        for finding in run.findings
    )
    labels = by_age(result.engine for result in run.results)
    newest = {EngineId.parse(label).name: label for label in labels}.values()
    return replace(run, findings=tuple(sorted(findings, key=lambda f: worst_first(f, newest))))


def results_by_finding(run: Run) -> list[tuple[Finding, list[Result]]]:
    """Each finding with its results. Unexcused failures come first, led by the example."""
    run, own = with_findings(run), defaultdict(list)
    for result in run.results:
        if result.at_fault:
            own[result.finding].append(result)
    return [
        (f, sorted(own[f.id], key=lambda r: (not r.failed, r.known, r.key != f.example)))
        for f in run.findings
        if own[f.id]
    ]


def _grouped(run: Run, at_fault: Sequence[Result]) -> Run:
    recognised: dict[str, tuple[Bug, list[Result]]] = {}
    missing: dict[str, list[Result]] = defaultdict(list)
    new: list[Result] = []
    for result in at_fault:
        if result.observed and result.observed.missing_feature in MISSING_FEATURES:
            missing[result.observed.missing_feature].append(result)
        elif bug := recognise(with_facts(result, run)):
            recognised.setdefault(bug.id, (bug, []))[1].append(result)
        else:
            new.append(result)
    groups = [
        *(_missing_feature(run, *each) for each in missing.items()),
        *(_catalogued(run, *each) for each in recognised.values()),
        *_inferred(run, new),
    ]
    ids = {id(result): finding.id for finding, results in groups for result in results}
    results = (replace(r, finding=ids[id(r)]) if r.at_fault else r for r in run.results)
    return replace(run, results=tuple(results), findings=tuple(finding for finding, _ in groups))


def _missing_feature(run: Run, name: str, results: list[Result]) -> Group:
    feature = MISSING_FEATURES[name]
    finding = _finding(run, f"missing-{name}", feature.title, results, results)
    return replace(finding, workaround=feature.workaround), results


def _catalogued(run: Run, bug: Bug, results: list[Result]) -> Group:
    finding = replace(
        _finding(run, bug.id, bug.title, results, results),
        fixed_in=bug.fixed_in,
        refs=tuple(bug.refs),
        catalogued=True,
        cause=bug.cause_and_intent,
        workaround=bug.workaround,
    )
    with suppress(InvalidVersion):  # a stored result keeps its entry, whatever its label
        if comparable_version(finding.engine) > bug.last_confirmed:
            finding = replace(finding, last_confirmed=str(bug.last_confirmed))
    return finding, results


def _inferred(run: Run, new: Sequence[Result]) -> Iterator[Group]:
    checked = _by_parser([r for r in run.results if r.status != "skip"] if new else [])
    same_bug: dict[object, InferredBug] = {}
    for (engine, parser), own in sorted(_by_parser(new).items()):
        passed = [result for result in checked[engine, parser] if result.status == "pass"]
        for number, bug in enumerate(infer(own, passed, run.cases)):
            # An engine's parsers share its serving code, so they can share a bug.
            # Two parser classes from users share nothing.
            can_be_shared = own[0].engine_id.is_real and bug.when.traits is not None
            owner = engine if can_be_shared else (engine, parser, number)
            first = same_bug.setdefault((owner, bug.symptom, bug.when, bug.fails), bug)
            if first is not bug:
                first.chains += bug.chains
    taken: Counter[str] = Counter()
    for bug in same_bug.values():
        results = bug.results
        own = [result for parser in _by_parser(results) for result in checked[parser]]
        name = finding_id(bug, own, run.cases)
        taken[name] += 1
        if taken[name] > 1:
            name += f"~{taken[name]}"
        finding = _finding(run, name, bug.title, results, bug.witnesses)
        passed = [result for result in own if result.status == "pass"]
        yield replace(finding, fixed_in=first_to_pass(results, passed)), results


def _by_parser(results: Sequence[Result]) -> defaultdict[tuple[str, str], list[Result]]:
    found = defaultdict(list)
    for result in results:
        found[result.engine_id.name, result.parser].append(result)
    return found


def _finding(
    run: Run, name: str, title: str, results: list[Result], witnesses: list[Result]
) -> Finding:
    decisive = [result for result in results if result.failed] or results
    engines = by_age(result.engine for result in results)
    candidates = [result for result in witnesses if result.failed] or decisive
    newest = by_age(result.engine for result in candidates)[-1]
    example = min(
        (result for result in candidates if result.engine == newest),
        key=lambda result: simplest_first(result, count_unusual_traits(result, run.cases)),
    )
    faults = [
        example.fault,
        *(fault for fault, _ in Counter(r.fault for r in decisive).most_common()),
    ]
    return Finding(
        id=name,
        title=title,
        engine=engines[-1],
        parsers=tuple(sorted({result.parser for result in results})),
        families=tuple(sorted({result.family for result in results})),
        rare=all(result.rare for result in decisive),
        results=len(results),
        fixed_in=None,
        refs=(),
        example=example.key,
        engines=tuple(engines),
        apis=tuple(sorted({result.api for result in results if result.api})),
        faults=tuple(fault for fault in dict.fromkeys(faults) if fault),
        advisory=not example.failed,
    )
