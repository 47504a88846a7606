"""Checking the number of reasoning tokens, which clients show and providers bill."""

from __future__ import annotations

from ...core.exchange import Observation
from ...core.faults import Fault
from .adapt_case import assumed_state
from .tokenized_case import TokenizedCase
from .violation import Violation, evidence


def check_reasoning_tokens(case: TokenizedCase, seen: Observation) -> Violation | None:
    """The markers and the whitespace around them may be counted or not.

    A count is judged only where the reasoning itself arrived, since `split` reports the rest.
    """
    count, request = seen.reasoning_tokens, case.request
    is_cut_by_the_engine = case.meets_a_stop_string or "thinking_token_budget" in request.fields
    if count is None or is_cut_by_the_engine or request.hides_reasoning or request.choices > 1:
        return None
    reasoning = case.expect.split.get("reasoning")
    if reasoning != seen.reasoning.strip() or reasoning not in case.output:
        return None
    start, end = case.span(case.output.index(reasoning), len(reasoning)) if reasoning else (0, 0)
    fewest = end - start
    most = len(case.script.ids) if case.latest_boundary is None else case.latest_boundary
    if fewest <= count <= most:
        return None
    expected = f"{fewest} to {most}" if fewest < most else str(fewest)
    advice = "The count takes in the answer. Stop where reasoning ends." if count > most else ""
    if count < fewest and assumed_state(case) == "open":
        advice = "The prompt has opened reasoning, so count from the output's first token."
    found = evidence(case, f"{expected} reasoning tokens", str(count), advice)
    if count == 0:  # engines report 0 for a parser that does not count
        zero = Violation(Fault.TOKEN_COUNT, found, reply=seen, traits=("no-tokens-counted",))
        return zero.given("optional-feature")
    return Violation(Fault.TOKEN_COUNT, found, reply=seen)
