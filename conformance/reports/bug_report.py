"""One finding as Markdown that can be sent to the parser's or the engine's maintainers."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..core.engine_id import BUILTIN
from ..core.errors import InputError
from ..core.results import Evidence, Finding, Result, Run
from ..core.text import counted, one_line, printable, quoted, suggestion
from ..findings.finding_id import has_trigger, is_similar
from ..findings.releases import real_engines
from .affected_text import who_is_affected
from .commands import command_needs, portable_command
from .details import other_checks, token_at_fault
from .fix_status import FixStatuses
from .markdown_text import block, code, reference
from .operator_names import api_of, model_of
from .trace_text import grammar_and_calls, trace_lines
from .wording import place

_MAX_NAMES = 12
_TOKENIZERS = {"embedded": "a stand-in", "folder": "from a local folder", "hub": "from the hub"}
_MAX_TEXT_LENGTH = 4_000


def bug_report_on(run: Run, name: str) -> str:
    findings = {finding.id: finding for finding in run.findings}
    # The parser and the symptom are enough if only one finding has them.
    similar = [finding for finding in run.findings if is_similar(name, finding.id)]
    similar = [finding for finding in similar if finding.id.startswith(f"{name}@")] or similar
    if name not in findings and not has_trigger(name) and len(similar) == 1:
        return bug_report(run, similar[0])
    if name not in findings:
        hint = suggestion(name, list(findings)) or "."
        raise InputError(
            f"no finding `{name}`{hint} These results have: {', '.join(findings) or 'none'}"
        )
    return bug_report(run, findings[name])


def bug_report(run: Run, finding: Finding) -> str:
    """The report on the finding's smallest example."""
    results = [result for result in run.results if result.finding == finding.id]
    example = next(result for result in results if result.key == finding.example)
    return "".join(BugReports(run, finding, results, FixStatuses(run)).parts(example))


class BugReports:
    """The reports on one finding. Each is about one result: its model, release and request."""

    def __init__(
        self, run: Run, finding: Finding, results: Sequence[Result], fixes: FixStatuses
    ) -> None:
        self._run, self._finding, self._fixes = run, finding, fixes
        self._by_case: dict[tuple[str, ...], list[Result]] = defaultdict(list)
        for result in sorted(results, key=lambda result: result.key):
            self._by_case[result.key[:4]].append(result)
        apis = sorted({api for result in results if (api := api_of(run, result))})
        self._shared_facts = _fact_lines(
            {
                "Affects": _plain(who_is_affected(finding, results)),
                "Last confirmed on": finding.last_confirmed and code(finding.last_confirmed),
                "All releases with it": _if_several(real_engines(finding.engines)),
                "All parsers with it": _if_several(finding.parsers),
                "All families with it": _if_several(finding.families),
                "All APIs with it": _if_several(apis),
                "Reported in": ", ".join(map(reference, finding.refs)),
                "Found by": f"thinkcheck {code(run.versions.get('thinkcheck', '?'))}, "
                f"in {counted(finding.results, 'result')}",
            }
        )

    def parts(self, example: Result) -> list[str]:
        """The report, in pieces that many reports share, so that the page stores each once."""
        run, finding = self._run, self._finding
        fix = self._fixes.of_request(finding, example)
        also = other_checks(example, self._by_case[example.key[:4]])
        sections = (
            *_request_and_output(run, example),
            *_diagnosis(finding, example, also),
            *_reproduction(run, example),
        )
        return [
            f"# {one_line(finding.title)}\n\n",
            _setup_facts(run, example),
            _fact_lines({"Case": code(place(example))}),
            _fact_lines({"Fixed in": fix and _plain(fix.text)}),
            self._shared_facts,
            *(f"\n{section}" for section in sections),
        ]


def _setup_facts(run: Run, example: Result) -> str:
    source, model = run.families.get(example.family), model_of(run, example)
    api, is_real = api_of(run, example), example.engine_id.is_real
    # The built-in engine may run a checkout's classes.
    commits = {n: at for n, at in run.commits.items() if example.engine in (n, str(BUILTIN))}
    return _fact_lines(
        {
            "Seen on": code(example.engine) if is_real else None,
            "Commit": ", ".join(code(f"{name}: {at}") for name, at in sorted(commits.items())),
            "Model": model and code(model),
            "Model family": code(example.family),
            "Backend" if example.check == "termination" else "Parser": code(example.parser),
            "API": api and code(api),
            "Tokenizer": _TOKENIZERS[source.tokenizer] if source else None,
        }
    )


def _fact_lines(facts: dict[str, str | None]) -> str:
    return "".join(f"- **{label}:** {text}\n" for label, text in facts.items() if text)


def _plain(text: str) -> str:
    """A sentence that may hold a user's words. Outside its `code`, markup has no effect."""
    parts = re.split("`([^`]+)`", one_line(text))
    return "".join(
        code(part) if index % 2 else re.sub(r"([\\`*_\[\]<>&@#])", r"\\\1", part)
        for index, part in enumerate(parts)
    )


def _if_several(names: Sequence[str]) -> str | None:
    more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(map(code, names[:_MAX_NAMES])) + more if len(names) > 1 else None


def _request_and_output(run: Run, example: Result) -> Iterator[str]:
    if example.served:
        yield f"## The server\n\n{code(example.engine)}, started as:\n"
        yield block(one_line(example.served), "sh")
    if example.request is not None:
        route = f"POST {code(example.route)}\n\n" if example.route else ""
        yield f"## The request\n\n{route}{_json_block(json.dumps(example.request))}"
    facts = run.cases.get(f"{example.family}/{example.case}")
    if facts and facts.prompt:
        yield f"## The prompt, as the template renders it\n\n{_code_block(facts.prompt)}"
    found = example.evidence or Evidence("", "")
    grammar, calls = grammar_and_calls(found.trace)
    if grammar:
        yield f"## The grammar\n\n{_code_block(grammar, 'json')}"
        yield "## The tokens\n\n" + _code_block(" ".join(quoted(t.text) for t in found.tokens))
    # A check may script a different output than the case's, such as prose where JSON is required.
    elif output := "".join(token.text for token in found.tokens) or (facts and facts.output):
        yield "## What the model wrote\n\nNo weights are needed: the tokens are scripted.\n"
        yield _code_block(output)
    if calls:
        yield "## Step by step\n\n" + block("\n".join(trace_lines(calls)))


def _diagnosis(finding: Finding, example: Result, also: Sequence[str]) -> Iterator[str]:
    if found := example.evidence:
        yield f"## Expected\n\n{_code_block(found.expected)}"
        at = token_at_fault(found)
        yield "## Got\n\n" + _code_block(
            found.got + (f"\nat the token {one_line(at)}" if at else "")
        )
    else:
        yield f"## Got\n\n{_code_block(example.message)}"
    if also:
        yield "Other checks of the same request:\n\n" + _code_block("\n".join(also))
    if finding.cause:
        yield f"## Cause\n\n{one_line(finding.cause)}\n"
    elif found and found.advice:
        yield f"## Where to look\n\n{_code_block(found.advice)}"
    if finding.workaround:
        yield f"## Workaround\n\n{_code_block(finding.workaround)}"


def _reproduction(run: Run, example: Result) -> Iterator[str]:
    if command := portable_command(run, example):
        yield f"## To repeat it\n\n{block(one_line(command), 'sh')}"
    if needs := command_needs(run, example):
        yield f"{' '.join(needs)}\n"


@lru_cache(maxsize=4096)
def _json_block(compact: str) -> str:
    """Indenting is slow, and many results have the same request."""
    return _code_block(json.dumps(json.loads(compact), indent=2, ensure_ascii=False), "json")


@lru_cache(maxsize=4096)
def _code_block(text: str, language: str = "text") -> str:
    """A long text keeps its end, because the end of a prompt decides whether reasoning is open."""
    if cut := max(len(text) - _MAX_TEXT_LENGTH, 0):
        text, language = f"[{cut:,} characters are left out]…{text[cut:]}", "text"
    return block(printable(text), language)
