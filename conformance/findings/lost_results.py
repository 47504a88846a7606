"""Whom it concerns that a check is no longer made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core.audit_record import AuditRecord
from ..core.results import Result
from ..suite.bundled import load_bundled_cases, load_client_cases
from ..suite.cases import AnyCase, is_literal, is_shared
from ..suite.clients import load_clients
from ..suite.family import load_families
from ..suite.options import APIS
from .audience import Audience, client_senders
from .request_features import needed_for


def concerning_the_clients(lost: Sequence[Result], audits: Sequence[AuditRecord]) -> list[Result]:
    """Those of the results whose failure the chosen clients would meet, or might meet.

    A result that passed does not store whom it concerns, so its bundled case is read.
    """
    if not lost:
        return []
    cases = _bundled_cases({result.family for result in lost})
    audience = _audience(audits)

    def concerns_them(result: Result) -> bool:
        if result.affects:
            return result.affects == "default"
        case = cases.get((result.family, result.case))
        if case is None or result.file:
            return True
        if case.entry.rare:
            return False
        return audience is None or _is_sent(audience, result, case)

    return list(filter(concerns_them, lost))


def _bundled_cases(names: set[str]) -> dict[tuple[str, str], AnyCase]:
    """By family and name, with the copies that an audit sends with no thinking switch."""
    families = load_families()
    chosen = names & families.keys()
    cases = [*load_bundled_cases(families, chosen), *load_client_cases(families, chosen)]
    copies = [replace(c, name=f"{c.entry.id}[absent]", setting="absent") for c in cases]
    return {(case.family.name, case.name): case for case in (*copies, *cases)}


def _audience(audits: Sequence[AuditRecord]) -> Audience | None:
    """None if the verdict is also for requests that the results file does not describe."""
    bundled = load_clients()
    names = {name for audit in audits for name in audit.clients} or bundled.keys()
    if names - bundled.keys() or any(audit.log or audit.own_cases for audit in audits):
        return None
    return Audience(list(client_senders((bundled[name] for name in sorted(names)), APIS)))


def _is_sent(audience: Audience, result: Result, case: AnyCase) -> bool:
    if is_shared(case):
        needs = needed_for(result, case, case.entry.reply.tool_calls)
        if case.entry.clients:
            return any(sender.client in case.entry.clients for sender in audience.senders)
    elif is_literal(case):
        needs = needed_for(result, case, case.entry.expect.tool_calls or ())
    else:
        return True
    return audience.judge(replace(result, status="fail", needs=needs)).affects == "default"
