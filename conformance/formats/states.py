"""Reading the state in which a prompt leaves the model."""

from __future__ import annotations

from ..suite.family import Family, State


def marked_state(prompt: str, family: Family) -> State | None:
    """The state that the markers in the current turn show. None where it has no marker."""
    turn = prompt[max(0, *map(prompt.rfind, family.turn_starts)) :]
    if family.closer and family.closer in turn:
        return "closed"
    return "open" if family.opener and family.opener.strip() in turn else None
