"""From a finished audit to its record in the results file, with a next step for each finding."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..core.audit_record import AuditRecord
from ..core.results import Finding, Run
from ..reports.audit_table import checked_cells
from ..reports.fix_status import FixStatuses
from .advice import Advice
from .failures import blocking_failures
from .fixes import Fix

_OF_A_GATEWAY = "change the gateway's settings or release; the engine alone does not do this"


@dataclass(frozen=True)
class Audited:
    deployment: AuditRecord  # with nothing yet of the results
    run: Run
    settings: Mapping[str, str]  # each case's thinking setting
    advice: Advice = field(default_factory=Advice)
    fixes: Mapping[str, Fix] = field(default_factory=dict)  # by a finding's id
    can_find_fix: bool = True  # whether later releases of the engine can be built and tested
    gateway: Audited | None = None  # with `--via`, what the gateway adds to this

    def recorded(self) -> Run:
        """The run with this audit's record, and with what it measured for each finding."""
        run = self.run
        steps = {finding.id: self._next_step(finding) for finding in run.findings}
        record = replace(
            self.deployment,
            checked=sum(result.status != "skip" for result in run.results),
            table=tuple(checked_cells(run.results, self.settings)),
            failures=tuple(
                r.as_audit_failure(self.settings.get(r.case, ""), steps[r.finding or ""])
                for r in run.results
                if r.failed
            ),
            has_verdict=run.exit_status_for([]) != 2 and not run.unfinished,
            remedies=self.advice.tried,
            advice=self.advice.summary,
            remarks=run.remarks,
        )
        return replace(run, audits=(record,), findings=tuple(map(self._measured, run.findings)))

    @cached_property
    def _fix_statuses(self) -> FixStatuses:
        return FixStatuses(self.run)

    @cached_property
    def _failing_only_with_strict(self) -> set[str | None]:
        def failing(*, strict: bool) -> set[str | None]:
            return {result.finding for result in blocking_failures(self.run, strict=strict)}

        return failing(strict=True) - failing(strict=self.deployment.strict)

    def _measured(self, finding: Finding) -> Finding:
        workaround = self.advice.workarounds.get(finding.id, finding.workaround)
        fixed_in = finding.fixed_in
        if (fix := self.fixes.get(finding.id)) and (fix.last_with or fix.first_without):
            fixed_in = str(fix.first_without.version) if fix.first_without else None
        return replace(finding, workaround=workaround, fixed_in=fixed_in)

    def _next_step(self, finding: Finding) -> str:
        if self.deployment.gateway:
            return _OF_A_GATEWAY
        return "; ".join(self._steps(finding)) or self._without_a_fix(finding)

    def _without_a_fix(self, finding: Finding) -> str:
        """Remedies and later releases are tried only for a finding that fails the audit."""
        if finding.id in self._failing_only_with_strict:
            return "no fix was tried; --strict tries remedies"
        if self.can_find_fix:
            return "no fix is known; --find-fix tries later releases"
        return "no fix is known"

    def _steps(self, finding: Finding) -> Iterator[str]:
        if tried := self.advice.workarounds.get(finding.id):
            yield f"tried: {tried}"
        elif rejected := self.advice.rejected.get(finding.id):
            yield f"cures this, but is not suggested: {rejected}"
        if finding.id in self.fixes:
            yield str(self.fixes[finding.id])
        elif finding.fixed_in:
            failures = [r for r in self.run.results if r.failed and r.finding == finding.id]
            yield f"fixed in {self._fix_statuses.fixed_in(finding, failures)}"
        if finding.workaround and not tried:
            yield f"untried: {finding.workaround}" if finding.catalogued else finding.workaround
