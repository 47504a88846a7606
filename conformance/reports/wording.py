"""The words that the file reports share. All of it is plain text, safe to print."""

from collections import Counter
from collections.abc import Iterable

from ..results import Result, Run
from ..text import counted, one_line
from .causes import Cause, effect

# A result's outcome is its status, with known failures apart. Worst first.
OUTCOMES = {
    "fail": "failed",
    "error": "crashed",
    "warn": "warned",
    "known": "known",
    "pass": "passed",
    "skip": "skipped",
}


def outcome(result: Result) -> str:
    return "known" if result.known and result.failed else result.status


def tally(results: Iterable[Result]) -> str:
    return spell_counts(Counter(map(outcome, results))) or "no results"


def spell_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[name]:,} {word}" for name, word in OUTCOMES.items() if counts[name])


def verdict(run: Run) -> str:
    if failures := sum(result.failed and not result.known for result in run.results):
        return counted(failures, "failure")
    if run.stale:
        return "The known-failures file is out of date"
    if run.unfinished:
        return "Inconclusive"
    if run.exit_status:
        return "Nothing could be checked"
    return "No new failures" if any(result.failed for result in run.results) else "No failures"


def problems(run: Run) -> list[str]:
    """What keeps a run from passing, apart from its failures."""
    return [one_line(sentence) for sentence in (*run.stale, *run.unfinished)]


def subject(result: Result) -> str:
    """Such as `gemma4 (vllm 0.19.0) on gemma4`."""
    engine = "" if result.engine == "builtin" else f" ({result.engine})"
    return one_line(f"{result.parser}{engine} on {result.family}")


def place(result: Result) -> str:
    """Such as `gemma4/thinking-off[false] gate (xgrammar)`."""
    backend = f" ({result.backend})" if result.backend else ""
    return one_line(f"{result.family}/{result.case} {result.check}{backend}")


def headline(cause: Cause) -> str:
    example = cause.example
    return f"{subject(example)}: {effect(example)} ({counted(len(cause.cases), 'case')})"


def details(result: Result) -> str:
    """The evidence and the next step, one labelled line each."""
    lines: dict[str, str | None] = {"why": result.why}
    if evidence := result.evidence:
        lines |= {
            "prompt ends": evidence.prompt_tail,
            "expected": evidence.expected,
            "got": evidence.got,
            "advice": evidence.advice,
        }
    else:
        lines["message"] = result.message
    lines |= {"known": result.known_reason, "repeat": result.command}
    shown = (f"  {label:<12} {one_line(text.strip(' '))}" for label, text in lines.items() if text)
    return "\n".join([place(result), *shown])


def notes(run: Run) -> list[str]:
    """What the run rests on, and what it left out."""
    sources: dict[str, list[str]] = {}
    for family, source in sorted(run.families.items()):
        sources.setdefault(source.tokenizer, []).append(family)
    lines = [f"Tokenizers, {kind}: {', '.join(names)}" for kind, names in sorted(sources.items())]
    if "embedded" in sources:
        lines.append("Embedded tokenizers are stand-ins; --tokenizers real uses the real ones.")
    for engine, parsers in sorted(run.not_covered.items()):
        if parsers:
            lines.append(f"Not checked in {engine}: {', '.join(parsers)}")
    if run.versions:
        lines.append("Versions: " + ", ".join(map(" ".join, sorted(run.versions.items()))))
    return [one_line(line) for line in lines]
