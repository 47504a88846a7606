"""What the catalogue fails to explain in some results, for those who write its entries."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..guards.text import counted, one_line
from ..results.run import Result
from .bug import Bug
from .matching import candidates, got, is_at_fault


def misfits(results: Iterable[Result], bugs: Sequence[Bug]) -> list[str]:
    """A paragraph for each group of like failures and warnings that fit no entry, or several."""
    groups = defaultdict(list)
    for result in filter(is_at_fault, results):
        ids = [bug.id for bug in candidates(result, bugs)]
        if len(ids) != 1:
            verdict = f"SEVERAL ({', '.join(ids)})" if ids else "NEW"
            fault = result.fault.value if result.fault else result.status
            groups[verdict, result.engine, result.parser, fault, got(result)].append(result)
    return ["\n".join(map(one_line, _lines(*key, groups[key]))) for key in sorted(groups)]


def _lines(
    verdict: str, engine: str, parser: str, fault: str, text: str, results: list[Result]
) -> Iterator[str]:
    yield f"{verdict}  {engine}, {parser}: {fault} ({counted(len(results), 'result')})"
    for key in ("family", "case", "check", "api", "status"):
        if names := sorted({getattr(result, key) for result in results} - {None}):
            yield f"  {key:8}{', '.join(names)}"
    yield f"  {'got':8}{text}"
