"""One self-contained web page. Its template, style and script are in page/."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Hashable
from hashlib import sha256
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from ..guards.text import one_line, printable
from ..results.faults import Fault
from ..results.run import Evidence, Result, Run
from .causes import effect, group_by_cause
from .matrix import Cells, Row, tables, worst
from .wording import OUTCOMES, notes, outcome, problems, spell_counts, verdict, via

_MARKS = {"fail": "✕", "error": "!", "warn": "△", "known": "◆", "pass": "✓", "skip": "–"}


def to_html(run: Run) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "digest": _digest,
        "one_line": one_line,
        "spell_counts": spell_counts,
        "worst": worst,
    }
    return environment.from_string(_asset("page.html.jinja")).render(
        problems=problems(run),
        verdict=verdict(run),
        counts=Counter(map(outcome, run.results)),
        tables=tables(run.results),
        notes=notes(run),
        outcomes=OUTCOMES,
        marks=_MARKS,
        link=_link,
        effects=_worst_effects(run),
        is_clean=_is_clean,
        findings=_findings(run),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return b64encode(sha256(source.encode()).digest()).decode()


def _link(row: Row, **filters: str) -> str:
    names = row._asdict() | filters
    return "#" + urlencode({key: printable(name) for key, name in names.items() if name})


def _is_clean(cells: Cells) -> bool:
    return all(worst(counts) in ("pass", "skip") for counts in cells.values())


def _worst_effects(run: Run) -> dict[Row, list[str]]:
    faults = defaultdict(set)
    for result in run.results:
        if result.failed:
            faults[Row(result.family, result.engine, result.parser)].add(result.fault)
    return {row: [fault.effect for fault in Fault if fault in own] for row, own in faults.items()}


class _Pool(dict[Any, int]):
    """Numbers each distinct value, since failures repeat the same texts and tokens many times."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


def _findings(run: Run) -> dict[str, Any]:
    """All but the passes, in the order and the packed form that `unpack` in page.js reads."""
    texts, tokens = _Pool(), _Pool()

    def pack_evidence(e: Evidence) -> list[Any]:
        words = [texts[text] for text in (e.expected, e.got, e.advice, e.prompt_tail)]
        marks = [e.expected_boundary, e.observed_boundary, e.boundary_observed, e.token_at_fault]
        return [*words, *marks, [tokens[token] for token in e.tokens]]

    def pack(r: Result) -> list[Any]:
        source = f"{r.file}:{r.line or 1}" if r.file else ""
        words = [r.case, r.check, r.backend, r.message, r.why, r.command, source, r.known_reason]
        words.append(via(r))
        return [*(texts[text or ""] for text in words), r.evidence and pack_evidence(r.evidence)]

    groups = [
        {
            "engine": printable(first.engine),
            "parser": printable(first.parser),
            "family": printable(first.family),
            "outcome": outcome(first),
            "title": printable(first.message or "skipped")
            if first.status == "skip"
            else effect(first),
            "results": [pack(result) for result in (first, *rest)],
        }
        for first, *rest in _groups(run)
    ]
    return {
        "groups": groups,
        "tokens": [
            [one_line(t.text), t.phase, t.step, t.slot, t.masked, t.refused] for t in tokens
        ],
        "texts": [printable(text) for text in texts],
        "marks": _MARKS,
        "outcomes": OUTCOMES,
    }


def _groups(run: Run) -> list[list[Result]]:
    """Each cause with its best example first, and then the skips, by reason."""
    causes = [
        [cause.example, *(result for result in cause.results if result is not cause.example)]
        for cause in group_by_cause(run.results)
    ]
    skips = defaultdict(list)
    for r in sorted((r for r in run.results if r.status == "skip"), key=lambda r: r.key):
        skips[r.engine, r.parser, r.family, r.message].append(r)
    return [*causes, *skips.values()]
