"""Refusing misspelt names in a parser class, which would silently leave part of it unchecked."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

from ...core.errors import InputError
from .shapes import VLLM_HOOKS, shape_of

_GATE = "is_reasoning_end"
_MEMBERS = (
    *("is_reasoning_end_streaming", "extract_reasoning", "extract_reasoning_streaming"),
    *("extract_content_ids", "start", "finish", "families", "unsupported_features"),
)


def refuse_misspelt_members(spec: str, parser: Any) -> None:
    if not hasattr(parser, _GATE):
        _refuse_incomplete_gate(spec, parser)
    called = _MEMBERS if shape_of(parser) == "plain" else (*_MEMBERS, *VLLM_HOOKS)
    for kind in getattr(parser, "__mro__", ()):
        missing = [name for name in called if name not in vars(kind)]
        for name in vars(kind):
            is_public = name not in called and not name.startswith("_")
            # Names such as `started` and `finished` are a parser's own attributes, not typos.
            if (
                is_public
                and not name.startswith(("start", "finish"))
                and (meant := _closest_match(name, missing, 0.9))
            ):
                raise InputError(f"{spec}: nothing calls `{name}`; did you mean `{meant}`?")


def _refuse_incomplete_gate(spec: str, parser: Any) -> None:
    """Without this, a misspelt `is_reasoning_end` would be checked as a mere splitter."""
    if hasattr(parser, f"{_GATE}_streaming"):
        raise InputError(f"{spec} has `{_GATE}_streaming`, so it needs `{_GATE}` too")
    for name in dir(parser):
        # A splitter may have `is_reasoning`, or a flag such as `reasoning_ended`.
        is_own = name.startswith("_") or name == "is_reasoning"
        if not is_own and _closest_match(name, [_GATE], 0.8) and callable(getattr(parser, name)):
            raise InputError(f"{spec}: nothing calls `{name}`; did you mean `{_GATE}`?")


def refuse_misspelt_families(spec: str, declared: Iterable[str], known: Collection[str]) -> None:
    """A name that differs only in its version number is another family, and not a typo."""
    for name in declared:
        meant = name not in known and _closest_match(name, known, 0.85)
        if meant and re.sub(r"[\d.]", "", meant) != re.sub(r"[\d.]", "", name):
            raise InputError(f"{spec}: `families` names `{name}`; did you mean `{meant}`?")


def _closest_match(name: str, choices: Iterable[str], cutoff: float) -> str | None:
    return next(iter(get_close_matches(name.lower(), list(choices), n=1, cutoff=cutoff)), None)
