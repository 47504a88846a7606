"""Finished audits, with their findings written out, for the tests of the page."""

from dataclasses import replace

from sample_findings import BYPASS, LEAK, NEW, QUOTED, finding, on
from sample_results import failed, passed, run_of

from thinkcheck.core.affects import LoggedShape
from thinkcheck.core.audit_record import AuditRecord, LogSummary, TriedRemedy
from thinkcheck.reports.audit_table import checked_cells

SERVE = "vllm serve org/chat --reasoning-parser qwen3"
AUDIT = f"thinkcheck audit -k qwen3/a --strict --python /env/bin/python -- {SERVE}"
RECORD = AuditRecord(
    "org/chat", NEW, "qwen3", SERVE, False, 0, (), (), clients=("openai", "litellm")
)
STEPS = {
    "bypass": "tried: add `--flag`",
    "leak": "no fix is known",
    "quoted": "fixed in 0.29.0",
    "proxy": "change the gateway's settings",
}
PROXY = "The gateway drops the reasoning"
_TITLES = {"bypass": BYPASS, "leak": LEAK, "quoted": QUOTED, "proxy": PROXY, "odd": "A warning"}


def _record(results, **facts):
    settings = {result.case: "false" if result.case == "off" else "true" for result in results}
    failures = [r.as_audit_failure(settings[r.case], STEPS[r.finding]) for r in results if r.failed]
    table = tuple(checked_cells(results, settings))
    return replace(RECORD, checked=len(results), table=table, failures=tuple(failures), **facts)


def _run(results, *records):
    names = dict.fromkeys(result.finding for result in results if result.finding)
    own = (finding(name, _TITLES[name], results, advisory=name == "odd") for name in names)
    return run_of(*results, findings=tuple(own), audits=records)


def _unsafe():
    met = {"affects": "default", "clients": ("openai",), "logged": (LoggedShape(3, 0.25),)}
    stop = {"affects": "some", "needs": ("stop",), "unsent": ("stop",)}
    results = [
        on(NEW, failed, "off", finding="bypass", served=SERVE, command=AUDIT, **met),
        on(NEW, failed, "stop", "stream", finding="leak", **stop),
        on(NEW, failed, "quotes", finding="quoted", affects="rare", rare=True),
        on(NEW, failed, "odd", "split", finding="odd", status="warn", affects="rare"),
        on(NEW, passed, "plain", "calls"),
    ]
    record = _record(
        results,
        log=LogSummary(8, 2, 0),
        remedies=(
            TriedRemedy("add `--flag`", True, "fixes 1 finding"),
            TriedRemedy("set --reasoning-parser other", False, "breaks 3 checks"),
        ),
        advice="The suggested flags fix 1 finding.",
        warnings=("--odd-flag was not applied.",),
        remarks=("--odd-flag was not applied.", "Not checked: the other APIs."),
    )
    return results, record


def one_service():
    """One finding fails it, two would with --strict, and one only warns."""
    results, record = _unsafe()
    return _run(results, record)


def services_and_a_gateway():
    results, record = _unsafe()
    safe = [on(NEW, passed, "plain", family="gemma4", parser="gemma4")]
    met = {"affects": "default", "clients": ("litellm",)}
    added = [on("gateway", failed, "plain", "split", finding="proxy", **met)]
    return _run(
        [*results, *safe, *added],
        replace(record, service="chat"),
        _record(added, service="chat", gateway="http://127.0.0.1:4000"),
        _record(safe, service="small", model="org/small", family="gemma4"),
    )
