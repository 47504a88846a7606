"""The docs' tables, made from the catalogue and the summary of the matrix."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from catalogue_summary import Coverage, Occurrence, Summary, reach

from thinkcheck.core.engine_id import EngineId
from thinkcheck.core.text import counted
from thinkcheck.findings.catalogue.bug import Bug

MOST_ROWS = 12  # in a table of releases, this many open bugs and this many fixed bugs
MOST_NAMES = 4

_INTRODUCTION = """# Known bugs of `{engine}`

`make matrix-docs` writes this page from [the catalogue](../catalogue.md) and from
[what was measured](../matrix.md), so do not edit it. The matrix also explains the column "affects".
↗ leads to a bug's entry, and a number to its upstream report. A reproduction is a test in
[`reproductions/`](../reproductions), which fails while the bug is there.
"""
_ABOUT_FIXES = """The last column has the first release that was measured to pass, and the fix
itself may be older. Paths are those of the releases that had the bug.
"""
_DESCRIPTION = ("affects", "where", "cause", "releases")

_SLOT = re.compile(r"(<!-- table: (.+?) -->\n).*?(<!-- end of table -->)", re.DOTALL)


def fill(page: str, summary: Summary, bugs: Iterable[Bug]) -> str:
    """Regenerate the text between each `<!-- table: KIND ENGINE -->` and its end comment."""
    listed = _listed(summary, bugs)

    def table(slot: re.Match[str]) -> str:
        kind, *engines = slot[2].split()
        own = [bug for bug in listed if bug.engine in engines]
        return f"{slot[1]}\n{_KINDS[kind](summary, own)}\n{slot[3]}"

    return _SLOT.sub(table, page)


def bug_pages(summary: Summary, bugs: Iterable[Bug]) -> dict[str, str]:
    """The pages of docs/bugs, by their file's name. Each engine has one."""
    listed = _listed(summary, bugs)
    return {
        f"{engine}.md": _page(engine, summary, [bug for bug in listed if bug.engine == engine])
        for engine in sorted({bug.engine for bug in listed})
    }


def _listed(summary: Summary, bugs: Iterable[Bug]) -> list[Bug]:
    measured = (bug for bug in bugs if bug.id in summary.bugs)
    return sorted(measured, key=lambda bug: (reach(summary.bugs[bug.id]), bug.id))


def _page(engine: str, summary: Summary, bugs: list[Bug]) -> str:
    page = _INTRODUCTION.format(engine=engine)
    if still_open := [bug for bug in bugs if not bug.fixed_in]:
        page += f"\n## Open\n\n{_open(summary, still_open)}"
    if fixed := [bug for bug in bugs if bug.fixed_in]:
        page += f"\n## Fixed\n\n{_ABOUT_FIXES}\n{_fixed(summary, fixed)}"
    return page


def _measured(summary: Summary, _: list[Bug]) -> str:
    rows = [
        [
            engine,
            _families_by_api(coverage),
            *(f"{count:,}" for count in (coverage.checked, coverage.failed)),
            str(sum(engine in seen.results for seen in summary.bugs.values())),
            f"{coverage.new:,}",
        ]
        for engine, coverage in summary.engines.items()
    ]
    table = _table(["release", "families, by API", "results", "failed", "known bugs", "new"], rows)
    if summary.stand_ins:
        table += f"\nMeasured on stand-in tokenizers: {_some(summary.stand_ins)}.\n"
    return table


def _families_by_api(coverage: Coverage) -> str:
    return ", ".join(f"{api} {len(names)}" for api, names in coverage.families.items())


def _releases(summary: Summary, bugs: list[Bug]) -> str:
    names = {bug.engine for bug in bugs}
    engines = [engine for engine in summary.engines if EngineId.parse(engine).name in names]
    ordinary = [
        (bug, seen)
        for bug in bugs
        if (seen := summary.bugs[bug.id]).results and not seen.only_warns and seen.affects != "rare"
    ]
    ordinary.sort(key=lambda pair: _prominence(pair[1]))
    rows = [
        [
            _title(bug, ".."),
            _who(seen),
            _where(seen),
            *(_status_symbol(bug, seen, engine) for engine in engines),
        ]
        for is_fixed in (False, True)
        for bug, seen in [pair for pair in ordinary if bool(pair[0].fixed_in) == is_fixed][
            :MOST_ROWS
        ]
    ]
    table = _table(["what a client suffers", "affects", "where", *engines], rows)
    if rest := len(bugs) - len(rows):
        table += f"\nNot shown: {counted(rest, 'more bug')}.\n"
    return table


def _prominence(seen: Occurrence) -> tuple[object, ...]:
    return reach(seen), "chat" not in seen.apis, -max(seen.results.values())


def _status_symbol(bug: Bug, seen: Occurrence, engine: str) -> str:
    if engine in seen.results or engine in (f"{bug.engine} {r}" for r in bug.releases):
        return "❌"
    return "✅" if engine in seen.passes else ""


def _open(summary: Summary, bugs: list[Bug]) -> str:
    rows = [
        [*_described(bug, summary), ", ".join(f"`{name}`" for name in bug.reproduction)]
        for bug in bugs
    ]
    return _table(["what a client suffers", *_DESCRIPTION, "reproduction"], rows)


def _fixed(summary: Summary, bugs: list[Bug]) -> str:
    rows = [[*_described(bug, summary), bug.fixed_in or ""] for bug in bugs]
    return _table(["what a client suffered", *_DESCRIPTION, "passes from"], rows)


def _described(bug: Bug, summary: Summary) -> list[str]:
    seen = summary.bugs[bug.id]
    title = _title(bug, "../..") + (" (only warns)" if seen.only_warns else "")
    notes = {"Intended": bug.intended and bug.intended.source, "Workaround": bug.workaround}
    cause = bug.cause + "".join(f" **{name}:** {text}" for name, text in notes.items() if text)
    return [title, _who(seen), _where(seen), cause, ", ".join(bug.releases)]


def _who(seen: Occurrence) -> str:
    return f"some: {seen.condition}" if seen.condition else seen.affects or ""


def _title(bug: Bug, root: str) -> str:
    reports = "".join(f" {_report(ref)}" for ref in bug.refs)
    return f"{bug.title} [↗]({root}/conformance/findings/catalogue/bugs/{bug.id}.yaml){reports}"


def _report(ref: str) -> str:
    repository, _, number = ref.partition("#")
    return f"[#{number}](https://github.com/{repository}/issues/{number})" if number else ref


def _where(seen: Occurrence) -> str:
    return _some(seen.families) + ("" if "chat" in seen.apis else f"; in {', '.join(seen.apis)}")


def _some(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= MOST_NAMES else f"{len(names)} families"


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


_KINDS = {"measured": _measured, "releases": _releases}
