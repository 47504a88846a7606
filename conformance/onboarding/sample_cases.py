"""Turning each sample into a literal case. Its expectations follow from the family's format."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..core.errors import InputError
from ..core.exchange import Json
from ..formats.case_renderer import CaseRenderer
from ..formats.history_format import HistoryFormat
from ..formats.inference.sample import Sample
from ..formats.inference.template_probe import squashed
from ..formats.model import Model
from ..formats.parsing.calls import CallReader
from ..formats.parsing.split import parse_output
from ..formats.probe_messages import chat, user
from ..suite.case_file import MAX_OUTPUT_CHARACTERS, After, Call, CaseEntry
from ..suite.cases import Case, Expanded

_MAX_NAMES = 20  # words of a call that are tried as its function's name
_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def sample_cases(samples: Sequence[Sample], model: Model) -> list[Case]:
    renderer = CaseRenderer(model)
    prompt = model.template.render(model.tokenizer, chat([user()]))
    entries = (
        CaseEntry.model_validate({"id": f"sample-{number}"} | _keys(sample, prompt, renderer))
        for number, sample in enumerate(samples, start=1)
    )
    return [Expanded(model.family, entry.id, entry) for entry in entries]


def _keys(sample: Sample, prompt: str, renderer: CaseRenderer) -> Json:
    if len(sample.text) > MAX_OUTPUT_CHARACTERS:
        raise InputError(f"{sample.path}: past the limit of {MAX_OUTPUT_CHARACTERS:,} characters")
    family = renderer.history_format.family
    state = family.states.absent
    parts = parse_output(sample.text, state, renderer.layout.after(prompt), has_tools=True)
    notes = [note.why[0].upper() + note.why[1:] for note in parts.review_notes]
    keys: Json = {"messages": [user()], "output": sample.text}
    expect: Json = {"is_reasoning_end": state == "closed"}
    if parts.boundary:
        boundary = parts.boundary
        expect["boundary"] = boundary.model_dump() if isinstance(boundary, After) else boundary
    sides = {"reasoning": parts.reasoning, "content": parts.content}
    if parts.calls and (calls := _calls_in(parts.calls, renderer.history_format)):
        keys["tools"] = list({call.name: _tool_for(call) for call in calls}.values())
        expect["tool_calls"] = [call.model_dump() for call in calls]
    elif parts.calls:
        sides["content"] = None
        notes.append("Its call could not be read, so add `tools` and `tool_calls`.")
    expect |= {side: text.strip() or None for side, text in sides.items() if text is not None}
    if sample.stop not in (None, family.stop[0]):
        keys["stop_token"] = sample.stop
    if parts.unfinished and not sample.stop:
        keys["finish"] = "length"
    if any(note.advisory for note in parts.review_notes):
        keys["level"] = "advisory"
    why = " ".join([f"The model's own output, from {sample.path.name}.", *notes])
    return keys | {"why": why, "expect": expect}


def _calls_in(text: str, history_format: HistoryFormat) -> list[Call]:
    """A sample comes without its request, so find the name with which the calls read back."""
    for name in list(dict.fromkeys(re.findall(r"[A-Za-z_][\w-]*", text)))[:_MAX_NAMES]:
        tools = [_tool_for(Call(name=name))]
        calls = CallReader(history_format, tools).read(text).calls
        written = history_format.render_calls(calls, tools) if calls else None
        if written and squashed(written.text) == squashed(text):
            return calls
    return []


def _tool_for(call: Call) -> Json:
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    properties = {
        key: {"type": _JSON_TYPES.get(type(value), "string"), "description": key}
        for key, value in arguments.items()
    }
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": call.name, "description": call.name, "parameters": parameters}
    return {"type": "function", "function": function}
