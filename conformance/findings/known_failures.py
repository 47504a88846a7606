"""Which failures a known-failures file excuses, which of its entries are stale, and its update."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import yaml

from ..core.files import write_atomically
from ..core.results import Result, Run
from ..suite.known_failures import KnownFailure, KnownFailuresFile
from ..suite.yaml_file import read_yaml
from .entry_pattern import Cases, EntryPattern, names_of
from .finding_id import has_trigger, is_similar


class KnownFailures:
    def __init__(self, path: Path, patterns: list[EntryPattern]) -> None:
        self.path = path
        self._patterns = patterns
        # A generated file lists thousands of exact names, so a result looks up its few candidates.
        self._index: dict[tuple[str | None, ...], list[EntryPattern]] = {}
        for pattern in patterns:
            names = (pattern.names[field] for field in ("parser", "case", "check"))
            key = tuple(None if "*" in name else name for name in names)
            self._index.setdefault(key, []).append(pattern)

    @classmethod
    def load(cls, path: Path, *, missing_ok: bool = False) -> KnownFailures:
        if missing_ok and not path.exists():
            return cls(path, [])
        file = read_yaml(path)
        patterns = [
            EntryPattern(entry, case, file.line(["known_failures", number, "case", position]))
            for number, entry in enumerate(file.parse(KnownFailuresFile).known_failures)
            for position, case in enumerate(entry.cases)
        ]
        return cls(path, patterns)

    def mark(self, result: Result, cases: Cases) -> Result:
        """Mark the result as known if it is a listed failure. The first entry gives the reason."""
        excusing = self._excusing(result, cases)
        if first := min(excusing, key=lambda pattern: pattern.line, default=None):
            reason, link = first.entry.reason.strip(), first.entry.link
            return replace(
                result, known=True, known_reason=f"{reason} ({link})" if link else reason
            )
        return replace(result, known=False, known_reason=None) if result.known else result

    def names_a_finding_for(self, result: Result) -> bool:
        """Whether `mark` may need to know this result's finding."""
        return result.failed and any(pattern.entry.finding for pattern in self._matching(result))

    def apply(self, run: Run) -> Run:
        outdated = self._outdated(run)
        stale = (
            *(self._describe_outdated(*each) for each in outdated.items()),
            *(self._describe_fixed(p) for p in self._stale(run) if p not in outdated),
        )
        results = tuple(self.mark(result, run.cases) for result in run.results)
        crashes = [r for r in results if r.known and r.status == "error"]
        unnamed = sum(
            not any(p.entry.is_specific for p in self._excusing(r, run.cases)) for r in crashes
        )
        unchecked = tuple(self._describe_unchecked(*each) for each in self._unchecked(run).items())
        return replace(
            run,
            results=results,
            stale=stale,
            unchecked_entries=unchecked,
            crashes_excused_unnamed=unnamed,
        )

    def update(self, run: Run) -> KnownFailures:
        """Remove stale entries from the file, add new failures, and return the new contents.

        An entry that can no longer be checked stays, since its failure may still be there.
        """
        stale = set(self._stale(run))
        earlier = {name: p.entry for p, names in self._outdated(run).items() for name in names}
        new = _entries_for(self._unexcused(run), earlier)
        if not stale and not new and self.path.exists():
            return self
        kept: dict[int, list[EntryPattern]] = defaultdict(list)
        for pattern in self._patterns:
            if pattern not in stale:
                kept[id(pattern.entry)].append(pattern)
        entries = [_with_cases(own[0].entry, [p.case for p in own]) for own in kept.values()]
        document = {"format": 1, "known_failures": [_as_written(entry) for entry in entries + new]}
        text = yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=100)
        write_atomically(self.path, text)
        return self.load(self.path)

    def _excusing(self, result: Result, cases: Cases) -> Iterator[EntryPattern]:
        listed = self._matching(result) if result.failed else ()
        return (pattern for pattern in listed if pattern.excuses(result, cases))

    def _unexcused(self, run: Run) -> list[Result]:
        return [r for r in run.results if r.failed and not any(self._excusing(r, run.cases))]

    def _matching(self, result: Result) -> Iterator[EntryPattern]:
        _, parser, _, case, check, *_ = names = names_of(result)
        for key in product((parser, None), (case, None), (check, None)):
            yield from (pattern for pattern in self._index.get(key, ()) if pattern.matches(names))

    def _stale(self, run: Run) -> list[EntryPattern]:
        failing: set[EntryPattern] = set()
        holding: set[EntryPattern] = set()
        for result in run.results:
            if result.status != "skip":
                for pattern in self._matching(result):
                    (failing if pattern.excuses(result, run.cases) else holding).add(pattern)
        fixed = holding - failing - self._unchecked(run).keys()
        return [p for p in self._patterns if p in fixed and not p.reaches_beyond(run)]

    def _unchecked(self, run: Run) -> dict[EntryPattern, Result]:
        """Entries that excuse nothing because their check is skipped, each with such a skip."""
        unused = set(self._patterns) - self._in_use(run)
        skipped = {p for r in run.results if r.status == "skip" for p in self._matching(r)} & unused
        matched: dict[EntryPattern, list[Result]] = {p: [] for p in self._patterns if p in skipped}
        for result in run.results if skipped else ():
            for pattern in skipped.intersection(self._matching(result)):
                matched[pattern].append(result)
        return {p: skip for p, own in matched.items() if (skip := p.hiding_skip(own, run))}

    def _in_use(self, run: Run) -> set[EntryPattern]:
        return {pattern for result in run.results for pattern in self._excusing(result, run.cases)}

    def _outdated(self, run: Run) -> dict[EntryPattern, list[str]]:
        """Entries that excuse nothing, each with the failing findings that it may have meant."""
        in_use = self._in_use(run)
        meant: dict[EntryPattern, set[str]] = defaultdict(set)
        for result in self._unexcused(run):
            for pattern in self._matching(result):
                listed, found = pattern.entry.finding, result.finding
                if listed and found and pattern not in in_use and is_similar(listed, found):
                    meant[pattern].add(found)
        return {pattern: sorted(meant[pattern]) for pattern in self._patterns if pattern in meant}

    def _describe_outdated(self, pattern: EntryPattern, findings: Sequence[str]) -> str:
        listed = pattern.entry.finding or ""
        cause = "has another trigger" if has_trigger(listed) else "does not name its trigger"
        ids = " or ".join(f"`{finding}`" for finding in findings)
        return (
            f"{self.path}:{pattern.line}: `{listed}` {cause}, so it excuses nothing here. If it is "
            f"the same bug, replace it with {ids}, or run with --update-known-failures."
        )

    def _describe_unchecked(self, pattern: EntryPattern, skip: Result) -> str:
        return (
            f"{self.path}:{pattern.line}: this failure can no longer be checked, because "
            f"`{skip.check}` is skipped: {skip.message}. Restore the check, or remove the entry."
        )

    def _describe_fixed(self, pattern: EntryPattern) -> str:
        stated = {"finding": pattern.entry.finding or "*", **pattern.names}
        names = ", ".join(f"{key} {name}" for key, name in stated.items() if name != "*")
        return f"{self.path}:{pattern.line}: no longer fails, so remove it: {names or 'parser *'}"


def _as_written(entry: KnownFailure) -> dict[str, object]:
    needed = set() if entry.finding else {"parser"}
    stated = needed | entry.model_dump(exclude_defaults=True).keys()
    return entry.model_dump(include=stated)


def _with_cases(entry: KnownFailure, cases: list[str]) -> KnownFailure:
    return entry.model_copy(update={"case": cases if len(cases) > 1 else cases[0]})


def _entries_for(failures: list[Result], earlier: Mapping[str, KnownFailure]) -> list[KnownFailure]:
    """Exact names only: a wildcard would also hide the next regression.

    `earlier` holds the outdated entry of a finding, whose reason and link are kept.
    """
    cases = defaultdict(list)
    for r in sorted(failures, key=lambda result: result.key):
        engine, parser, family, case, check, backend, api = names_of(r)
        reason, link = r.fault.effect if r.fault else "not yet explained", None
        if entry := earlier.get(r.finding or ""):
            reason, link = entry.reason, entry.link
        key = engine, parser, family, check, backend, api if r.api else "*", r.fault, reason, link
        cases[key].append(case or "*")
    return [
        KnownFailure(
            engine=engine or "*",
            parser=parser,
            family=family or "*",
            case=names if len(names) > 1 else names[0],
            check=check or "*",
            backend=backend or "*",
            api=api,
            fault=fault.value if fault else None,
            reason=reason,
            link=link,
        )
        for (
            engine,
            parser,
            family,
            check,
            backend,
            api,
            fault,
            reason,
            link,
        ), names in cases.items()
    ]
