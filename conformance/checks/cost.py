"""Advisory: a parser's work for one token must not grow with the prompt or the reasoning."""

from __future__ import annotations

from dataclasses import replace
from itertools import cycle, islice

from ..core.exchange import Script
from ..core.faults import Fault
from ..core.results import Evidence
from ..engines.engine import Subject
from ..formats.tokenize_case import token_texts
from ..suite.cases import Case, first_turn
from ..suite.family import Family
from .judging.check import Check
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation

SHORT, LONG = 1_000, 32_000
_MEASURED_TOKENS = 4
_FILLER = " Let me think about the answer"
_LONG_PROMPT, _LONG_REASONING = "long-prompt", "long-reasoning"


def cases(family: Family) -> list[Case]:
    if family.states.on == "closed":
        return []
    why = "An engine calls the parser after every token, so a rescan takes quadratic time."
    output = family.opener if family.states.on == "undecided" else ""
    return [
        first_turn(family, name, "true", why=why, level="advisory", output=output)
        for name in (_LONG_PROMPT, _LONG_REASONING)
    ]


@Check(
    "cost",
    "advisory: work per token does not grow with the text",
    needs="work",
    rank=90,
    own_cases=cases,
)
def check_cost(case: TokenizedCase, subject: Subject) -> Violation | None:
    short, long = (
        subject.observe("work", case.request, _stretched(case, size)).touched
        for size in (SHORT, LONG)
    )
    # Even a sparse rescan adds more than this; a constant amount of work adds nothing.
    if long - short < (LONG - SHORT) // 100:
        return None
    got = f"{short:,} ids and characters read for each token at {SHORT:,}, {long:,} at {LONG:,}"
    advice = (
        "In each step of a stream, read only the new ids or text, and a fixed amount before them. "
        "That holds for is_reasoning_end_streaming and for the method that extracts the text."
    )
    return Violation(Fault.COST, Evidence("the same work at any length", got, advice))


def _stretched(case: TokenizedCase, size: int) -> Script:
    """The case's script, with `size` filler tokens in the prompt or in the reasoning."""
    script, ids = case.script, case.model.encode(_FILLER)
    if case.source.name == _LONG_PROMPT:
        before, during = size, 2 * _MEASURED_TOKENS
    else:
        before, during = 0, size
    texts = token_texts(ids * 2, case.model)[len(ids) :]
    return replace(
        script,
        chunking=(len(script.output_ids) + during - _MEASURED_TOKENS,),
        prompt_ids=(*islice(cycle(ids), before), *script.prompt_ids),
        output_ids=(*script.output_ids, *islice(cycle(ids), during)),
        output_texts=(*script.output_texts, *islice(cycle(texts), during)),
    )
