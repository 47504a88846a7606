"""Putting the probe's one question to a model, in a given mode and with or without a schema."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Literal

from ..errors import InputError
from .apis import Api, Json, Reply
from .connection import Connection, ServerError, error_message
from .server import Server

QUESTION = "Is 91 a prime number? Answer in one sentence of plain prose."
MAX_TOKENS = 2048

Thinking = Literal["unset", "off", "on"]

# The experiment means nothing if these are changed.
_RESERVED = ("model", "messages", "stream", "response_format", "format")
_SWITCHES = ("think", "reasoning_effort", "enable_thinking")
_LIMITS = ("max_tokens", "max_completion_tokens", "num_predict")


@dataclass(frozen=True)
class Mode:
    thinking: Thinking
    stream: bool

    @property
    def name(self) -> str:
        return f"thinking-{self.thinking}{'-streamed' if self.stream else ''}"


@dataclass(frozen=True)
class Chat:
    connection: Connection
    api: Api
    server: Server
    extra_body: Json

    def body(self, mode: Mode, schema: Json | None = None) -> Json:
        body = {"model": self.server.model, "messages": [{"role": "user", "content": QUESTION}]}
        own = self.api.options(stream=mode.stream, max_tokens=MAX_TOKENS)
        body = _merged(body | own, self.extra_body)
        if mode.thinking != "unset":
            body = _merged(body, self.api.switch(self.server.name, mode.thinking == "on"))
        return body | (self.api.schema(schema) if schema else {})

    def curl(self, body: Json) -> str:
        return self.connection.curl(self.api.chat_path, body)

    def send(self, body: Json) -> Reply:
        content = self.connection.request(self.api.chat_path, body)
        url = self.connection.root + self.api.chat_path
        documents = (self.api.documents(content) if body["stream"] else []) or [content]
        decoded = []
        for document in documents:
            try:
                decoded.append(json.loads(document))
            except (ValueError, RecursionError):
                shown = self.connection.show(document.decode(errors="replace"))
                raise ServerError(f"{url}: the reply is cut off or not JSON: {shown}") from None
            if isinstance(decoded[-1], dict) and decoded[-1].get("error"):
                shown = self.connection.show(error_message(document))
                raise ServerError(f"{url}: the reply ends in an error: {shown}")
        try:
            reply = self.api.reply(decoded)
        except ValueError:
            shown = self.connection.show(content.decode(errors="replace"))
            raise ServerError(f"{url}: not a chat reply of this API: {shown}") from None
        if reply.finish is None:
            raise ServerError(f"{url}: the reply was cut off: it gives no finish reason")
        return reply


def parse_extra_body(text: str | None) -> Json:
    try:
        extra = json.loads(text or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"--extra-body is not JSON: {error}") from None
    if not isinstance(extra, dict):
        raise InputError('--extra-body must be a JSON object, such as {"max_tokens": 8192}')
    arguments = extra.get("chat_template_kwargs", {})
    if not isinstance(arguments, dict):
        raise InputError("--extra-body: `chat_template_kwargs` must be a JSON object")
    for key in (*_RESERVED, *_SWITCHES):
        if key in extra or (key in _SWITCHES and key in arguments):
            raise InputError(f"--extra-body cannot set `{key}`: the probe sets it in each request")
    return extra


def shortened(body: Json, max_tokens: int) -> Json:
    """The body with a new token limit, under whichever key holds it."""
    limits = {key: max_tokens for key in _LIMITS if key in body}
    options = body.get("options")
    nested = {"options": shortened(options, max_tokens)} if isinstance(options, dict) else {}
    return body | limits | nested


def _merged(base: Json, extra: Json) -> Json:
    """Objects merge key by key, and null removes a key."""
    merged = dict(base)
    for key, value in extra.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = _merged(base[key], value)
        else:
            merged[key] = value
    return merged
