"""What a run checked and what it left out, for the page."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from ..core.results import Result, Run, TokenizerSource
from ..core.text import counted
from ..findings.releases import by_age, real_engines
from .operator_names import api_of
from .wording import left_out

_FIELDS = ("engine", "parser", "family", "api", "backend")
_MAX_NAMES = 3


@dataclass(frozen=True)
class Coverage:
    names: dict[str, list[str]]  # the engines, parsers and so on that were checked, not skipped
    checks: Counter[str]
    tokenizers: dict[str, str]  # where each real tokenizer came from
    stand_ins: list[str]
    left_out: list[str]
    skips: list[tuple[str, int]]  # each reason and its count, most common first
    selection: str  # what `-k` or another option kept, if the run was narrowed

    @property
    def scope(self) -> str:
        """Such as `Checked Mine on 14 families.`"""
        names = self.names
        if not self.checks:
            return ""
        real = real_engines(names["engine"])
        parts = {
            "Checked": _names_or_count(names["parser"], "parsers"),
            "on": ""
            if names["family"] == names["parser"]
            else _names_or_count(names["family"], "families"),
            "in": _names_or_count(real, "releases"),
            "through": _names_or_count(names["api"], "APIs"),
        }
        return " ".join(f"{word} {text}" for word, text in parts.items() if text) + "."


def coverage(run: Run, suite: Collection[str]) -> Coverage:
    """`suite` names the checks that `thinkcheck run` has."""
    checked = [result for result in run.results if result.status != "skip"]
    checks = Counter(result.check for result in checked)
    names = _names(run, checked)
    # An audit's answer shows its own remarks.
    shown = tuple(remark for audit in run.audits for remark in audit.remarks)
    lines = left_out(replace(run, remarks=tuple(r for r in run.remarks if not r.endswith(shown))))
    if not checks.keys().isdisjoint(suite) and (rest := [c for c in suite if c not in checks]):
        lines.append(f"Checks that were not run: {', '.join(rest)}.")
    if names["engine"] and not real_engines(names["engine"]):
        lines.append("No real engine was run: its own code around the parser was not checked.")
    used = sorted(run.families.items())
    stand_ins = [family for family, source in used if source.tokenizer == "embedded"]
    if stand_ins:
        lines.append(
            "Stand-in tokenizers were used. For real ones: `--tokenizers real` or `--models DIR`."
        )
    return Coverage(
        names,
        checks,
        tokenizers={family: _origin(source) for family, source in used if family not in stand_ins},
        stand_ins=stand_ins,
        left_out=lines,
        skips=Counter(r.message for r in run.results if r.status == "skip").most_common(),
        selection=_selection(run),
    )


def _selection(run: Run) -> str:
    cases = counted(len({(result.family, result.case) for result in run.results}), "case")
    if run.keyword:
        return f"Only a selection was run: `-k {shlex.quote(run.keyword)}` kept {cases}."
    # An audit always leaves out the other families and parsers.
    return f"Only a selection was run: {cases}." if run.narrowed and not run.audits else ""


def _names(run: Run, results: list[Result]) -> dict[str, list[str]]:
    names = defaultdict(set)
    rows = {(r.engine, r.parser, r.family, api_of(run, r), r.backend, r.check) for r in results}
    for engine, parser, family, api, backend, check in rows:
        parser_name = (
            None if check == "termination" else parser
        )  # that check's `parser` is a backend
        for field, name in zip(_FIELDS, (engine, parser_name, family, api, backend), strict=True):
            names[field].add(name)
    found = {field: sorted(filter(None, names[field])) for field in _FIELDS}
    return found | {"engine": by_age(found["engine"])}


def _names_or_count(names: list[str], plural: str) -> str:
    return ", ".join(names) if len(names) <= _MAX_NAMES else f"{len(names)} {plural}"


def _origin(source: TokenizerSource) -> str:
    """A folder's path means nothing on another machine, but its template's hash does."""
    place = source.source if source.tokenizer == "hub" else "a local folder"
    return f"{place}, template {source.template_sha256[:8]}"
