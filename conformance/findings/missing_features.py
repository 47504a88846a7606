"""The findings of an audit for a feature that the user's requests need and the server lacks."""

from __future__ import annotations

from typing import NamedTuple


class MissingFeature(NamedTuple):
    title: str
    workaround: str


MISSING_FEATURES = {
    "tool-parser": MissingFeature(
        "The command has no tool parser, so no tool call arrives",
        "add the model's tool parser with --tool-call-parser",
    ),
    "thinking-budget": MissingFeature(
        "The command does not turn thinking budgets on, so a request's budget does not work",
        "add the engine's flag for thinking budgets, or stop sending `thinking_token_budget`",
    ),
}
