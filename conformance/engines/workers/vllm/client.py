"""A script's request as a client of vLLM sends it, and the response as the client reads it."""

from __future__ import annotations

from typing import Any

from ....exchange import Observation, Request
from ..openai_wire import sent_message


def body(request: Request) -> dict[str, Any]:
    if request.prompt is not None:
        return {"prompt": request.prompt, "add_special_tokens": False}
    fields = {
        "messages": [sent_message(message, "reasoning") for message in request.messages],
        "chat_template_kwargs": request.chat_template_kwargs,
        "continue_final_message": request.continue_final_message,
        "add_generation_prompt": not request.continue_final_message,
    }
    # "none" puts the tools in the prompt, and needs no tool parser.
    return fields | ({"tools": request.tools, "tool_choice": "none"} if request.tools else {})


def received(choices: list[dict[str, Any]]) -> Observation:
    parts = [choice.get("message") or choice.get("delta") or choice for choice in choices]
    reasoning = "".join(part.get("reasoning") or "" for part in parts)
    content = "".join(part.get("content") or part.get("text") or "" for part in parts)
    return Observation(reasoning, content)
