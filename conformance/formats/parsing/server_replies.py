"""Recognising a server's reply that was saved in place of the model's raw output."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...core.errors import InputError
from ...core.exchange import Json
from ...suite.family import Family

# These need no whole JSON value, so they also match a reply that was cut off.
_SIGNATURES = {
    "an event stream": r'^data: ?(?:\{\s*"|\[DONE\])',
    "an HTTP exchange": r"^(?:[<>] )?(?:HTTP/[\d.]{1,3} \d{3}\b|POST /\S* HTTP/)",
    "an SDK's reply object": (
        r"^(?:ChatCompletion\w{0,10}|Completion|Message|Response|ModelResponse)\((?:id|content)="
    ),
    "JSON": (
        r"""["']object["']: ?["'](?:chat\.completion(?:\.chunk)?|text_completion)["']"""
        r"""|["']id["']: ?["'](?:chatcmpl-|cmpl-|resp_\w{20}|msg_\w{20})"""
    ),
}
_JSON_LINE = re.compile(r"^[{\[].*", re.MULTILINE)
_MESSAGES_EVENTS = {"message_start", "message_delta", "message_stop"}
_MESSAGES_EVENTS |= {"content_block_start", "content_block_delta", "content_block_stop"}


def refuse_server_reply(saved: str, family: Family) -> None:
    """A model may write such text too. Then a marker precedes it, or a stop token ends the file."""
    if saved.rstrip().endswith(tuple(family.stop)):
        return
    found = min(_replies_in(saved), default=None)
    if found is None:
        return
    position, kind = found
    # A marker that stands inside JSON is part of the reply.
    before = re.split(r"""\{\s*["']""", saved[:position], maxsplit=1)[0]
    if any(marker.strip() in before for marker in family.markers):
        return
    raise InputError(
        f"this is a server's reply ({kind}), and not the model's raw output. Send the rendered "
        'prompt to /v1/completions with "skip_special_tokens": false, and save only the `text`. '
        f"If the model did write this, end the file with its stop token, {family.stop[0]}"
    )


def _replies_in(saved: str) -> Iterator[tuple[int, str]]:
    """Where a reply starts, and of which kind it is."""
    for kind, pattern in _SIGNATURES.items():
        if match := re.search(pattern, saved, re.MULTILINE):
            yield match.start(), kind
    # The first value may take several lines. In newline-delimited JSON, each takes one.
    values = [(line.start(), line[0]) for line in _JSON_LINE.finditer(saved)]
    first = 0 if saved.lstrip().startswith(("{", "[")) or not values else values[0][0]
    for position, text in [(first, saved[first:].lstrip()), *values]:
        with suppress(ValueError, RecursionError):
            if _holds_a_reply(json.JSONDecoder().raw_decode(text)[0]):
                yield position, "JSON"
                return


def _holds_a_reply(value: Any) -> bool:
    """A batch file or a gateway wraps the reply, and `jq -s` makes a list of a stream."""
    if isinstance(value, dict):
        return _is_reply(value) or any(map(_holds_a_reply, value.values()))
    return isinstance(value, list) and any(map(_holds_a_reply, value))


def _is_reply(value: Json) -> bool:
    return any(
        test(value) for test in (_is_choice, _is_responses, _is_messages, _is_native, _is_error)
    )


def _is_choice(value: Json) -> bool:
    """One of the `choices` of the chat or the completions API, or its parsed message."""
    message, delta = value.get("message"), value.get("delta")
    return (
        (isinstance(message, dict) and message.get("role") == "assistant")
        or (isinstance(delta, dict) and bool(delta.keys() & {"role", "content", "tool_calls"}))
        or {"text", "finish_reason"} <= value.keys()
        or ("content" in value and "reasoning_content" in value)
        or (value.get("role") == "assistant" and bool(value.keys() & {"reasoning", "refusal"}))
        or (isinstance(value.get("choices"), list) and "usage" in value)
    )


def _is_responses(value: Json) -> bool:
    if value.get("object") == "response":
        return bool(value.keys() & {"output", "status"})
    is_event = str(value.get("type")).startswith("response.")
    return is_event and bool(value.keys() & {"sequence_number", "response", "delta", "item"})


def _is_messages(value: Json) -> bool:
    kind = str(value.get("type"))
    return kind in _MESSAGES_EVENTS or (kind == "message" and value.get("role") == "assistant")


def _is_native(value: Json) -> bool:
    """Ollama's own APIs, and SGLang's /generate."""
    keys = value.keys()
    is_ollama = "done" in keys and bool(keys & {"message", "response"}) and "model" in keys
    return is_ollama or {"text", "meta_info"} <= keys


def _is_error(value: Json) -> bool:
    error = value.get("error")
    if isinstance(error, dict):
        return {"message", "type"} <= error.keys() and (
            "param" in error or value.get("type") == "error"
        )
    return value.get("object") == "error"
