"""The answer of `diff` as Markdown, short enough for a pull-request comment."""

from dataclasses import replace

from ..core.results import Result
from ..core.text import counted, listed
from .commands import portable_command
from .details import details
from .fix_status import FixStatuses
from .markdown_text import MAX_BYTES, code, fitting, prose, short_block, size
from .upgrade_gate import ChangedFinding, UpgradeGate
from .wording import headline, place

_LIST_BYTES = 7_000
_WHERE = "run `thinkcheck diff` to see all"


def to_markdown(gate: UpgradeGate) -> str:
    head = f"## thinkcheck: {gate.verdict}\n"
    if remarks := " ".join(gate.remarks):
        head += f"\n{prose(remarks)}\n"
    head += "".join(f"\n{short_block(problem)}" for problem in gate.problems)
    lists = {
        "Regressions for other requests": list(map(_item, gate.others)),
        "Accepted regressions": list(map(_item, gate.accepted)),
        "Fixed": [f"- {prose(change.title)}\n" for change in gate.fixed],
        "No longer checked": [_unchecked(*each) for each in gate.unchecked.items()],
    }
    foot = "".join(
        f"\n### {title}\n\n{fitting(items, _LIST_BYTES, 'item', _WHERE)}"
        for title, items in lists.items()
        if items
    )
    foot += f"\n{'. '.join(gate.totals)}.\n"
    fixes = FixStatuses(gate.new)
    regressions = [_regression(gate, change, fixes) for change in gate.blocking]
    return head + fitting(regressions, MAX_BYTES - size(head + foot), "regression", _WHERE) + foot


def _regression(gate: UpgradeGate, change: ChangedFinding, fixes: FixStatuses) -> str:
    finding, first = change.finding, change.results[0]
    example = replace(first, command=portable_command(gate.new, first))
    facts = {"fixed in": fixes.fixed_in(finding, change.results), "workaround": finding.workaround}
    lines = [*_facts(change), *(f"{k.capitalize()}: {prose(v)}" for k, v in facts.items() if v)]
    return (
        f"\n### ❌ {prose(change.title)}\n\n{code(headline(change.results))}\n\n"
        + "".join(f"- {line}\n" for line in lines)
        + f"\n{short_block(details(example))}"
    )


def _item(change: ChangedFinding) -> str:
    return f"- {prose(change.title)}\n" + "".join(f"  - {line}\n" for line in _facts(change))


def _facts(change: ChangedFinding) -> list[str]:
    facts = {
        "Service": listed([code(name) for name in change.services]),
        "Affects": prose(change.affected),
        "Reason": change.known_reasons and code(change.known_reasons),
        "Finding": code(change.finding.id),
    }
    return [f"{label}: {text}" for label, text in facts.items() if text]


def _unchecked(subject: str, results: list[Result]) -> str:
    count = counted(len(results), "result")
    return f"- {code(subject)}: {count}, such as {code(place(results[0]))}\n"
