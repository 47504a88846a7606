"""Refusing the keys of a logged request that are not understood, since any may change the reply."""

from __future__ import annotations

from collections.abc import Container

from ...apis.logs.fields import FIELD_NAME
from ...core.errors import InputError
from ...core.exchange import Json

_MAX_NAMED = 5


def refuse_unknown_keys(fields: Json, known: Container[str], owner: str) -> None:
    """A key that is null or empty sets nothing. No value is shown, since it may be a secret."""
    unknown = [
        key
        for key, value in fields.items()
        if key not in known and key.lower() not in known and value not in (None, [], {})
    ]
    if not unknown:
        return
    names = [f"`{key}`" if FIELD_NAME.fullmatch(key) else "a key" for key in unknown[:_MAX_NAMED]]
    if len(unknown) > _MAX_NAMED:
        names.append("more")
    raise InputError(
        f"{owner} has {', '.join(names)}, which thinkcheck does not understand, and which could "
        "change the prompt or the reply. Remove each from the file. If the fault needs a field, "
        "add it to the printed case under `request`, and check the expectations"
    )
