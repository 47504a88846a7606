"""What is left of a logged request once its texts, ids, lengths and sampling values are gone."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any

from ...apis.codec import Codec
from ...apis.codecs import CODECS, detect_codec
from ...apis.logs.secrets import redacted, secrets_in
from ...core.errors import InputError
from ...core.exchange import Json
from .conversation import Step, collapsed, filled, with_values
from .neutral_fields import MAX_TOKENS, UncheckableError, neutral_fields
from .neutral_messages import NeutralMessages

_QUESTION = "Name a city."
_PROMPT = "A city:\n"
_SYSTEM_FIELDS = {"messages": "system", "responses": "instructions"}


@dataclass(frozen=True)
class Shape:
    """It is the same whether or not the request is streamed."""

    api: str
    fields: Json = field(default_factory=dict)  # as the API names them
    steps: list[Step] = field(default_factory=list)
    problem: str = ""  # why no case can stand for it

    @property
    def name(self) -> str:
        """It is the same in every log, so that a known-failures file can name its cases."""
        text = json.dumps([self.api, self.fields, self.steps, self.problem], ensure_ascii=False)
        return f"log-{hashlib.sha256(text.encode()).hexdigest()[:10]}"

    def without_secrets(self, entry: Any) -> Shape:
        """A schema or a stop string may hold a credential, or repeat one of the log's entry."""
        return replace(self, fields=redacted(self.fields, secrets_in(entry)))

    def with_one_question(self) -> Shape:
        dropped = {_SYSTEM_FIELDS.get(self.api), "continue_final_message", "add_generation_prompt"}
        fields = {key: value for key, value in self.fields.items() if key not in dropped}
        return Shape(self.api, fields, [[{"role": "user", "content": _QUESTION}]])

    def body(self, tool_name: str = "lookup", arguments: Any = None) -> Json:
        """A request of this shape, in which any earlier call is of this tool."""
        body = dict(self.fields)
        if (system := _SYSTEM_FIELDS.get(self.api)) in body:
            body[system] = with_values(body[system], {}, 0)
        if self.steps:
            arguments = {"city": "Rome"} if arguments is None else arguments
            messages = filled(self.steps, tool_name, arguments)
            body["input" if self.api == "responses" else "messages"] = messages
        if self.api == "responses":
            body["store"] = False
        if self.api == "messages":
            body["max_tokens"] = MAX_TOKENS
        return body


def shape_of(
    body: Json, codec: Codec | None, neutral: NeutralMessages, left_out: set[str]
) -> tuple[Shape, bool]:
    """The shape, and whether the request is streamed."""
    api = (codec or detect_codec(body)).name
    is_streamed = body.get("stream") is not False if api == "ollama" else bool(body.get("stream"))
    try:
        fields = neutral_fields(body, left_out)
    except UncheckableError as error:
        return Shape(api, problem=str(error)), is_streamed
    if api == "completions":
        return Shape(api, fields | {"prompt": _prompt(body["prompt"], neutral)}), is_streamed
    if (system := _SYSTEM_FIELDS.get(api)) and body.get(system):
        fields[system] = neutral.content(body[system], "system")
    given = body["input" if api == "responses" else "messages"]
    if isinstance(given, str) and api == "responses":
        given = [{"role": "user", "content": given}]
    if not (messages := list(filter(None, map(neutral.message, given)))):
        raise InputError(f"the request to {CODECS[api].path} has no messages")
    return Shape(api, fields, collapsed(messages)), is_streamed


def _prompt(given: Any, neutral: NeutralMessages) -> str:
    """Only a marker at its very end shows where a raw prompt leaves the model."""
    text = given[0] if isinstance(given, list) else given
    if not isinstance(text, str):  # token ids
        return _PROMPT
    return _PROMPT + neutral.final_marker(text)
