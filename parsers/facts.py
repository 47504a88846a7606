"""Building the reference parser for a family from the facts in its family file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .channels import CHANNEL, MESSAGE, GptOssParser
from .default import DefaultParser
from .frames import Framed
from .markers import MarkerParser
from .messages import MessageParser

_CHANNEL_MARKERS = (f"{CHANNEL}analysis{MESSAGE}", f"{CHANNEL}final{MESSAGE}")


def parser_for(facts: Mapping[str, Any]) -> type:
    """`facts` are a family file's keys, with `label` split off its `opener`."""
    attributes: dict[str, Any] = {"families": (facts["name"],)}
    if facts["closer"] is None:
        return type("Parser", (DefaultParser,), attributes)
    calls_a_function = facts["tool_call"] is None or "functions" in facts["tool_call"]
    if (facts["opener"], facts["closer"]) == _CHANNEL_MARKERS and calls_a_function:
        return type("Parser", (GptOssParser,), attributes)
    attributes |= {key: facts[key] for key in ("opener", "label", "closer")}
    attributes["variants"] = tuple((pair["opener"], pair["closer"]) for pair in facts["variants"])
    attributes["tokens"] = tuple(token["text"] for token in facts["tokens"])
    base: type[MarkerParser]
    if facts["bridge"]:  # a tool call is then recognised by its message header, not by a marker
        base = MessageParser
        attributes["bridge"] = facts["bridge"]
    else:
        base = MarkerParser
        attributes["tool_call"] = facts["tool_call"]
    attributes |= _turn(facts) | _switch(facts)
    if not (facts["wrapper"] or facts["trailer"]):
        return type("Parser", (base,), attributes)
    return type("Parser", (Framed, base), attributes | _frame(facts))


def _frame(facts: Mapping[str, Any]) -> dict[str, Any]:
    wrapper = facts["wrapper"] or {"begin": "", "end": ""}
    return {
        "wrapper": (wrapper["begin"].strip(), wrapper["end"].strip()),
        "trailer": facts["trailer"] or "",
    }


def _turn(facts: Mapping[str, Any]) -> dict[str, Any]:
    header, *others = facts["turn_starts"]
    # A special token is faster to find than text, and ordinary tokens cannot imitate it.
    tokens = [token["text"] for token in facts["tokens"] if token["text"] in header]
    in_a_reply = "".join([facts["opener"], facts["closer"], *facts["stop"]])
    tokens = [text for text in tokens if text not in in_a_reply]
    start = max(tokens, key=header.rindex, default=header)
    return {"turn_starts": (start, *others), "role": header.rpartition(start)[2]}


def _switch(facts: Mapping[str, Any]) -> dict[str, Any]:
    switch, states = facts["switch"], facts["states"]
    # If the answer is its own message, only its header ends reasoning, even with thinking off.
    argument = switch["argument"] if switch and not facts["bridge"] else None
    thinks = states["absent"] != "closed"
    found = {"switch": argument, "thinks_by_default": thinks}
    found["prompt_opens"] = states["on"] == "open"
    null_thinks = (states["null"] or states["absent"]) != "closed"
    if argument and not (switch["on"] is True and switch["off"] is False and null_thinks == thinks):
        found["off_values"] = (switch["off"],) if null_thinks else (switch["off"], None)
    return found
