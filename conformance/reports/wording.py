"""The sentences and labels that all reports share. All of it is plain text, safe to print."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..core.faults import Fault
from ..core.results import Finding, Result, Run
from ..core.text import counted, one_line
from ..engines.gateway import GATEWAY
from ..findings.releases import real_engines
from .affected_text import who_is_affected
from .fix_status import FixStatuses

# A result's outcome is its status, except that a known failure is `known`. Worst first.
OUTCOMES = {
    "fail": "failed",
    "error": "crashed",
    "warn": "warned",
    "known": "known",
    "pass": "passed",
    "skip": "skipped",
}
_PLURALS = {
    "api": "APIs",
    "backend": "backends",
    "case": "cases",
    "check": "checks",
    "family": "families",
    "parser": "parsers",
}
_MAX_NAMES = 3
_MAX_REMARKS_LENGTH = 300  # longer remarks are only counted in the line on what was not checked
_STAND_IN_NOTE = " These are stand-ins; get real ones with --tokenizers real or --models DIR."


def outcome(result: Result) -> str:
    return "known" if result.known and result.failed else result.status


def effect(result: Result) -> str:
    """The failure's effect on a user of the engine."""
    return result.fault.effect if result.fault else "a check failed"


def tally(results: Iterable[Result]) -> str:
    return format_counts(Counter(map(outcome, results))) or "no results"


def format_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[name]:,} {word}" for name, word in OUTCOMES.items() if counts[name])


def verdict(run: Run) -> str:
    if run.own_failure:
        return "Inconclusive"
    if failures := run.blocking:
        if bugs := {result.finding for result in failures if result.finding}:
            return f"{counted(len(bugs), 'finding')} in {counted(len(failures), 'failure')}"
        return counted(len(failures), "failure")
    if run.stale:
        return "The known-failures file is out of date"
    if run.unfinished or run.unchecked_entries:
        return "Inconclusive"
    if run.exit_status:
        return "Nothing could be checked"
    if run.audits:
        return "No finding for the chosen clients"
    found = "No new failures" if any(result.failed for result in run.results) else "No failures"
    is_complete = not run.narrowed and all(result.status != "skip" for result in run.results)
    return found if is_complete else f"{found} in what was checked"


def problems(run: Run) -> list[str]:
    """What keeps a run from passing, apart from its failures."""
    return [
        one_line(sentence) for sentence in (*run.stale, *run.unchecked_entries, *run.unfinished)
    ]


def subject(result: Result) -> str:
    """Such as `gemma4 (vllm 0.19.0) on gemma4`."""
    engine = f" ({result.engine})" if result.engine_id.is_real else ""
    return one_line(f"{result.parser}{engine} on {result.family}")


def place(result: Result) -> str:
    """Such as `gemma4/thinking-off[false] gate (xgrammar)`."""
    backend = f" ({result.backend})" if result.backend else ""
    return one_line(f"{result.family}/{result.case} {result.check}{backend}{via(result)}")


def via(result: Result) -> str:
    return "" if result.api in (None, "chat") else f" via {result.api}"


def headline(results: Sequence[Result]) -> str:
    """Where a finding occurs: `gemma4 (vllm 0.19.0) on gemma4: text lost (3 cases)`."""
    first = results[0]
    relevant = [result for result in results if result.failed == first.failed]
    engines = _first_names(real_engines(result.engine for result in relevant))
    apis = sorted({result.api or "chat" for result in relevant})
    cases = len({(result.family, result.case) for result in relevant})
    where = _first_names(sorted({result.parser for result in relevant}))
    if engines:
        where += f" ({engines})"
    where += f" on {_first_names(sorted({result.family for result in relevant}))}"
    if apis != ["chat"]:
        where += f" via {', '.join(apis)}"
    noun = "rare case" if all(result.rare for result in relevant) else "case"
    return one_line(f"{where}: {effect(first)} ({counted(cases, noun)})")


def _first_names(names: Sequence[str]) -> str:
    if len(names) <= _MAX_NAMES + 1:
        return ", ".join(names)
    return f"{', '.join(names[:_MAX_NAMES])} and {len(names) - _MAX_NAMES} more"


def is_of_a_gateway(finding: Finding) -> bool:
    return finding.engine == str(GATEWAY)


def is_new(finding: Finding) -> bool:
    """Whether it is a real engine's bug that the catalogue lacks."""
    is_of_an_engine = bool(real_engines([finding.engine])) and not is_of_a_gateway(finding)
    is_a_bug = Fault.MISSING_FEATURE not in finding.faults
    return is_of_an_engine and is_a_bug and not finding.catalogued


def finding_facts(
    finding: Finding, results: Sequence[Result], fixes: FixStatuses
) -> list[tuple[str, str]]:
    """What is known about a finding, as pairs of label and text."""
    lines = {
        "finding": f"{finding.id} (new: it fits no known bug)" if is_new(finding) else finding.id,
        "affects": who_is_affected(finding, results) if real_engines(finding.engines) else None,
        "added by": "the gateway" if is_of_a_gateway(finding) else None,
        "cause": finding.cause,
        "catalogue": not_confirmed_here(finding),
        "upstream": ", ".join(finding.refs),
        "fixed in": fixes.fixed_in(finding, results),
        "workaround": finding.workaround,
    }
    return [(label, one_line(text)) for label, text in lines.items() if text]


def not_confirmed_here(finding: Finding) -> str | None:
    if finding.last_confirmed is None:
        return None
    return f"last confirmed on {finding.last_confirmed}; the cause may differ on {finding.engine}"


def _checkout_commits(run: Run) -> list[str]:
    return [one_line(f"{name} is at commit {at}.") for name, at in sorted(run.commits.items())]


def sources(run: Run) -> list[str]:
    """Where engines and tokenizers came from. Stand-in tokenizers come last."""
    lines = _checkout_commits(run)
    for kind in ("folder", "hub", "embedded"):
        if names := sorted(name for name, used in run.families.items() if used.tokenizer == kind):
            note = _STAND_IN_NOTE if kind == "embedded" else ""
            lines.append(one_line(f"Tokenizers ({kind}): {', '.join(names)}.{note}"))
    return lines


def left_out(run: Run) -> list[str]:
    lines = [
        f"Not covered in {engine}: {', '.join(names)}"
        for engine, names in sorted(run.not_covered.items())
        if names
    ]
    if run.narrowed:
        others = ", ".join(_PLURALS[field] for field in run.narrowed)
        lines.append(f"Left out by the selection: other {others}.")
    return [one_line(line) for line in (*lines, *run.remarks, *excused_crashes(run))]


def brief_notes(run: Run, verbose_flag: str) -> list[str]:
    """What stands for `left_out` and `sources` on a screen that is not verbose."""
    return [*_checkout_commits(run), *excused_crashes(run), *_not_checked(run, verbose_flag)]


def _not_checked(run: Run, verbose_flag: str) -> list[str]:
    """One line with every kind of gap, so that a short screen promises no more than a long one."""
    gaps, remarks = list(_gaps(run)), " ".join(run.remarks)
    if len(remarks) > _MAX_REMARKS_LENGTH:
        gaps.append(counted(len(run.remarks), "more thing"))
        remarks = ""
    if gaps:
        sentences = f"Not checked: {'; '.join(gaps)}.", remarks, f"Add {verbose_flag} for details."
        return [one_line(" ".join(filter(None, sentences)))]
    return [one_line(remarks)] if remarks else []


def _gaps(run: Run) -> Iterator[str]:
    stand_ins = sorted(name for name, used in run.families.items() if used.tokenizer == "embedded")
    if stand_ins:
        names = ", ".join(stand_ins)
        if len(stand_ins) > _MAX_NAMES:
            names = f"{len(stand_ins)} families"
        yield f"real tokenizers ({names} ran on stand-ins)"
    if skipped := sum(result.status == "skip" for result in run.results):
        yield counted(skipped, "skipped check")
    for engine, parsers in sorted(run.not_covered.items()):
        if parsers:
            yield f"{counted(len(parsers), 'parser')} of {engine}"
    if run.narrowed:
        yield f"other {', '.join(_PLURALS[field] for field in run.narrowed)}"


def excused_crashes(run: Run) -> list[str]:
    if not run.crashes_excused_unnamed:
        return []
    crashed = counted(run.crashes_excused_unnamed, "result")
    return [f"{crashed} crashed, excused by a known failure that names no `fault`."]


def notes(run: Run) -> list[str]:
    """What the run left out, and the tokenizers and versions that it used."""
    lines = [*left_out(run), *sources(run)]
    if run.versions:
        lines.append("Versions: " + ", ".join(map(" ".join, sorted(run.versions.items()))))
    return [one_line(line) for line in lines]
