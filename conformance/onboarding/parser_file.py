"""Writing parser.py: a subclass of the reference parser that fits the format."""

from __future__ import annotations

import json
from typing import Any

from .facts import Facts
from .markers import CHANNEL_MARKERS, Markers

_FILE = '''\
"""A reasoning parser, written by `thinkcheck onboard`."""

from thinkcheck.parsers import {base}
{imports}

class Parser({base}):
{body}'''

_READ_THE_SWITCH = """
    def __init__(self, tokenizer, *, chat_template_kwargs):
        # The base class takes true and false, and reads null as absent. This template does not.
        arguments = dict(chat_template_kwargs)
        if self.switch in arguments:
            arguments[self.switch] = arguments[self.switch] not in {off}
        super().__init__(tokenizer, chat_template_kwargs=arguments)
"""

_SKIP_THE_BRIDGE = """
    def new_splitter(self):
        # The answer is a message of its own, and what leads up to its marker is no reasoning.
        closer = {bridge} + self.closer
        return MarkerSplitter(self._start, self.opener, self.label, closer, [closer])
"""


def base_class(markers: Markers | None) -> str:
    if markers is None:
        return "DefaultParser"
    return "GptOssParser" if (markers.start, markers.end) == CHANNEL_MARKERS else "MarkerParser"


def parser_file(facts: Facts, name: str) -> str:
    markers, base = facts.markers, base_class(facts.markers)
    attributes, methods, imports = {"families": (name,)}, "", ""
    if markers and base == "MarkerParser":
        attributes |= _format(facts, markers)
        methods = _switch_reader(facts)
        if markers.bridge.strip():
            methods += _SKIP_THE_BRIDGE.format(bridge=_literal(markers.bridge))
            imports = "from thinkcheck.parsers.markers import MarkerSplitter\n"
    lines = (f"    {key} = {_literal(value)}\n" for key, value in attributes.items())
    return _FILE.format(base=base, imports=imports, body="".join(lines) + methods)


def _format(facts: Facts, markers: Markers) -> dict[str, Any]:
    header, *others = facts.turn_starts
    # One token is quicker to find than text, and cannot be spelled out by a user.
    tokens = [tag for tag in facts.lab.tags(header) if tag in facts.lab.added]
    start = tokens[-1] if tokens else header
    return {
        "opener": markers.start,
        "label": markers.label,
        "closer": markers.end,
        "tool_call": facts.tool_call,
        "turn_starts": (start, *others),
        "role": header.rpartition(start)[2],
        "switch": facts.switch and facts.switch.argument,
        "thinks_by_default": facts.states["absent"] != "closed",
    }


def _switch_reader(facts: Facts) -> str:
    if facts.switch is None or facts.switch.argument is None:
        return ""
    null_is_off, default_is_off = (facts.states[key] == "closed" for key in ("null", "absent"))
    if facts.switch.on is True and facts.switch.off is False and null_is_off == default_is_off:
        return ""
    off = (facts.switch.off, None) if null_is_off else (facts.switch.off,)
    return _READ_THE_SWITCH.format(off=_literal(off))


def _literal(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
