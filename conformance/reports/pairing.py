"""Which result of an earlier run stands for which result of a later one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from ..core.audit_record import AuditRecord
from ..core.engine_id import EngineId
from ..core.results import Result, Run

Key = tuple[str, ...]
Item = TypeVar("Item")


class Pairing:
    """Audits are paired by their service, and engines by their name. Skips are left out."""

    def __init__(self, old: Run, new: Run) -> None:
        self.before = {r.key: r for r in old.results if r.status != "skip"}
        self.after = {r.key: r for r in new.results if r.status != "skip"}
        self.audits = _pairs(old.audits, new.audits, _service)
        self._engines = _engine_pairs(old, new, self.audits)
        self._failing = {id(a): {f.key: f for f in a.failures} for a in (*old.audits, *new.audits)}
        self._new_audits = new.audits

    def successors(self, result: Result) -> list[Result]:
        """What the later run has in its place. Two services may have moved to two releases."""
        engines = [now for was, now in self._engines if was == result.engine] or [result.engine]
        keys = ((engine, *result.key[1:]) for engine in engines)
        return [self.after[key] for key in keys if key in self.after]

    def with_predecessors(
        self, failure: Result
    ) -> Iterator[tuple[str | None, Result | None, Result]]:
        """Each service that has this failure, its earlier result if it has one, and its own now."""
        owners = [a for a in self._new_audits if failure.key in self._failing[id(a)]]
        for audit in owners:
            earlier = next((was for was, now in self.audits if now is audit), None)
            was = self._in(earlier, failure) if earlier else self._any(failure)
            yield audit.service, was, self._own(audit, failure)
        if not owners:
            yield None, self._any(failure), failure

    def _in(self, audit: AuditRecord, failure: Result) -> Result | None:
        engine = failure.engine if audit.gateway else audit.engine
        was = self.before.get((engine, *failure.key[1:]))
        return self._own(audit, was) if was and was.failed else was

    def _own(self, audit: AuditRecord, failure: Result) -> Result:
        """Services with one engine, parser and family share their results. The worst is stored."""
        own = self._failing[id(audit)].get(failure.key)
        return failure.affecting(own) if own else replace(failure, status="pass")

    def _any(self, failure: Result) -> Result | None:
        engines = [was for was, now in self._engines if now == failure.engine]
        keys = ((engine, *failure.key[1:]) for engine in (failure.engine, *engines))
        return next((self.before[key] for key in keys if key in self.before), None)


def _service(audit: AuditRecord) -> Hashable:
    return audit.service or audit.model, bool(audit.gateway)


def _engine_pairs(
    old: Run, new: Run, audits: Iterable[tuple[AuditRecord, AuditRecord]]
) -> list[tuple[str, str]]:
    """Such as `vllm 0.19.0` with `vllm 0.35.0`, if the one took the place of the other."""
    of_audits = {(was.engine, now.engine) for was, now in audits}
    before, after = ({result.engine for result in run.results} for run in (old, new))
    removed = before - after - {was for was, _ in of_audits}
    others = _pairs(removed, after - before, lambda engine: EngineId.parse(engine).name)
    return sorted({*of_audits, *others})


def _pairs(
    old: Iterable[Item], new: Iterable[Item], name: Callable[[Item], Hashable]
) -> list[tuple[Item, Item]]:
    """The items whose name occurs exactly once on each side."""
    sides: dict[Hashable, tuple[list[Item], list[Item]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for item in items:
            sides[name(item)][side].append(item)
    return [(was[0], now[0]) for was, now in sides.values() if len(was) == len(now) == 1]
