"""Converting a logged request to the keys of a case."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...apis.chat_fields import nested_fields
from ...apis.logs.fields import IGNORED_FIELDS, take_switch
from ...apis.translation import present
from ...core.errors import InputError
from ...core.exchange import Json, Request
from ...formats.chat_messages import REASONING_KEYS
from ...formats.history_format import HistoryFormat
from ...formats.parsing.review_note import EVERYTHING, ReviewNote
from ...suite.family import Switch
from ...suite.request_fields import Message
from .unknown_keys import refuse_unknown_keys

# The fields that a case holds under `request`, each with its default value.
_KEPT_FIELDS: Json = {
    "tool_choice": "auto",
    "parallel_tool_calls": True,
    "stop": [],
    "include_reasoning": True,
    "reasoning_effort": None,
    "ignore_eos": False,
    "n": 1,
    "thinking_token_budget": None,
    "skip_special_tokens": True,
}
# A case cannot hold these, so they are taken only with their default values.
_DEFAULT_ONLY_FIELDS: Json = {
    "echo": False,
    "include_stop_str_in_output": False,
    "spaces_between_special_tokens": True,
    "separate_reasoning": True,
    "stream_reasoning": True,
    "background": False,
    "truncation": "disabled",
    "modalities": ["text"],
}
# Clients send a reply back with these keys, which no engine passes to a template.
_IGNORED_MESSAGE_KEYS = {"id", "refusal", "annotations", "parsed", "cache_control"}
_CALL_KEYS = ("id", "type", "function")
_TEXT_PARTS = ("text", "thinking")


@dataclass
class RequestKeys:
    keys: Json = field(default_factory=dict)
    review_notes: list[ReviewNote] = field(default_factory=list)


def situation_of(request: Request, history_format: HistoryFormat) -> RequestKeys:
    left, found = dict(request.fields), RequestKeys()
    _take_switch(left, request.thinking, history_format, found)
    if "messages" in left:
        found.keys["messages"] = [_message(m, found) for m in left.pop("messages")]
    else:
        found.keys["prompt"] = _prompt(left.pop("prompt", None))
    taken = {key: left.pop(key, None) for key in ("tools", "continue_final_message")}
    taken["tools"] = [_tool(tool) for tool in taken["tools"] or ()]
    further = {key: left.pop(key, usual) for key, usual in _KEPT_FIELDS.items()}
    taken["request"] = {key: value for key, value in further.items() if value != _KEPT_FIELDS[key]}
    found.keys |= {key: value for key, value in taken.items() if value}
    found.keys |= present({"schema": _take_schema(left)})
    if left.get("add_generation_prompt") is False and not taken["continue_final_message"]:
        raise InputError("a case cannot hold `add_generation_prompt: false` on its own")
    at_default = {key for key, usual in _DEFAULT_ONLY_FIELDS.items() if left.get(key) == usual}
    refuse_unknown_keys(left, IGNORED_FIELDS | at_default, "the request")
    return found


def _take_switch(
    left: Json, thinking: bool | None, history_format: HistoryFormat, found: RequestKeys
) -> None:
    family = history_format.family
    arguments, switch = dict(left.pop("chat_template_kwargs", {})), family.switch or Switch()
    effort = {"reasoning_effort": left.get("reasoning_effort")}
    if present(effort) and family.closer and not arguments.keys() & {switch.argument, *effort}:
        question = {"messages": [{"role": "user", "content": "Hi"}], "chat_template_kwargs": effort}
        if switch.argument in effort and history_format.render(Request(question)):
            arguments |= effort
            why = "the case assumes that your engine hands `reasoning_effort` to the template."
        else:
            why = (
                "an engine may turn thinking on or off for a `reasoning_effort`. The case assumes "
                "that yours did not; if it did, set the template's switch in the request."
            )
        found.review_notes.append(ReviewNote(EVERYTHING, why))
    if switch.argument in arguments:
        if (setting := take_switch(arguments, switch)) != "absent":
            found.keys["enable_thinking"] = setting
    elif thinking is not None and "enable_thinking" not in arguments:
        found.keys["enable_thinking"] = thinking
    if arguments:
        found.keys["chat_template_kwargs"] = arguments


def _message(given: Json, found: RequestKeys) -> Json:
    """The message without its null keys, and without those that no template gets."""
    refuse_unknown_keys(given, {*Message.model_fields, *_IGNORED_MESSAGE_KEYS}, "a message")
    reasoning = [given[key] for key in REASONING_KEYS if given.get(key)]
    if any(text != reasoning[0] for text in reasoning):
        raise InputError(
            "a message has different reasoning under two keys; keep the one that is read"
        )
    message = {key: v for key, v in given.items() if key in Message.model_fields and v is not None}
    if reasoning:
        message = {key: v for key, v in message.items() if v or key not in REASONING_KEYS}
    if calls := message.pop("tool_calls", None):
        message["tool_calls"] = [_call(call) for call in calls]
    content = message.setdefault("content", "")
    if isinstance(content, list):
        message["content"] = [_part(part) for part in content if part["type"] in _TEXT_PARTS] or ""
        for kind in sorted({part["type"] for part in content} - {*_TEXT_PARTS}):
            found.review_notes.append(
                ReviewNote(("messages",), f"a part of the type `{kind}` is left out.")
            )
    return message


def _part(part: Json) -> Json:
    kept = ("type", part["type"])
    refuse_unknown_keys(part, {*kept, "signature", *_IGNORED_MESSAGE_KEYS}, "a message's part")
    return {key: part[key] for key in kept}


def _call(call: Json) -> Json:
    refuse_unknown_keys(call, {*_CALL_KEYS, "index"}, "a tool call")
    return {key: value for key, value in call.items() if key in _CALL_KEYS}


def _tool(tool: Json) -> Json:
    """Other kinds of tool, such as an MCP server, may hold a URL and its credentials."""
    if tool.get("type", "function") != "function":
        raise InputError(f"a case cannot hold a tool of the type `{tool['type']}`")
    refuse_unknown_keys(tool, {"type", "function", "cache_control"}, "a tool")
    return {key: value for key, value in tool.items() if key in ("type", "function")}


def _prompt(prompt: Any) -> str:
    (text, *others) = prompt if isinstance(prompt, list) and prompt else [prompt]
    if others or not isinstance(text, str):
        raise InputError("`prompt` must be one text, and no batch or list of token ids")
    return text


def _take_schema(left: Json) -> Json | None:
    """The request's schema. Without one, `gate` allows any object, as `json_object` does."""
    wanted = left.pop("response_format", {})
    if wanted.get("type") not in (None, "text", "json_object", "json_schema"):
        left["response_format"] = wanted
    if "json" in left.get("structured_outputs", {}):
        constraints = dict(left.pop("structured_outputs"))
        left["guided_json"] = constraints.pop("json")
        left |= nested_fields("structured_outputs", constraints)
    named = wanted.get("json_schema") or wanted
    if left.get("guided_json") and named.get("schema"):
        raise InputError("the request has two schemas; keep the one that the engine used")
    schema: Json | None = left.pop("guided_json", named.get("schema"))
    return schema
