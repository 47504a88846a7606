"""What `diff` prints: the answer, the regressions, the fixes, and what is no longer checked."""

from ..core.results import Result
from ..core.text import counted, listed, one_line
from .upgrade_gate import ChangedFinding, UpgradeGate
from .wording import headline, place

_MAX_EXAMPLES = 5


def describe(gate: UpgradeGate) -> str:
    lines = [" ".join([f"{gate.verdict}.", *gate.remarks])]
    lines += [*(f"- {problem}" for problem in gate.problems), ""]
    for label, group in (
        ("BROKE", gate.blocking),
        ("other", gate.others),
        ("known", gate.accepted),
    ):
        for change in group:
            lines += [f"{label}  {change.title}", *_regression(change), ""]
    for change in gate.fixed:
        results = change.results
        lines += [f"FIXED  {change.title}", f"  {headline(results)}", *_places(results), ""]
    for name, results in gate.unchecked.items():
        heading = f"NO LONGER CHECKED  {name} ({counted(len(results), 'result')})"
        lines += [heading, *_places(results), ""]
    return "\n".join([*lines, *gate.totals])


def _regression(change: ChangedFinding) -> list[str]:
    facts = {
        "service": listed(change.services),
        "affects": change.affected,
        "known": change.known_reasons,
        "finding": change.finding.id,
        "repeat": change.results[0].command,
    }
    return [
        f"  {headline(change.results)}",
        *_places(change.results),
        *(f"  {label}: {one_line(text)}" for label, text in facts.items() if text),
    ]


def _places(results: list[Result]) -> list[str]:
    more = [f"  and {len(results) - _MAX_EXAMPLES:,} more"] if len(results) > _MAX_EXAMPLES else []
    return [*(f"  - {place(result)}" for result in results[:_MAX_EXAMPLES]), *more]
