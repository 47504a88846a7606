"""The measured matrix in brief: where each known bug showed, and where it did not."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from packaging.version import Version

from thinkcheck.core.affects import Affects
from thinkcheck.core.engine_id import EngineId
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Finding, Observed, Result, Run, Status
from thinkcheck.findings.affected import with_affected
from thinkcheck.findings.catalogue.bug import Bug
from thinkcheck.findings.catalogue.matching import (
    candidates,
    case_traits,
    is_at_fault,
    with_facts,
    with_intent,
)
from thinkcheck.findings.catalogue.release_order import release_order
from thinkcheck.findings.request_features import backend_feature


@dataclass(frozen=True)
class Example:
    """As much of a result as a matcher can look at. It holds no sentence and no reply text."""

    key: tuple[str, ...]
    status: Status
    fault: Fault | None
    observed: Observed
    traits: tuple[str, ...] = ()
    served: str | None = None
    tool_parser: str | None = None

    @classmethod
    def of(cls, result: Result) -> Example | None:
        """None for a result from an older file, which has no observed values."""
        if result.observed is None:
            return None
        observed = replace(result.observed, reasoning=None, content=None, tool_calls=())
        return cls(
            key=result.key,
            status=result.status,
            fault=result.fault,
            observed=observed,
            traits=case_traits(result),
            served=result.served,
            tool_parser=result.tool_parser,
        )

    def as_result(self) -> Result:
        engine, parser, family, case, check, backend, api = self.key
        return Result(
            *(engine, parser, family, case, check, self.status),
            backend=backend or None,
            fault=self.fault,
            api=api,
            served=self.served,
            observed=self.observed,
            tool_parser=self.tool_parser,
            facts=CaseFacts(self.traits),
        )


@dataclass(frozen=True)
class Occurrence:
    """Where one bug showed. Each engine is named with its release, as in `vllm 0.19.0`."""

    results: dict[str, int] = field(default_factory=dict)  # by engine
    passes: tuple[str, ...] = ()  # engines that pass a case on which another shows the bug
    families: tuple[str, ...] = ()
    apis: tuple[str, ...] = ()
    # Whom it affects, on the newest release whose results say so.
    affects: Affects | None = None
    condition: str | None = None
    # By engine: the families on which default clients meet it, as a failure or as a warning.
    default_families: dict[str, tuple[str, ...]] = field(default_factory=dict)
    example: Example | None = None

    def with_older(self, older: Occurrence) -> Occurrence:
        """`older` has results only for releases that were not measured this time."""
        results = older.results | self.results
        passes = {*older.passes, *self.passes} - results.keys()
        merged = replace(
            self,
            results={engine: results[engine] for engine in sorted(results, key=release_order)},
            passes=tuple(sorted(passes, key=release_order)),
            default_families=_by_engine(_default_pairs([older, self])),
        )
        if not older.results:
            return merged
        families, apis = (*older.families, *self.families), (*older.apis, *self.apis)
        merged = replace(merged, families=_names(families), apis=_names(apis))
        if older.affects and _newest(results).isdisjoint(self.results):
            return replace(merged, affects=older.affects, condition=older.condition)
        return merged

    def without(self, engines: Container[str]) -> Occurrence:
        """Without its results on these releases."""
        return replace(
            self,
            results={e: n for e, n in self.results.items() if e not in engines},
            default_families={e: f for e, f in self.default_families.items() if e not in engines},
        )

    @property
    def only_warns(self) -> bool:
        """The example is a failure wherever there is one."""
        return self.example is not None and self.example.status == "warn"


@dataclass(frozen=True)
class Coverage:
    """One release of an engine."""

    families: dict[str, tuple[str, ...]]  # by API
    checked: int
    failed: int
    new: int  # failures and warnings that fit no entry
    ambiguous: int  # those that fit several


@dataclass(frozen=True)
class Summary:
    engines: dict[str, Coverage]
    stand_ins: tuple[str, ...]  # families that were measured without their real tokenizer
    bugs: dict[str, Occurrence]

    def replacing(self, older: Summary) -> Summary:
        """This summary, plus what `older` says of the releases that were not measured this time."""
        engines = sorted((older.engines | self.engines).items(), key=lambda e: release_order(e[0]))
        bugs = dict(self.bugs)
        for name, seen in older.bugs.items():
            kept = seen.without(self.engines)
            if now := self.bugs.get(name):
                bugs[name] = now.with_older(kept)
            elif kept.results:
                bugs[name] = kept
        return Summary(
            dict(engines),
            _names((*older.stand_ins, *self.stand_ins)),
            _in_file_order(bugs),
        )

    def after_merges(self, bugs: Iterable[Bug]) -> Summary:
        """What was measured for entries that have since been merged, under their new id."""
        found = dict(self.bugs)
        for bug in bugs:
            if parts := [found.pop(name) for name in bug.merged if name in found]:
                found[bug.id] = _joined(parts)
        return replace(self, bugs=_in_file_order(found))

    def to_json(self) -> str:
        """One engine or bug per line, so that a diff is easy to read."""

        def lines(section: dict[str, Coverage] | dict[str, Occurrence]) -> str:
            return ",\n".join(
                f'  "{name}": {json.dumps(_as_object(value), ensure_ascii=False)}'
                for name, value in section.items()
            )

        return (
            f'{{"engines": {{\n{lines(self.engines)}\n }},\n'
            f' "stand_ins": {json.dumps(self.stand_ins)},\n'
            f' "bugs": {{\n{lines(self.bugs)}\n }}}}\n'
        )


def summarize(run: Run, bugs: Sequence[Bug]) -> Summary:
    """A catalogue entry that no result matches is left out of the summary."""
    checked = [r for r in run.results if r.engine_id.is_real and r.status != "skip"]
    checked.sort(key=lambda result: (release_order(result.engine), result.key))
    checked = [with_intent(with_facts(r, run)) if r.at_fault else r for r in checked]
    checked = [_for_the_default_backend(result) for result in checked]
    fitting = {r.key: candidates(r, bugs) for r in checked if is_at_fault(r)}
    engines, shown, places = defaultdict(list), defaultdict(list), defaultdict(list)
    for result in checked:
        engines[result.engine].append(result)
        for bug in fitting.get(result.key, ()):
            shown[bug.id].append(result)
        places[_place(result)].append(result)
    return Summary(
        {name: _coverage(own, fitting) for name, own in engines.items()},
        _names(name for name, used in run.families.items() if used.tokenizer == "embedded"),
        {bug.id: _occurrence(shown[bug.id], places) for bug in bugs if shown[bug.id]},
    )


def reach(seen: Occurrence) -> tuple[bool, int]:
    """A sort key: failures before warnings, and then those that most clients meet."""
    return seen.only_warns, ("default", None, "some", "rare").index(seen.affects)


def disagreements(summary: Summary, bugs: Iterable[Bug]) -> Iterator[str]:
    """Report each entry whose `releases` or `fixed_in` differ from what was measured."""
    for bug in bugs:
        seen = summary.bugs.get(bug.id, Occurrence())
        for release in sorted(_releases(bug, seen.results) - set(bug.releases)):
            yield f"{bug.id}: `releases` lacks {release}, which shows it"
        last = bug.last_confirmed
        fix = min((v for v in map(Version, _releases(bug, seen.passes)) if v > last), default=None)
        if fix and (not bug.fixed_in or fix < Version(bug.fixed_in)):
            yield f"{bug.id}: `fixed_in` must be {fix}, the first release that passes"
        claimed = f"{bug.engine} {bug.fixed_in}"
        if seen.results and claimed in summary.engines and claimed not in seen.passes:
            yield f"{bug.id}: `fixed_in` is {bug.fixed_in}, but none of its cases passes there"


def _as_object(record: Coverage | Occurrence) -> dict[str, Any]:
    """An example's observed values are mostly the defaults, so those are left out."""
    stated = asdict(record)
    if example := stated.get("example"):
        defaults = asdict(Observed())
        example["observed"] = {k: v for k, v in example["observed"].items() if v != defaults[k]}
    return stated


def _releases(bug: Bug, engines: Iterable[str]) -> set[str]:
    return {engine.version for engine in map(EngineId.parse, engines) if engine.name == bug.engine}


def _for_the_default_backend(result: Result) -> Result:
    """A run with `--backend` takes that backend as given. The matrix's readers have not chosen."""
    backend = backend_feature(result.backend or "")
    if backend not in result.needs or result.affects not in ("default", "some"):
        return result
    return replace(result, affects="some", unsent=tuple(sorted({*result.unsent, backend})))


def _place(result: Result) -> tuple[str, ...]:
    """A result's key, without its release."""
    return result.engine_id.name, *result.key[1:]


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


def _default_pairs(parts: Iterable[Occurrence]) -> Iterator[tuple[str, str]]:
    for part in parts:
        for engine, families in part.default_families.items():
            yield from ((engine, family) for family in families)


def _by_engine(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    families = defaultdict(list)
    for engine, family in pairs:
        families[engine].append(family)
    return {engine: _names(families[engine]) for engine in sorted(families, key=release_order)}


def _in_file_order(bugs: dict[str, Occurrence]) -> dict[str, Occurrence]:
    return dict(sorted(bugs.items(), key=lambda pair: f"{pair[0]}.yaml"))


def _newest(engines: Iterable[str]) -> set[str]:
    """The newest of these releases, for each engine."""
    in_order = sorted(engines, key=release_order)
    return set({EngineId.parse(engine).name: engine for engine in in_order}.values())


def _joined(parts: Sequence[Occurrence]) -> Occurrence:
    counts = sum((Counter(part.results) for part in parts), Counter[str]())
    passes = {engine for part in parts for engine in part.passes} - counts.keys()
    return replace(
        min(parts, key=reach),
        results={engine: counts[engine] for engine in sorted(counts, key=release_order)},
        passes=tuple(sorted(passes, key=release_order)),
        families=_names(name for part in parts for name in part.families),
        apis=_names(name for part in parts for name in part.apis),
        default_families=_by_engine(_default_pairs(parts)),
    )


def _affected(results: list[Result]) -> Finding:
    """By the rule of the reports. The results of `probe` do not say whom they affect."""
    newest = _newest({result.engine for result in results})
    judged = [result for result in results if result.engine in newest and result.affects]
    blank = Finding("", "", "", (), (), rare=False, results=0, fixed_in=None, refs=())
    return with_affected(blank, judged)


def _coverage(results: list[Result], fitting: dict[tuple[str, ...], list[Bug]]) -> Coverage:
    # These two checks are made for a family that has no parser, too.
    parsed = [r for r in results if r.check not in ("template", "termination")]
    fits = [len(fitting[r.key]) for r in results if r.key in fitting]
    return Coverage(
        families={
            api: _names(r.family for r in parsed if (r.api or "chat") == api)
            for api in _names(r.api or "chat" for r in parsed)
        },
        checked=len(results),
        failed=sum(r.failed for r in results),
        new=fits.count(0),
        ambiguous=sum(count > 1 for count in fits),
    )


def _occurrence(results: list[Result], places: dict[tuple[str, ...], list[Result]]) -> Occurrence:
    counts = Counter(r.engine for r in results)
    passes = {
        other.engine
        for result in results
        for other in places[_place(result)]
        if other.status == "pass" or (other.status == "warn" and result.failed)
    } - counts.keys()
    simplest = min(results, key=lambda r: (r.observed is None, not r.failed, len(case_traits(r))))
    affected = _affected(results)
    return Occurrence(
        results=dict(counts),
        passes=tuple(sorted(passes, key=release_order)),
        families=_names(r.family for r in results),
        apis=_names(r.api or "chat" for r in results),
        affects=affected.affects,
        condition=affected.condition,
        default_families=_by_engine(
            (r.engine, r.family) for r in results if r.affects == "default"
        ),
        example=Example.of(simplest),
    )
