from dataclasses import replace

from sample_results import TOO_LATE, failed, passed

from thinkcheck.reports.causes import group_by_cause
from thinkcheck.results.faults import Fault


def test_one_fault_in_many_cases_and_checks_is_one_cause():
    short = replace(TOO_LATE, tokens=TOO_LATE.tokens[:2])
    results = [
        failed("a", "gate"),
        failed("a", "boundary"),
        failed("b", "boundary", evidence=short),
    ]
    [cause] = group_by_cause([*results, passed("c"), passed("d", status="skip")])
    assert cause.cases == ["a", "b"]
    assert cause.example == results[2]
    assert cause.other_examples == (results[0],)


def test_new_failures_come_before_warnings_and_known_ones():
    worst_first = [
        failed(fault=Fault.BYPASS, parser="Z"),
        failed(fault=Fault.MARKER_LEAKED),
        failed(fault=Fault.BYPASS, status="warn"),
        failed(fault=Fault.BYPASS, known=True),
    ]
    assert [cause.example for cause in group_by_cause(reversed(worst_first))] == worst_first
