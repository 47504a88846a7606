"""Changes to a command that might cure it, the least costly first."""

from __future__ import annotations

import json
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from ..engines.workers.serve_command import Serving
from ..suite.family import Family, Setting


@dataclass(frozen=True)
class Change:
    advice: str
    fields: dict[str, Any]
    price: str = ""


def applied(serving: Serving, changes: tuple[Change, ...]) -> Serving:
    return replace(serving, **{key: value for c in changes for key, value in c.fields.items()})


def candidates(
    serving: Serving, family: Family, parsers: Collection[str], failing: Collection[Setting]
) -> Iterator[tuple[Change, ...]]:
    """Every set of the mild changes, the smaller first; then the one that ends thinking."""
    mild = list(_mild_changes(serving, family, parsers, failing))
    for size in range(1, len(mild) + 1):
        yield from combinations(mild, size)
    if serving.reasoning_parser and not serving.enable_in_reasoning:
        value = {"backend": serving.backend, "enable_in_reasoning": True}
        price = "A request with a schema then cannot think."
        flag = _set("--structured-outputs-config", value)
        yield (Change(flag, {"enable_in_reasoning": True}, price),)


def _mild_changes(
    serving: Serving, family: Family, parsers: Collection[str], failing: Collection[Setting]
) -> Iterator[Change]:
    fitting = [name for name in family.engines.get("vllm", ()) if name in parsers]
    if fitting and serving.reasoning_parser not in fitting:
        yield Change(f"set --reasoning-parser {fitting[0]}", {"reasoning_parser": fitting[0]})
    if serving.reasoning_parser and family.closer is None:
        yield Change("drop --reasoning-parser", {"reasoning_parser": ""})
    switch, defaults = family.switch, serving.template_defaults or {}
    if "absent" in failing and switch and switch.argument and switch.argument not in defaults:
        stated = switch.off if family.states.absent == "closed" else switch.on
        defaults = defaults | {switch.argument: stated}
        yield Change(
            _set("--default-chat-template-kwargs", defaults), {"template_defaults": defaults}
        )
    if serving.backend not in ("auto", "xgrammar"):
        flag = _set("--structured-outputs-config", {"backend": "xgrammar"})
        yield Change(flag, {"backend": "xgrammar"})
    if serving.drafts:
        yield Change("drop --speculative-config", {"drafts": 0}, "Decoding is then slower.")


def _set(flag: str, value: dict[str, Any]) -> str:
    return f"set {flag} {shlex.quote(json.dumps(value))}"
