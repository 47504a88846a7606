"""Merging several runs into one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..core.affects import REACH
from ..core.results import CaseFacts, Finding, Result, Run, TokenizerSource, most_complete_facts
from ..findings.grouping import with_findings
from .wording import OUTCOMES, outcome

_RANK = {name: rank for rank, name in enumerate(OUTCOMES)}
# Part of the results file's format: it separates the versions or commits of merged runs.
_SEPARATOR = " and "


def merge(runs: Sequence[Run]) -> Run:
    """Where runs overlap, report the worse outcome, and a stand-in tokenizer over a real one."""
    results: dict[tuple[str, ...], Result] = {}
    families: dict[str, TokenizerSource] = {}
    for run in runs:
        for result in run.results:
            first = results.setdefault(result.key, result)
            if result is not first and _severity(result) > _severity(first):
                results[result.key] = result
        for family, source in run.families.items():
            if family not in families or source.tokenizer == "embedded":
                families[family] = source
    merged = Run(
        results=tuple(results[key] for key in sorted(results)),
        families=families,
        versions=_joined(run.versions for run in runs),
        commits=_joined(run.commits for run in runs),
        not_covered=_not_covered(runs),
        stale=tuple(dict.fromkeys(sentence for run in runs for sentence in run.stale)),
        unchecked_entries=tuple(dict.fromkeys(s for run in runs for s in run.unchecked_entries)),
        unfinished=tuple(dict.fromkeys(sentence for run in runs for sentence in run.unfinished)),
        crashes_excused_unnamed=sum(run.crashes_excused_unnamed for run in runs),
        own_failure=any(run.own_failure for run in runs),
        remarks=tuple(dict.fromkeys(sentence for run in runs for sentence in run.remarks)),
        narrowed=tuple(sorted({field for run in runs for field in run.narrowed})),
        cases=_cases(runs),
        keyword=_SEPARATOR.join(dict.fromkeys(run.keyword for run in runs if run.keyword)),
        audits=tuple(dict.fromkeys(audit for run in runs for audit in run.audits)),
        server_left_out=any(run.server_left_out for run in runs),
    )
    return _with_audit_advice(with_findings(merged), runs)


def _severity(result: Result) -> tuple[int, int]:
    """Of two failures, the one that more requests meet is worse."""
    return -_RANK[outcome(result)], REACH[result.affects or ("rare" if result.rare else "default")]


def _with_audit_advice(merged: Run, runs: Sequence[Run]) -> Run:
    """Merging recomputes the findings, so restore the fixes that an audit tested for them."""
    by_id = {finding.id: finding for run in runs for finding in run.findings}
    # An inferred finding may get another id, so it is also found by its example.
    earlier = {result.key: result.finding for run in runs for result in run.results}
    stored = by_id | {
        finding.id: by_id[name]
        for finding in merged.findings
        if not finding.catalogued and (name := earlier[finding.example]) in by_id
    }
    of_audits = {finding.id for run in runs if run.audits for finding in run.findings}

    def restored(finding: Finding) -> Finding:
        measured = stored.get(finding.id, finding)
        if measured.id in of_audits:  # it knows the deployment better than the catalogue does
            return replace(finding, workaround=measured.workaround, fixed_in=measured.fixed_in)
        return replace(
            finding,
            workaround=finding.workaround or measured.workaround,
            fixed_in=finding.fixed_in or measured.fixed_in,
        )

    return replace(merged, findings=tuple(map(restored, merged.findings)))


def _cases(runs: Sequence[Run]) -> dict[str, CaseFacts]:
    """The catalogue needs a case's fine traits, so an older file that lacks them must not win."""
    named = (pair for run in runs for pair in run.cases.items())
    return most_complete_facts(sorted(named, key=lambda pair: bool(pair[1].fine_traits)))


def _joined(tables: Iterable[dict[str, str]]) -> dict[str, str]:
    versions: dict[str, set[str]] = {}
    for table in tables:
        for name, version in table.items():
            versions.setdefault(name, set()).update(version.split(_SEPARATOR))
    return {name: _SEPARATOR.join(sorted(values)) for name, values in versions.items()}


def _not_covered(runs: Sequence[Run]) -> dict[str, tuple[str, ...]]:
    covered = {(result.engine, result.parser) for run in runs for result in run.results}
    uncovered: dict[str, set[str]] = {}
    for run in runs:
        for engine, parsers in run.not_covered.items():
            uncovered.setdefault(engine, set()).update(
                p for p in parsers if (engine, p) not in covered
            )
    return {engine: tuple(sorted(parsers)) for engine, parsers in uncovered.items()}
