"""A scenario's request as a client of vLLM sends it, and the response as the client reads it."""

from __future__ import annotations

import copy
import json
from typing import Any

from ..messages import Request, Split


def body(request: Request) -> dict[str, Any]:
    if request.prompt is not None:
        return {"prompt": request.prompt, "add_special_tokens": False}
    fields = {
        "messages": [_message(message) for message in request.messages],
        "chat_template_kwargs": request.chat_template_kwargs,
        "continue_final_message": request.continue_final_message,
        "add_generation_prompt": not request.continue_final_message,
    }
    # "none" puts the tools in the prompt, and needs no tool parser.
    return fields | ({"tools": request.tools, "tool_choice": "none"} if request.tools else {})


def response_format(schema: dict[str, Any]) -> dict[str, Any]:
    json_schema = {"name": "answer", "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}}


def received(choices: list[dict[str, Any]]) -> Split:
    parts = [choice.get("message") or choice.get("delta") or choice for choice in choices]
    reasoning = "".join(part.get("reasoning") or "" for part in parts)
    content = "".join(part.get("content") or part.get("text") or "" for part in parts)
    return Split(reasoning or None, content or None)


def _message(for_template: dict[str, Any]) -> dict[str, Any]:
    message = copy.deepcopy(for_template)
    if reasoning := message.get("reasoning_content") or message.get("thinking"):
        message.setdefault("reasoning", reasoning)
    if message["role"] == "tool":
        message.setdefault("tool_call_id", "call")
    for call in message.get("tool_calls") or ():
        call.setdefault("id", "call")
        call.setdefault("type", "function")
        function = call.setdefault("function", {})
        if not isinstance(function.get("arguments"), str):
            function["arguments"] = json.dumps(function.get("arguments", {}))
    return message
