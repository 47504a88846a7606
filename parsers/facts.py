"""Building the reference parser for a family from the facts in its family file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .channels import CHANNEL, MESSAGE, GptOssParser
from .default import DefaultParser
from .markers import MarkerParser

_CHANNEL_MARKERS = (f"{CHANNEL}analysis{MESSAGE}", f"{CHANNEL}final{MESSAGE}")


def parser_for(facts: Mapping[str, Any]) -> type:
    """`facts` are a family file's keys, with `label` split off its `opener`."""
    attributes: dict[str, Any] = {"families": (facts["name"],)}
    if facts["closer"] is None:
        return type("Parser", (DefaultParser,), attributes)
    if (facts["opener"], facts["closer"]) == _CHANNEL_MARKERS:
        return type("Parser", (GptOssParser,), attributes)
    attributes |= {key: facts[key] for key in ("opener", "label", "closer", "tool_call")}
    attributes |= {"bridge": facts["bridge"]} if facts["bridge"] else {}
    return type("Parser", (MarkerParser,), attributes | _turn(facts) | _switch(facts))


def _turn(facts: Mapping[str, Any]) -> dict[str, Any]:
    header, *others = facts["turn_starts"]
    # One token is quicker to find than text, and cannot be spelled out by a user.
    tokens = [token["text"] for token in facts["tokens"] if token["text"] in header]
    start = max(tokens, key=header.rindex, default=header)
    return {"turn_starts": (start, *others), "role": header.rpartition(start)[2]}


def _switch(facts: Mapping[str, Any]) -> dict[str, Any]:
    switch, states = facts["switch"], facts["states"]
    argument, thinks = switch and switch["argument"], states["absent"] != "closed"
    found = {"switch": argument, "thinks_by_default": thinks}
    null_thinks = (states["null"] or states["absent"]) != "closed"
    if argument and not (switch["on"] is True and switch["off"] is False and null_thinks == thinks):
        found["off_values"] = (switch["off"],) if null_thinks else (switch["off"], None)
    return found
