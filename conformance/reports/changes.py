"""What changed between two runs."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..guards.text import counted, one_line
from ..results.run import KEY_FIELDS, Result, Run
from .causes import effect
from .wording import place, subject

_EXAMPLES = 10


@dataclass(frozen=True)
class Changes:
    broke: list[Result]  # fails now; it held before, or was not checked
    fixed: list[Result]
    unchecked: list[Result]  # checked before; now skipped or absent
    lost: list[Result]  # those of them that the new run's selection does not explain
    compared: int  # results that both runs checked


def compare(old: Run, new: Run) -> Changes:
    """A failure that is new and already listed as known has not broken anything."""
    renamed = _upgrades(old, new)
    before = {
        (renamed.get(r.engine, r.engine), *r.key[1:]): r for r in old.results if r.status != "skip"
    }
    after = {r.key: r for r in new.results if r.status != "skip"}
    both = before.keys() & after.keys()
    broke = [r for k, r in after.items() if r.failed and k in both and not before[k].failed]
    broke += [r for k, r in after.items() if r.failed and k not in both and not r.known]
    unchecked = {key: result for key, result in before.items() if key not in both}
    selected = _selection(new)
    return Changes(
        broke=broke,
        fixed=[
            replace(r, engine=after[k].engine)
            for k, r in before.items()
            if r.failed and k in both and not after[k].failed
        ],
        unchecked=list(unchecked.values()),
        lost=[result for key, result in unchecked.items() if selected(key)],
        compared=len(both),
    )


def _selection(run: Run) -> Callable[[tuple[str, ...]], bool]:
    """Whether a result is one that the run meant to have. It may say that it was narrowed."""
    keys = {result.key for result in run.results}
    places = [KEY_FIELDS.index(field) for field in run.narrowed]
    chosen = {place: {key[place] for key in keys} for place in places}
    return lambda key: key in keys or all(key[place] in chosen[place] for place in places)


def _upgrades(old: Run, new: Run) -> dict[str, str]:
    """Pairs `vllm 0.19.0` with `vllm 0.35.0`, where one version went and one came."""
    before, after = ({result.engine for result in run.results} for run in (old, new))
    went, came = _by_name(before - after), _by_name(after - before)
    return {
        went[name][0]: came[name][0] for name in went if len(went[name]) == len(came[name]) == 1
    }


def _by_name(engines: set[str]) -> dict[str, list[str]]:
    versions = defaultdict(list)
    for engine in engines:
        versions[engine.partition(" ")[0]].append(engine)
    return versions


def describe(changes: Changes) -> str:
    sections = {
        "broke": changes.broke,
        "fixed": changes.fixed,
        "no longer checked": changes.unchecked,
    }
    lines = [line for title, results in sections.items() for line in _section(title, results)]
    totals = ", ".join(f"{len(results):,} {title}" for title, results in sections.items())
    return "\n".join([*lines, f"{totals}; {counted(changes.compared, 'result')} in both runs"])


def _section(title: str, results: list[Result]) -> list[str]:
    groups = defaultdict(list)
    for result in sorted(results, key=lambda result: result.key):
        groups[subject(result) + (f": {effect(result)}" if result.failed else "")].append(result)
    lines = []
    for heading, own in groups.items():
        lines.append(f"{title.upper()}  {heading} ({counted(len(own), 'result')})")
        lines += [f"  - {place(result)}" for result in own[:_EXAMPLES]]
        if len(own) > _EXAMPLES:
            lines.append(f"  and {len(own) - _EXAMPLES:,} more")
        if title == "broke" and own[0].command:
            lines.append(f"  repeat: {one_line(own[0].command)}")
        lines.append("")
    return lines
