"""What a client must send to meet a failure. Each feature is named as a report shows it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from ..core.exchange import NEUTRAL_FIELDS, Request
from ..core.results import Result
from ..suite.case_file import Call, Situation
from ..suite.cases import Expanded

SCHEMA, TOOLS = "response_format", "tools"
STREAMED, WHOLE = "stream: true", "stream: false"
PAST_THE_STOP = "ignore_eos (or speculative decoding)"
_NO_SCHEMA, _NO_TOOLS = "a request with no schema", "a request with no tools"
_SETTINGS = {
    "true": "a request that turns thinking on",
    "false": "a request that turns thinking off",
    "absent": "a request with no thinking switch",
}
_SYSTEM, _LATER_TURN, _TOOL_RESULT = "a system prompt", "earlier turns", "a tool result"
_NESTED_SCHEMA = "a schema with $ref"
_UNION, _NOT_TEXT = "a tool parameter with several types", "a tool parameter that is not text"

# Any client sends these once its user asks for a schema, tools or a thinking mode.
DEFAULT_OPTIONS = frozenset(
    {
        *(SCHEMA, _NO_SCHEMA, _NESTED_SCHEMA, TOOLS, _NO_TOOLS, _UNION, _NOT_TEXT),
        *(STREAMED, WHOLE, *_SETTINGS.values(), _SYSTEM, _LATER_TURN, _TOOL_RESULT),
    }
)
_NOT_OPTIONS = {"model", "stream", "temperature", "tool_choice", SCHEMA, *NEUTRAL_FIELDS}


def api_feature(api: str) -> str:
    return f"a request to the {api} API"


def backend_feature(backend: str) -> str:
    return f"a request to the {backend} backend"


def features_of(entry: Situation, calls: Sequence[Call], api: str) -> set[str]:
    """The features that act alike in any request, so that one case speaks for another."""
    if entry.prompt is not None and api == "chat":
        api = "completions"
    found = _of_options(entry) | _of_messages(entry) | _of_tools(entry, calls)
    return {api_feature(api), *(feature for feature, holds in found.items() if holds)}


def setting_feature(case: Expanded[Situation]) -> str:
    switch, setting = case.family.switch, case.setting
    if setting == "null":
        return f"{(switch and switch.argument) or 'enable_thinking'}: null"
    if setting == "false" and not switch and case.family.states.off != "closed":
        return "enable_thinking: false"  # this model cannot turn thinking off
    return _SETTINGS[setting]


def needed_for(
    failure: Result, case: Expanded[Situation], calls: Sequence[Call]
) -> tuple[str, ...]:
    """The features of the case's request, with those that the check adds to it."""
    features = features_of(case.entry, calls, failure.api or "chat")
    features |= {setting_feature(case), *_with_own_values(case)}
    traits = failure.observed.reply_traits if failure.observed else ()
    if failure.check in ("prompt", "no-delimiter", "boundary", "gate"):
        features = features - {_NO_SCHEMA} | {SCHEMA}
    if failure.check in ("stream", "buffering") or (failure.observed and failure.observed.streamed):
        features.add(STREAMED)
    elif failure.check == "split" or "right-when-streamed" in traits:
        features.add(WHOLE)
    if "reasoning-not-shown" in traits:  # an engine may read one key and not the other
        keys = ("reasoning", "reasoning_content", "thinking")
        sent = {key for key in keys for message in case.entry.messages if getattr(message, key)}
        features |= {f"earlier reasoning under {key}" for key in sent}
    return tuple(sorted(features))


def _with_own_values(case: Expanded[Situation]) -> Iterator[str]:
    """A short `stop` string may be harmless where a long one is not, so only a request with the
    same value shows what a client gets.
    """
    entry = case.entry
    yield from entry.request.keys() - _NOT_OPTIONS
    yield from (f"chat_template_kwargs.{name}" for name in entry.chat_template_kwargs)
    earlier = entry.messages[: -1 if entry.continue_final_message else None]
    answers = "\n".join(str(message.content) for message in earlier if message.role == "assistant")
    if any(closer in answers for closer in case.family.closers):
        yield "earlier reasoning inside the content"


def _of_options(entry: Situation) -> dict[str, object]:
    choice, schema = entry.request.get("tool_choice"), entry.own_schema
    return {
        SCHEMA: schema is not None,
        _NO_SCHEMA: schema is None,
        _NESTED_SCHEMA: "$ref" in json.dumps(schema),
        "response_format: json_object": entry.request.get(SCHEMA) == {"type": "json_object"},
        "tool_choice: none": choice == "none",
        "tool_choice: required": choice == "required",
        "a named tool_choice": isinstance(choice, dict),
        "continue_final_message": entry.continue_final_message,
    }


def _of_messages(entry: Situation) -> dict[str, object]:
    roles = [message.role for message in entry.messages]
    return {
        _SYSTEM: "system" in roles,
        _LATER_TURN: "assistant" in roles[:-1],
        _TOOL_RESULT: "tool" in roles,
        "a developer message": "developer" in roles,
        "a second system message": "system" in roles[1:],
        "content in parts": any(isinstance(message.content, list) for message in entry.messages),
    }


def _of_tools(entry: Situation, calls: Sequence[Call]) -> dict[str, object]:
    request = Request({"tools": entry.tools})
    arguments = [call.arguments for call in calls if isinstance(call.arguments, dict)]
    given = {name for one in arguments for name in one}
    schemas = [schema for name, schema in request.tool_parameters if name in given]
    return {
        TOOLS: entry.tools,
        _NO_TOOLS: not entry.tools,
        "a strict tool": request.has_a_strict_tool,
        "a tool parameter that is a $ref": "$ref" in json.dumps(schemas),
        _UNION: any("anyOf" in one or isinstance(one.get("type"), list) for one in schemas),
        _NOT_TEXT: any(not isinstance(value, str) for one in arguments for value in one.values()),
    }
