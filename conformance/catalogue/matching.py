"""Which known bug a failure on a real engine is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

from packaging.version import InvalidVersion, Version

from ..results.run import Result
from .bug import Bug, Sign, catalogue

_TOOL_PARSER = re.compile(r"--tool[-_]call[-_]parser[ =](\S+)")


def recognise(result: Result) -> Bug | None:
    """None for a failure that is new, for a pass, and for the built-in engine."""
    return next(iter(candidates(result, catalogue())), None) if is_at_fault(result) else None


def is_at_fault(result: Result) -> bool:
    return result.engine != "builtin" and result.at_fault


def candidates(result: Result, bugs: Iterable[Bug]) -> list[Bug]:
    """More than one means that their signs are too wide."""
    engine, _, version = result.engine.partition(" ")
    try:
        release = Version(version)
    except InvalidVersion:
        return []
    return [
        bug
        for bug in bugs
        if any(_fits(s.engine or [bug.engine], engine) and _shows(s, result) for s in bug.signs)
        and bug.affects(release)
        and not (bug.advisory and result.failed)
    ]


def _shows(sign: Sign, result: Result) -> bool:
    return (
        result.fault in sign.fault
        and _fits(sign.status, result.status)
        and _fits(sign.release, result.engine.partition(" ")[2])
        and _fits(sign.check, result.check)
        and _fits(sign.parser, result.parser)
        and _fits(sign.family, result.family)
        and _fits(sign.case, result.case)
        and _fits(sign.api, result.api or "chat")
        and _fits(sign.backend, result.backend or "")
        and (not result.served or _fits(sign.tool_parser, _tool_parser(result.served)))
        and _fits(sign.served, result.served or "")
        and (not sign.got or bool(sign.got.search(got(result))))
    )


def got(result: Result) -> str:
    return result.evidence.got if result.evidence else result.message


def _tool_parser(command: str) -> str:
    named = _TOOL_PARSER.search(command)
    return named[1] if named else "none"


def _fits(patterns: Sequence[str], name: str) -> bool:
    return not patterns or bool(_compiled(tuple(patterns)).fullmatch(name))


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    def spelled(pattern: str) -> str:
        return ".*".join(map(re.escape, pattern.split("*")))

    ruled_out = "".join(rf"(?!{spelled(p[1:])}\Z)" for p in patterns if p.startswith("!"))
    wanted = "|".join(spelled(p) for p in patterns if not p.startswith("!"))
    return re.compile(f"{ruled_out}(?:{wanted or '.*'})", re.DOTALL)
