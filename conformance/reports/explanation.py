"""One failure in words: the effect first, then the evidence, then the next step."""

from __future__ import annotations

from ..results import Evidence, Result, Run
from ..text import one_line
from .causes import effect
from .wording import place, subject

_AROUND = 4


def explain(result: Result) -> str:
    lines = [f"{subject(result)}: {effect(result)}", "", f"  {place(result)}"]
    lines += [f"    {label:<12} {text}" for label, text in labelled_lines(result)]
    steps = (result.evidence and result.evidence.advice, result.command)
    return "\n".join([*lines, "", *(f"  {one_line(step)}" for step in steps if step)])


def sources(run: Run) -> list[str]:
    """Where the tokenizers came from. Stand-ins come last, with the way to the real ones."""
    lines = []
    for kind in ("folder", "hub", "embedded"):
        if names := [name for name, source in run.families.items() if source.tokenizer == kind]:
            lines.append(one_line(f"Tokenizers ({kind}): {', '.join(names)}."))
            if kind == "embedded":
                lines[-1] += (
                    " These are stand-ins; get real ones with --tokenizers real or --models DIR."
                )
    return lines


def labelled_lines(result: Result) -> list[tuple[str, str]]:
    """The evidence, as label and text. The text is safe to print."""
    lines: dict[str, str | None] = {"message": result.message}
    if found := result.evidence:
        lines = {
            "prompt ends": found.prompt_tail,
            "expected": found.expected,
            "got": found.got,
            "at token": token_at_fault(found),
        }
    lines |= {
        "why": result.why,
        "reported in": ", ".join(result.refs),
        "known": result.known_reason,
    }
    if result.file:
        lines["case at"] = f"{result.file}:{result.line}"
    return [(label, one_line(text.strip(" "))) for label, text in lines.items() if text]


def token_at_fault(found: Evidence) -> str | None:
    """The token in ⟦brackets⟧, among its neighbours."""
    index = found.token_at_fault
    if index is None or index >= len(found.tokens):
        return None
    texts = [token.text for token in found.tokens]
    start, end = max(index - _AROUND, 0), index + 1 + _AROUND
    before, after = "".join(texts[start:index]), "".join(texts[index + 1 : end])
    return f"{'…' * (start > 0)}{before}⟦{texts[index]}⟧{after}{'…' * (end < len(texts))}"
