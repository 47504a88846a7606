"""Saying in words whom a finding affects."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..core.results import Finding, Result
from ..core.text import listed
from ..findings.affected import conditions
from ..findings.request_features import SCHEMA, STREAMED, TOOLS

# The first of these that all of a finding's failures need is named beside its condition.
_CONTEXTS = {
    frozenset({TOOLS, STREAMED}): "streamed tool calls",
    frozenset({TOOLS}): "tools",
    frozenset({SCHEMA}): "a schema",
    frozenset({STREAMED}): "streaming",
}
_FIELD = re.compile(r"[\w.]+(: \w+)?")


def who_is_affected(finding: Finding, results: Sequence[Result]) -> str:
    """Such as `openai and langchain`. Empty if the results file does not say."""
    if finding.affects == "some":
        return f"only if you send {condition_text(results)}"
    if finding.affects == "rare":
        return "only with unusual model output or requests"
    parts = list(finding.clients)
    if finding.share is not None:
        line = min(shape.line for result in results for shape in result.logged)
        parts.append(f"{percent(finding.share)} of the logged requests (first at line {line})")
    if any(result.file and result.affects for result in results):
        parts.append("your cases")
    return listed(parts)


def condition_text(results: Sequence[Result]) -> str:
    """Such as ``stop` together with streamed tool calls`, for the results of one finding."""
    decisive = [result for result in results if result.failed] or results
    alternatives = []
    for unsent in conditions(decisive):
        own = [set(result.needs) for result in decisive if set(unsent) <= set(result.unsent)]
        shared = set.intersection(*own)
        context = next((features for features in _CONTEXTS if features <= shared), frozenset())
        if not (rest := [feature for feature in unsent if feature not in context]):
            alternatives.append(_CONTEXTS[context])
            continue
        text = listed([f"`{one}`" if _FIELD.fullmatch(one) else one for one in rest])
        is_implied = not context or (context == {TOOLS} and "tool" in text)
        alternatives.append(text if is_implied else f"{text} together with {_CONTEXTS[context]}")
    return ", or ".join(dict.fromkeys(alternatives))


def percent(share: float) -> str:
    """A share is never rounded to none or to all."""
    if share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 0.999999:
        return "over 99.9%"
    return f"{share:.1%}".replace(".0%", "%")
