"""The parts of a request that a client writes alike for every engine."""

from __future__ import annotations

import copy
import json
from typing import Any


def response_format(schema: dict[str, Any]) -> dict[str, Any]:
    json_schema = {"name": "answer", "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}}


def sent_message(for_template: dict[str, Any], reasoning_key: str) -> dict[str, Any]:
    """A case gives a message as its template reads it. This is how a client would send it."""
    message = copy.deepcopy(for_template)
    if reasoning := message.get("reasoning_content") or message.get("thinking"):
        message.setdefault(reasoning_key, reasoning)
    if message["role"] == "tool":
        message.setdefault("tool_call_id", "call")
    for call in message.get("tool_calls") or ():
        call.setdefault("id", "call")
        call.setdefault("type", "function")
        function = call.setdefault("function", {})
        if not isinstance(function.get("arguments"), str):
            function["arguments"] = json.dumps(function.get("arguments", {}))
    return message
