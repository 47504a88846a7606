"""Remedies that change a deployment's parsers, or its template's default arguments."""

from __future__ import annotations

import json
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...suite.family import Family
from ..remedies import Remedy
from ..worker.serve_command import ServerConfig

# Trying a parser means starting another server, so only this many are tried.
_MOST_PARSERS = 3


@dataclass(frozen=True)
class AvailableParsers:
    engine: str
    parsers: Collection[str]
    tool_parsers: Collection[str]
    families: Collection[Family]  # these say which parser is for which format
    needs_auto_tool_choice: bool = False  # a tool parser works only with that flag


def parser_remedies(
    config: ServerConfig, family: Family, available: AvailableParsers, *, fails_by_default: bool
) -> list[list[Remedy]]:
    """Groups of remedies. The remedies within a group are alternatives."""
    groups = [
        list(_parsers(config, family, available)),
        list(_tool_parsers(config, family, available)),
        list(_template_arguments(config, family, available, fails_by_default)),
    ]
    return [remedies for remedies in groups if remedies]


def _parsers(config: ServerConfig, family: Family, available: AvailableParsers) -> Iterator[Remedy]:
    if config.reasoning_parser and family.closer is None:
        yield Remedy("drop --reasoning-parser", {"reasoning_parser": ""})
        return
    similar = [f for f in available.families if family.closer and f.markers == family.markers]
    names = family.engines.get(available.engine) or _ranked_parsers(
        family,
        [(each, name) for each in similar for name in each.engines.get(available.engine, ())],
    )
    for name in _others(names, available.parsers, config.reasoning_parser):
        yield Remedy(f"set --reasoning-parser {name}", {"reasoning_parser": name})


def _tool_parsers(
    config: ServerConfig, family: Family, available: AvailableParsers
) -> Iterator[Remedy]:
    similar = [
        f for f in available.families if family.tool_call and f.tool_call == family.tool_call
    ]
    named = [family] if available.engine in family.tool_parsers else similar
    names = _ranked_parsers(
        family, [(each, each.tool_parsers.get(available.engine, "")) for each in named]
    )
    flag, switched = "--enable-auto-tool-choice", {"auto_tool_choice": True}
    needs_the_flag = available.needs_auto_tool_choice and not (
        config.tool_parser and config.auto_tool_choice
    )
    if config.tool_parser and needs_the_flag:
        yield Remedy(f"add {flag}", switched)
    for name in _others(names, available.tool_parsers, config.tool_parser):
        words = f"set --tool-call-parser {name}"
        if needs_the_flag:
            words += f" {flag}"
        yield Remedy(words, switched | {"tool_parser": name})


def _ranked_parsers(family: Family, used: Sequence[tuple[Family, str]]) -> list[str]:
    """Rank the parsers that similar families use.

    Families with the same model type come first, then those with the same thinking states. Ties go
    to the parser that most families use.
    """
    uses = Counter(name for _, name in used)

    def distance(pair: tuple[Family, str]) -> tuple[bool, bool, int]:
        other, name = pair
        has_same_type = family.model_type is not None and other.model_type == family.model_type
        return not has_same_type, other.states != family.states, -uses[name]

    return [name for _, name in sorted(used, key=distance)]


def _others(names: Iterable[str], registered: Collection[str], present: str) -> list[str]:
    others = (name for name in dict.fromkeys(names) if name in registered and name != present)
    return list(others)[:_MOST_PARSERS]


def _template_arguments(
    config: ServerConfig, family: Family, available: AvailableParsers, fails_by_default: bool
) -> Iterator[Remedy]:
    switch, defaults = family.switch, config.template_defaults or {}
    own = switch.argument if switch else None
    # A parser may read another model's switch, which this template ignores.
    switches = {f.switch.argument for f in available.families if f.switch and f.switch.on is True}
    if foreign := [name for name in defaults if name in switches and name != own]:
        kept = {name: value for name, value in defaults.items() if name not in foreign}
        if switch and own:
            kept.setdefault(own, switch.on if defaults[foreign[0]] else switch.off)
        yield _defaults(kept)
    elif fails_by_default and switch and own and own not in defaults:
        stated = switch.off if family.states.absent == "closed" else switch.on
        yield _defaults(defaults | {own: stated})


def _defaults(arguments: dict[str, Any]) -> Remedy:
    flag = "--default-chat-template-kwargs"
    words = f"set {flag} {shlex.quote(json.dumps(arguments))}" if arguments else f"drop {flag}"
    return Remedy(words, {"template_defaults": arguments or None})
