"""The request features that a parser class or command may declare that it does not support."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...core.errors import InputError, Skip
from ...core.exchange import Request
from ...core.text import one_line, suggestion

MEMBER = "unsupported_features"

FEATURES: dict[str, Callable[[Request], object]] = {
    "continue_final_message": lambda request: request.continue_final_message,
    "earlier_turns": lambda request: any(m["role"] == "assistant" for m in request.messages[:-1]),
    "raw_prompt": lambda request: request.prompt,
    "stop": lambda request: request.stop_strings,
    "tool_choice": lambda request: request.fields.get("tool_choice") not in (None, "auto"),
    "tools": lambda request: request.tools,
}
# Names that someone might try for the cases that every parser must pass.
_REQUIRED = {
    *("enable_thinking", "thinking", "thinking_on", "thinking_off", "switch"),
    *("chat_template_kwargs", "first_turn", "messages"),
}


def declared_features(parser: Any, name: str) -> list[str]:
    """The features that the parser does not support. Raises InputError for a wrong name."""
    declared = getattr(parser, MEMBER, None) or []
    if isinstance(declared, str):  # ("tools") without its comma is a string
        declared = [declared]
    if not isinstance(declared, list | tuple | set | frozenset):
        raise InputError(f"{name}.{MEMBER} must be a tuple of feature names")
    features = sorted(map(str, declared))
    for feature in features:
        if feature not in FEATURES:
            cause = f"which is no feature{suggestion(feature, FEATURES) or '.'}"
            if feature.replace("-", "_") in _REQUIRED:
                cause = "but every parser is checked on the thinking switch and on a first turn."
            raise InputError(
                f"{name}: `{MEMBER}` names `{one_line(feature)}`, {cause} "
                f"It may name: {', '.join(FEATURES)}"
            )
    return features


def out_of_scope(unsupported: Sequence[str], request: Request) -> Skip | None:
    for feature in unsupported:
        if FEATURES[feature](request):
            return Skip("out-of-scope", f"the parser declares that it does not support `{feature}`")
    return None
