"""The fields of a logged request that can change the verdict, without any that may be private.

This works on the body of any API, apart from its messages.
"""

from __future__ import annotations

import json
import marshal
import re
from functools import lru_cache
from typing import Any

from ...apis.logs.entries import WRAPPER_KEYS
from ...apis.logs.fields import FIELD_NAME, IGNORED_FIELDS
from ...core.exchange import Json
from ...suite.request_fields import MOST_CHOICES
from .schemas import structure_of

# A budget, like a token limit, is made large enough for the scripted reply.
_BUDGET = 1024
MAX_TOKENS = 4096  # for the Messages API, which needs a limit
_MOST_LEFT_OUT = 20
_DESCRIPTION = "Does one job."

_CONVERSATION = {"messages", "input", "prompt", "system", "instructions"}
_DROPPED = (IGNORED_FIELDS | WRAPPER_KEYS | _CONVERSATION | {"description"}) - {
    *("stream_options", "add_generation_prompt", "add_special_tokens"),
}
# With any other value, these change the prompt or the reply in a way that no case can state.
_ONLY_WITH: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("echo", "ignore_eos", "background", "use_beam_search"), (False,)),
    **dict.fromkeys(("separate_reasoning", "stream_reasoning"), (True,)),
    "reasoning_format": ("auto", "deepseek"),
    **dict.fromkeys(("guided_regex", "guided_choice", "guided_grammar", "structural_tag"), ()),
    **dict.fromkeys(("regex", "choice", "grammar", "ebnf", "output_format", "functions"), ()),
    **dict.fromkeys(("chat_template", "previous_response_id", "conversation"), ()),
}
_GROUPS = {
    *("chat_template_kwargs", "stream_options", "output_config", "structured_outputs"),
    *("text", "json_schema"),
}
# A word or a number is sent only under a name that marks it as a setting.
_SETTING = re.compile(r"(?:^|_)(?:effort|think|thinking|reasoning|mode|format|type|summary)(?:_|$)")
_WORD = re.compile(r"[a-z][a-z_-]{0,23}")
_CHOICE_TYPES = ("auto", "none", "required", "any", "tool", "function")


class UncheckableError(Exception):
    """The request can be read, but no case can stand for it. The message quotes none of it."""


def neutral_fields(body: Json, left_out: set[str]) -> Json:
    """`left_out` collects the names of the fields that are not sent, though they may matter."""
    fields = _settings(_with_response_format(body), left_out)
    if "stream_options" in fields and not body.get("stream"):
        del fields["stream_options"]
    if fields.get("add_generation_prompt") is False and not fields.get("continue_final_message"):
        raise UncheckableError("no reply can be written for `add_generation_prompt: false`")
    return fields


def _settings(given: Json, left_out: set[str], owner: str = "") -> Json:
    kept = {}
    for key in sorted(given):
        value = given[key]
        if key in _DROPPED or (value in (None, [], {}, "") and not owner):
            continue
        if owner != "chat_template_kwargs." and value not in _ONLY_WITH.get(key, (value,)):
            if value is None:
                continue
            raise UncheckableError(f"no reply can be written for a request with `{owner}{key}`")
        is_a_name = FIELD_NAME.fullmatch(key)
        if is_a_name and (made := _setting(key, value, left_out, owner)):
            kept[key] = made[0]
        elif len(left_out) < _MOST_LEFT_OUT:
            left_out.add(f"`{owner}{key}`" if is_a_name else "a field with an unusual name")
    return kept


def _setting(key: str, value: Any, left_out: set[str], owner: str) -> list[Any]:
    """A list of the value to send, or an empty one if it is not safe to send any."""
    if value is None or isinstance(value, bool):
        return [value]
    if (key == "tools" and not owner) or key == "schema" or (key == "format" and not owner):
        made, has_other_tools = _structure(key, marshal.dumps(value))
        if has_other_tools:
            left_out.add("tools that are not functions")
        return [made]
    if key in ("stop", "stop_sequences"):
        return [value if isinstance(value, str) else [_text(one) for one in value if one]]
    if key == "tool_choice":
        return [_tool_choice(value)]
    if key == "options" and not owner:  # Ollama's. All the others are for sampling or loading.
        return [_settings({"stop": value.get("stop")}, left_out)]
    if key == "name" and owner.endswith(("json_schema.", "format.")):
        return ["answer"]
    if isinstance(value, int) and "budget" in key:
        return [_budget(key, value)]
    if isinstance(value, int) and key == "n":
        return [min(value, MOST_CHOICES)]
    if isinstance(value, dict) and key in _GROUPS:
        return [_settings(value, left_out, f"{owner}{key}.")]
    if not _SETTING.search(key):
        return []
    if isinstance(value, dict):
        return [_settings(value, left_out, f"{owner}{key}.")]
    is_small = isinstance(value, int) and abs(value) <= 100
    return [value] if is_small or (isinstance(value, str) and _WORD.fullmatch(value)) else []


def _budget(key: str, value: int) -> int:
    if key == "budget_tokens":  # the Messages API needs one, and the largest is no limit
        return MAX_TOKENS - 1
    is_a_switch = value < 0 or (value == 0 and key != "thinking_token_budget")
    return max(value, -1) if is_a_switch else _BUDGET


def _with_response_format(body: Json) -> Json:
    """The engines' own fields for a schema are checked as `response_format`."""
    if body.keys().isdisjoint(("guided_json", "json_schema", "structured_outputs")):
        return body
    body, others = dict(body), dict(body.get("structured_outputs") or {})
    schemas = [body.pop("guided_json", None), body.pop("json_schema", None)]
    schemas.append(others.pop("json", None))
    if others.pop("json_object", None):
        body["response_format"] = {"type": "json_object"}
    for schema in filter(None, schemas):
        named = {"name": "", "schema": json.loads(schema) if isinstance(schema, str) else schema}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    return body | {"structured_outputs": others}


@lru_cache(maxsize=16)
def _structure(key: str, marshalled: bytes) -> tuple[Any, bool]:
    """Tools or a schema, and whether a tool was left out. Most lines repeat an earlier line's."""
    value = marshal.loads(marshalled)
    if key != "tools":
        return (value if value == "json" else structure_of(value)), False
    functions = [_tool(tool) for tool in value if _is_a_function(tool)]
    return functions, len(functions) < len(value)


def _is_a_function(tool: Json) -> bool:
    return tool.get("type") == "function" or "input_schema" in tool or "function" in tool


def _tool(given: Json) -> Json:
    """In the chat API, the definition is under `function`."""
    made: Json = {}
    for key, value in given.items():
        if key == "function":
            made[key] = _tool(value)
        elif key in ("parameters", "input_schema"):
            made[key] = structure_of(value)
        elif key == "description":
            made[key] = _DESCRIPTION if value else value
        elif key == "name" or (key == "type" and value in ("function", "custom")):
            made[key] = _text(value)
        elif key == "strict":
            made[key] = None if value is None else bool(value)
    return made


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _tool_choice(given: Any) -> Any:
    if (given if isinstance(given, str) else given.get("type")) not in _CHOICE_TYPES:
        raise UncheckableError("no reply can be written for this `tool_choice`")
    if isinstance(given, str):
        return given
    made = {key: given[key] for key in ("type", "name") if key in given}
    if "function" in given:
        made["function"] = {"name": given["function"]["name"]}
    if given.get("disable_parallel_tool_use"):
        made["disable_parallel_tool_use"] = True
    return made
