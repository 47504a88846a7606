"""Requests as a log holds them. `CANARY` stands wherever a user's text or a secret can."""

import json

CANARY = "canary"
CITY = {
    "type": "object",
    "title": CANARY,
    "properties": {"city": {"type": "string", "description": CANARY, "default": CANARY}},
    "required": ["city"],
    "examples": [{"city": CANARY}],
}


def said(role, content=CANARY, **keys):
    return {"role": role, "content": content, **keys}


def chat(*messages, **fields):
    return {"model": CANARY, "messages": list(messages) or [said("user")], **fields}


def tool(name="get_weather", parameters=CITY):
    function = {"name": name, "description": CANARY, "parameters": parameters}
    return {"type": "function", "function": function}


def with_schema(schema=CITY):
    named = {"name": CANARY, "description": CANARY, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def call_and_result(id_=CANARY, calls=1):
    function = {"name": CANARY, "arguments": json.dumps({CANARY: CANARY})}
    made = [{"id": f"{id_}{n}", "type": "function", "function": function} for n in range(calls)]
    results = [said("tool", tool_call_id=call["id"], name=CANARY) for call in made]
    return [said("assistant", None, reasoning=CANARY, tool_calls=made), *results]


def _text(kind="text"):
    return {"type": kind, "text": CANARY}


_IMAGE = {"type": "image_url", "image_url": {"url": CANARY}}
_FLAT_TOOL = {"name": "get_weather", "description": CANARY}
EVERY_API = {
    "chat": {
        "headers": {"authorization": f"Bearer {CANARY}"},
        "tenant": CANARY,
        "body": chat(
            said("system"),
            said("user", [_text(), _IMAGE, {"type": CANARY}], name=CANARY, note=CANARY),
            said("assistant", f"<think>{CANARY}</think>{CANARY}", refusal=CANARY),
            said("user"),
            *call_and_result(),
            tools=[tool(), {"type": "mcp", "server_url": CANARY}],
            chat_template_kwargs={"persona": CANARY, "enable_thinking": True},
            prediction={"type": "content", "content": CANARY},
            metadata={CANARY: CANARY},
            **dict.fromkeys(("user", "api_key", "session_id", "prompt_cache_key"), CANARY),
        ),
    },
    "completions": {"prompt": f"{CANARY}<think>\n", "suffix": CANARY, **with_schema()},
    "responses": {
        "instructions": CANARY,
        "input": [
            said("user", [_text("input_text")]),
            {"type": "reasoning", "id": CANARY, "summary": [_text("summary_text")]},
            {"type": "function_call", "call_id": CANARY, "name": CANARY, "arguments": CANARY},
            {"type": "function_call_output", "call_id": CANARY, "output": CANARY},
        ],
        "tools": [{"type": "function", **_FLAT_TOOL, "parameters": CITY}],
        "safety_identifier": CANARY,
    },
    "messages": {
        "system": [_text()],
        "max_tokens": 5,
        "messages": [
            said("user"),
            said(
                "assistant",
                [
                    {"type": "thinking", "thinking": CANARY, "signature": CANARY},
                    {"type": "tool_use", "id": CANARY, "name": CANARY, "input": {CANARY: CANARY}},
                ],
            ),
            said("user", [{"type": "tool_result", "tool_use_id": CANARY, "content": [_text()]}]),
        ],
        "tools": [{**_FLAT_TOOL, "input_schema": CITY}],
        "metadata": {"user_id": CANARY},
    },
    "ollama": chat(
        said("user", images=[CANARY]),
        said("assistant", thinking=CANARY),
        said("user"),
        format=CITY,
        think=False,
        options={"num_predict": 3},
    ),
}
