"""Applying the remedies to the user's own arguments, so that every other flag stays as it was."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

Flags = dict[str, list[str]]  # each flag, with its values


def changed_arguments(
    arguments: Sequence[str], before: Sequence[str], after: Sequence[str]
) -> Iterator[list[str]]:
    """The ways to write the user's arguments so that `before` becomes `after`, the best first.

    Both are commands as the engine writes them, with only the flags that an audit honours. A flag
    that holds JSON keeps the user's other keys in the first way, and loses them in the second.
    """
    old, new = _flags(before), _flags(after)
    changed = [flag for flag in {**old, **new} if old.get(flag) != new.get(flag)]
    kept = [
        word for group in _groups(arguments) if _flag_of(group) not in changed for word in group
    ]
    for keeps_keys in (True, False):
        added = []
        for flag in changed:
            own = _json_value(arguments, flag) if keeps_keys else {}
            for key in _json_value(before, flag):
                own.pop(key, None)
            if own:
                added += [flag, json.dumps(own | _json_value(after, flag))]
            elif flag in new:
                added += [flag, *new[flag]]
        yield [*kept, *added]


def _flags(words: Sequence[str]) -> Flags:
    return {_flag_of(group): group[1:] for group in _groups(words) if _flag_of(group)}


def _groups(words: Sequence[str]) -> Iterator[list[str]]:
    """Each word that is no flag's value, and each long flag with its value."""
    rest = list(words)
    while rest:
        has_value = rest[0].startswith("--") and "=" not in rest[0] and not _is_a_switch(rest[0])
        values = takewhile(lambda word: not word.startswith("-"), rest[1:2] if has_value else ())
        group = [rest[0], *values]
        del rest[: len(group)]
        yield group


def _is_a_switch(flag: str) -> bool:
    """Of the flags that a remedy changes. The model's name may follow such a flag."""
    return flag.replace("_", "-").startswith(("--enable-", "--no-"))


def _flag_of(group: Sequence[str]) -> str:
    """`--a_b.key=1` is the flag `--a-b`. Empty for a word that is no long flag."""
    name = group[0].partition("=")[0].partition(".")[0].replace("_", "-")
    return name if name.startswith("--") else ""


def _json_value(words: Sequence[str], flag: str) -> dict[str, Any]:
    """The object that a flag holds, given as JSON or as `--flag.key value`."""
    found: dict[str, Any] = {}
    for group in _groups(words):
        if _flag_of(group) == flag:
            name, *values = group[0].split("=", 1) if len(group) == 1 else group
            value: Any = values[0] if values else True
            with suppress(ValueError, TypeError):
                value = json.loads(value)
            if key := name.partition(".")[2]:
                found[key] = value
            elif isinstance(value, dict):
                found |= value
    return found
