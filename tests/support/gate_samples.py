"""Audits for the tests of `diff` and of an audit's reports."""

from dataclasses import replace

from sample_results import failed, passed, run_of

from thinkcheck.core.audit_record import AuditRecord
from thinkcheck.core.faults import Fault
from thinkcheck.reports.audit_answer import with_answers
from thinkcheck.reports.audit_table import checked_cells

AFFECTED = {
    "default": {"affects": "default", "clients": ("openai",)},
    "some": {"affects": "some", "needs": ("stop",), "unsent": ("stop",), "fault": Fault.TEXT_LOST},
    "rare": {"affects": "rare", "rare": True, "fault": Fault.HELD_BACK},
}


def meets(affects, case="case", check="split", **changes):
    return failed(case, check, **AFFECTED[affects] | changes)


def holds(case="case", check="split", **changes):
    return passed(case, check, **changes)


def audit_of(*results, engine="vllm 9.0.0", next_step="set --flag", **facts):
    results = [replace(result, engine=engine) for result in results]
    usual = AuditRecord(
        model="org/model",
        engine=engine,
        family="qwen3",
        command="vllm serve org/model",
        strict=False,
        checked=len(results),
        table=tuple(checked_cells(results, {result.case: "true" for result in results})),
        failures=tuple(r.as_audit_failure("true", next_step) for r in results if r.failed),
        clients=("openai", "langchain"),
    )
    narrowed = ("api", "backend", "family", "parser")
    return with_answers(run_of(*results, audits=(replace(usual, **facts),), narrowed=narrowed))
