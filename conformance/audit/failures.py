"""Which results fail an audit, and how to identify a check across releases and flags."""

from __future__ import annotations

from ..core.results import Finding, Result, Run

CheckKey = tuple[str, str, str]  # a case, a check and an API


def check_key(result: Result) -> CheckKey:
    return result.case, result.check, result.api or "chat"


def blocking_failures(run: Run, *, strict: bool) -> list[Result]:
    """The failures that fail the audit."""
    return [result for result in run.results if result.fails_a_gate(strict=strict)]


def by_finding(run: Run, *, strict: bool) -> dict[Finding, list[Result]]:
    """The blocking failures by finding: worst finding first, and each finding's example first."""
    failures = blocking_failures(run, strict=strict)
    grouped = {
        finding: sorted(
            (result for result in failures if result.finding == finding.id),
            key=lambda result: result.key != finding.example,
        )
        for finding in run.findings
    }
    return {finding: results for finding, results in grouped.items() if results}
