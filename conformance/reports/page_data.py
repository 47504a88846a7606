"""What the page's script shows, in the packed form that page/scripts/data.js reads."""

import json
from collections.abc import Hashable, Sequence
from pathlib import PurePath
from typing import Any

from ..core.faults import Fault
from ..core.results import CaseFacts, Evidence, Finding, Result, Run
from ..core.text import one_line, printable
from ..findings.grouping import results_by_finding
from .affected_text import who_is_affected
from .bug_report import BugReports
from .commands import command_needs, portable_command
from .fix_status import FixStatuses
from .operator_names import api_of, model_of, models_of
from .trace_text import grammar_and_calls, ids_text
from .wording import is_new, outcome, via

_LOGGED = "logged requests"  # the client filter offers them as one more client


def page_data(run: Run, fixes: FixStatuses) -> dict[str, Any]:
    """Passing results are left out: the page only shows their counts, in the matrix."""
    packer, blocking = _Packer(run, fixes), {result.finding for result in run.blocking}
    findings = [
        {
            **_escaped(_facts(finding, results)),
            "standing": _standing(finding, blocking),
            "fix": _escaped(list(fixes.of_finding(finding) or ())),
            "rows": packer.failures(finding, results),
        }
        for finding, results in results_by_finding(run)
    ]
    families = sorted({result.family for result in run.results})
    return {
        "findings": findings,
        "skips": [packer.place(result) for result in run.results if result.status == "skip"],
        "releases": _escaped(fixes.history.releases),
        "models": _escaped({family: " ".join(models_of(run, family)) for family in families}),
        "clients": _escaped([name for audit in run.audits for name in audit.clients]),
        "cases": _escaped(
            {name: _case(facts) for name, facts in run.cases.items() if facts.prompt}
        ),
        "effects": {fault.value: fault.effect for fault in Fault},
        "tokens": [
            [one_line(t.text), t.phase, t.step, t.slot, t.masked, t.refused] for t in packer.tokens
        ],
        "steps": [
            [*map(one_line, (s.method, s.text, s.returned, s.mistake)), ids_text(s.ids)]
            for s in packer.steps
        ],
        "texts": [printable(text) for text in packer.texts],
    }


def identity(result: Result) -> str:
    """Names a result in a link, as `identity` in page/scripts/data.js does."""
    return printable("|".join([*result.key[:5], (result.backend or "") + via(result)]))


def _facts(finding: Finding, results: Sequence[Result]) -> dict[str, Any]:
    shown = ("id", "title", "engine", "rare", "affects", "refs", "cause", "workaround")
    return {
        **{name: getattr(finding, name) for name in shown},
        "affected": who_is_affected(finding, results),
        "lastConfirmed": finding.last_confirmed,
        "isNew": is_new(finding),
    }


def _standing(finding: Finding, blocking: set[str | None]) -> str:
    """`fail` is what the headline counts. `strict` would fail an audit only with `--strict`."""
    if finding.id in blocking:
        return "fail"
    if finding.advisory:
        return "warn"
    return "known" if finding.known else "strict"


def _case(facts: CaseFacts) -> dict[str, Any]:
    return {"prompt": facts.prompt, "markers": facts.markers}


def _escaped(value: Any) -> Any:
    """A copy of `value` with the control characters in every string escaped."""
    if isinstance(value, dict):
        return {printable(key): _escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_escaped(item) for item in value]
    return printable(value) if isinstance(value, str) else value


class _Pool(dict[Any, int]):
    """Gives each distinct value an index, in order of first use."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


class _Packer:
    """Results repeat the same texts and tokens many times, so rows hold indexes into pools."""

    def __init__(self, run: Run, fixes: FixStatuses) -> None:
        self._run, self._fixes = run, fixes
        self._next_steps = {f.key: f.next_step for audit in run.audits for f in audit.failures}
        self.texts, self.tokens, self.steps = _Pool(), _Pool(), _Pool()

    def place(self, result: Result) -> list[int]:
        return self._text_indexes(*result.key[:-1], api_of(self._run, result), result.message)

    def failures(self, finding: Finding, results: Sequence[Result]) -> list[list[Any]]:
        reports = BugReports(self._run, finding, results, self._fixes)
        return [
            [
                self.place(result),
                self._text_indexes(*self._words(finding, result)),
                self._text_indexes(*reports.parts(result)),
                result.evidence and self._evidence(result.evidence),
            ]
            for result in results
        ]

    def _words(self, finding: Finding, result: Result) -> list[str | None]:
        """In the order of FAILURE_FIELDS in data.js."""
        run = self._run
        fix_state, fix = self._fixes.of_request(finding, result) or ("", "")
        clients = [*result.clients, *([_LOGGED] if result.logged else [])]
        return [
            outcome(result),
            result.fault and result.fault.value,
            result.why,
            result.known_reason,
            _case_file(result),
            portable_command(run, result),
            " ".join(command_needs(run, result)),
            result.served,
            " ".join(result.refs),
            result.route,
            json.dumps(result.request, ensure_ascii=False) if result.request else None,
            model_of(run, result),
            " ".join(result.needs),
            "\n".join(clients),
            self._next_steps.get(result.key),
            " ".join(self._fixes.history.statuses(result)),
            fix_state,
            fix,
        ]

    def _evidence(self, evidence: Evidence) -> list[Any]:
        grammar, calls = grammar_and_calls(evidence.trace)
        words = self._text_indexes(
            evidence.expected, evidence.got, evidence.advice, evidence.prompt_tail, grammar
        )
        marks = [
            evidence.expected_boundary,
            evidence.observed_boundary,
            evidence.boundary_observed,
            evidence.token_at_fault,
        ]
        tokens = [self.tokens[token] for token in evidence.tokens]
        return [*words, *marks, tokens, [self.steps[step] for step in calls]]

    def _text_indexes(self, *texts: str | None) -> list[int]:
        return [self.texts[text or ""] for text in texts]


def _case_file(result: Result) -> str | None:
    """An absolute path means nothing on the reader's machine, so only its file name is shown."""
    if not result.file:
        return None
    path = PurePath(result.file)
    return f"{path.name if path.is_absolute() else path}:{result.line or 1}"
