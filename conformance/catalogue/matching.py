"""Which known bug a failure on a real engine is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from packaging.version import InvalidVersion

from ..engines.releases import comparable_version
from ..results.faults import Fault
from ..results.run import Result
from .bug import Bug, Sign, catalogue

_Signs = list[tuple[Bug, list[Sign]]]
_TOOL_PARSER = re.compile(r"--tool[-_]call[-_]parser[ =](\S+)")


def recognise(result: Result) -> Bug | None:
    """None for a failure that is new, for a pass, and for the built-in engine."""
    if not is_at_fault(result):
        return None
    return next(_fitting(result, _bundled_signs(result.engine, result.fault)), None)


def candidates(result: Result, bugs: Iterable[Bug]) -> list[Bug]:
    """More than one means that their signs are too wide."""
    return list(_fitting(result, _signs(bugs, result.engine, result.fault)))


def is_at_fault(result: Result) -> bool:
    return result.engine != "builtin" and result.at_fault


@cache
def _bundled_signs(label: str, fault: Fault | None) -> _Signs:
    return _signs(catalogue(), label, fault)


def _signs(bugs: Iterable[Bug], label: str, fault: Fault | None) -> _Signs:
    """Those of this kind of fault on this release. Most results share theirs with many."""
    engine, _, version = label.partition(" ")
    try:
        release = comparable_version(label)
    except InvalidVersion:
        return []

    def applies(sign: Sign, bug: Bug) -> bool:
        engines = sign.engine or [bug.engine]
        return fault in sign.fault and _fits(engines, engine) and _fits(sign.release, version)

    found = ((bug, [sign for sign in bug.signs if applies(sign, bug)]) for bug in bugs)
    return [(bug, signs) for bug, signs in found if signs and bug.affects(release)]


def _fitting(result: Result, signs: _Signs) -> Iterator[Bug]:
    for bug, own in signs:
        if not (bug.advisory and result.failed) and any(_shows(sign, result) for sign in own):
            yield bug


def _shows(sign: Sign, result: Result) -> bool:
    return (
        _fits(sign.case, result.case)
        and _fits(sign.status, result.status)
        and _fits(sign.check, result.check)
        and _fits(sign.parser, result.parser)
        and _fits(sign.family, result.family)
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
