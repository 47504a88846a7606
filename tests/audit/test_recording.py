"""The next step that an audit records for a finding with no fix."""

import pytest

from thinkcheck.audit.recording import Audited
from thinkcheck.core.audit_record import AuditRecord
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import Observed, Result, Run
from thinkcheck.findings.grouping import with_findings

NOT_KNOWN = "no fix is known; --find-fix tries later releases"


@pytest.mark.parametrize(
    ("affects", "strict", "step"),
    [
        ("default", False, NOT_KNOWN),
        ("rare", True, NOT_KNOWN),
        ("rare", False, "no fix was tried; --strict tries remedies"),
        ("some", False, "no fix was tried; --strict tries remedies"),
    ],
)
def test_no_fix_is_called_unknown_unless_the_audit_looked_for_one(affects, strict, step):
    fault = {"fault": Fault.BYPASS, "observed": Observed(), "affects": affects}
    failure = Result("toy 1", "mine", "mine", "off", "gate", "fail", **fault)
    record = AuditRecord("m", "toy 1", "mine", "", strict, 0, (), ())
    [audit] = Audited(record, with_findings(Run((failure,))), {"off": "false"}).recorded().audits
    assert [failure.next_step for failure in audit.failures] == [step]
