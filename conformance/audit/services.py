"""Auditing each of several deployments, and making one run of them for the reports."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from ..core.errors import InputError
from ..core.results import Run
from ..core.text import suggestion
from ..findings.known_failures import KnownFailures
from ..reports.merge import merge
from .audit import audit
from .deployments.deployment import Deployment, NotAudited
from .fix_folder import require_free
from .options import AuditOptions
from .traffic.request_log import RequestLog


def only(
    servers: Sequence[Deployment | NotAudited], names: Sequence[str]
) -> list[Deployment | NotAudited]:
    there = [server.name for server in servers]
    for name in names:
        if name not in there:
            hint = suggestion(name, there) or "."
            raise InputError(f"no service `{name}`{hint} The services: {', '.join(there)}")
    return [server for server in servers if not names or server.name in names]


def dry_run(servers: Sequence[Deployment | NotAudited], log: RequestLog | None = None) -> str:
    """What was read, as JSON. Raises if any of the servers could not be read."""
    if unread := [server for server in servers if isinstance(server, NotAudited)]:
        reasons = [f"{server.name}: {server.reason}" for server in unread]
        raise InputError("\n".join(reasons + _how_to_leave_out(servers)))
    deployments = [
        {
            "name": server.name,
            "engine": server.engine,
            "release": str(server.version) if server.version else None,
            "arguments": server.arguments,
            "notes": server.notes,
        }
        for server in servers
        if isinstance(server, Deployment)
    ]
    return json.dumps({"deployments": deployments} | ({"log": log.as_json()} if log else {}))


def _how_to_leave_out(servers: Sequence[Deployment | NotAudited]) -> list[str]:
    readable = [server.name for server in servers if isinstance(server, Deployment)]
    if len(readable) in (0, len(servers)):
        return []
    options = " ".join(f"--service {name}" for name in readable)
    return [f"To audit only the servers that can be read, add: {options}"]


def _for_service(options: AuditOptions, name: str) -> AuditOptions:
    """Each of several servers gets a folder of its own for `--fix`."""
    return replace(options, fix=options.fix and options.fix / re.sub(r"[^\w-]+", "-", name))


def audit_each(
    servers: Sequence[Deployment | NotAudited], choices: AuditOptions, known: KnownFailures | None
) -> Run:
    """A server that cannot be audited leaves the run without a verdict, and the others go on."""
    if choices.via and len(servers) > 1:
        names = ", ".join(server.name for server in servers)
        raise InputError(f"--via audits one server; choose it with --service: {names}")
    several = len(servers) > 1
    options = {s.name: _for_service(choices, s.name) if several else choices for s in servers}
    for folder in (own.fix for own in options.values() if own.fix):
        require_free(folder)
    runs, refusals, remarks = [], [], []
    for server in servers:
        service = server.name if several else None
        prefix = f"{service}: " if service else ""
        try:
            if isinstance(server, NotAudited):
                raise InputError(server.reason)
            audited = audit(server, options[server.name], known)
        except InputError as error:
            refusals.append((error, f"{prefix}{error}"))
            continue
        for part in filter(None, (audited, audited.gateway)):
            runs.append(
                replace(part, deployment=replace(part.deployment, service=service)).recorded()
            )
            remarks += [prefix + remark for remark in part.run.remarks]
    if not runs:
        raise InputError("\n".join(reason for _, reason in refusals))
    remarks += _how_to_leave_out(servers)
    run = replace(merge(runs), remarks=tuple(remarks), server_left_out=bool(refusals))
    for refusal in refusals:
        run = run.stopped_by(*refusal)
    return run
