"""Finding the syntax of the model's tool calls."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import product

from ...suite.family import Wrapper
from ..probe_messages import (
    OLD_ANSWER,
    QUESTION,
    TOOL_NAME,
    TOOLS,
    assistant,
    chat,
    tool_calls,
    user,
)
from .markers import InferredMarkers
from .template_probe import TemplateProbe
from .unknown import UnknownFact

# Some models name the function only in a call's id.
_NAMING_ID = f"functions.{TOOL_NAME}:0"
_EXAMPLE = re.compile(
    r'(<[^<>\s]+>)(\s*){"name": <?[\w -]+>?, "arguments": <?[\w -]+>?}(\s*<[^<>\s]+>)'
)


@dataclass(frozen=True)
class CallFacts:
    marker: str | None = None
    example: str | None = None  # a call as the model writes it
    syntax: str | None = None  # only if the system prompt shows a call, and history has none
    gap: UnknownFact | None = None


def render_call_turn(probe: TemplateProbe) -> str:
    """An assistant turn with only a tool call. Empty if the template does not render calls."""
    for tools, call in product((TOOLS, None), (tool_calls(), tool_calls(_NAMING_ID))):
        offer = probe.transcript([user()], tools)
        turn = probe.transcript([user(), assistant("") | call], tools)
        if TOOL_NAME in offer:  # the tools follow the question
            turn = turn.removeprefix(probe.shared_start(turn, offer))
        if TOOL_NAME in turn:
            return turn
    return ""


def find_calls(
    probe: TemplateProbe,
    turn: str,
    header: str,
    markers: InferredMarkers | None,
    wrapper: Wrapper | None,
) -> CallFacts:
    if not turn:
        return _from_system_prompt(probe)
    lead, name, rest = turn.partition(TOOL_NAME)
    # A call follows the header, and any empty block or wrapper.
    around = [header, *(end for _, end in markers.pairs)] if markers else [header]
    for text in (*around, *((wrapper.begin, wrapper.end) if wrapper else ())):
        lead = lead.rpartition(text.strip())[2]
    call, marker = (lead + name + rest).strip(), "".join(probe.phrases(lead)[:1])
    if markers and markers.uses_channels:
        marker = _first_text_of_its_own(probe, markers, lead, rest.partition("Lima")[0])
    elif marker.startswith(("{", "[")) and not probe.tags(marker):  # bare JSON
        marker = ""
    if not marker:
        return CallFacts(
            None,
            call,
            gap=UnknownFact("tool_call", "the template writes a call with no marker", call),
        )
    return CallFacts(marker, call)


def _first_text_of_its_own(
    probe: TemplateProbe, markers: InferredMarkers, lead: str, rest: str
) -> str:
    """The first thing in a call that other messages lack. The tool's name follows `lead`."""
    usual = probe.transcript([user(), assistant(OLD_ANSWER)]) + markers.start
    tags = (tag.partition(TOOL_NAME)[0] for tag in probe.tags(lead + TOOL_NAME + rest))
    own = [tag for tag in tags if tag not in probe.tags(usual)]
    in_order = [*(tag for tag in own if tag in lead), lead.strip(), *own]
    return next((text for text in in_order if text not in usual), lead.strip())


def _from_system_prompt(probe: TemplateProbe) -> CallFacts:
    offer = probe.render(chat([user()], TOOLS)).rpartition(QUESTION)[0]
    if shown := _EXAMPLE.search(offer):
        syntax = shown[1] + shown[2] + '{"name": "${name}", "arguments": ${arguments}}' + shown[3]
        return CallFacts(shown[1], shown[0], syntax)
    if refusal := probe.refusal(chat([user(), assistant("") | tool_calls()], TOOLS)):
        return CallFacts(gap=UnknownFact("tool_call", "a call cannot be rendered", refusal))
    offers = "offers tools, but" if TOOL_NAME in offer else "offers no tools, and"
    return CallFacts(
        gap=UnknownFact("tool_call", f"the template {offers} writes no call when given one")
    )
