"""The two chat APIs: how each spells a request, and how its reply is read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel

Json = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    reasoning: str
    content: str
    finish: str | None  # None: the reply stops before its end
    prompt_tokens: int | None


class Api(Protocol):
    name: str
    chat_path: str
    models_path: str

    def options(self, *, stream: bool, max_tokens: int) -> Json: ...

    def switch(self, server: str, on: bool) -> Json: ...

    def schema(self, schema: Json) -> Json: ...

    def documents(self, body: bytes) -> list[bytes]:
        """The JSON documents in a streamed body."""

    def reply(self, documents: list[Any]) -> Reply:
        """Add up the decoded documents. Raises ValueError if they are not of this API."""


class _Message(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    thinking: str | None = None


def _add_up(messages: list[_Message], finishes: list[str | None], counts: list[int]) -> Reply:
    return Reply(
        reasoning="".join(m.reasoning_content or m.reasoning or m.thinking or "" for m in messages),
        content="".join(m.content or "" for m in messages),
        finish=next(filter(None, reversed(finishes)), None),
        prompt_tokens=max(counts, default=0) or None,
    )


class _Choice(BaseModel):
    message: _Message | None = None
    delta: _Message | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


class OpenAiApi:
    name = "openai-api"
    chat_path = "/v1/chat/completions"
    models_path = "/v1/models"

    def options(self, *, stream: bool, max_tokens: int) -> Json:
        usage = {"stream_options": {"include_usage": True}} if stream else {}
        return {"stream": stream, **usage, "temperature": 0, "max_tokens": max_tokens}

    def switch(self, server: str, on: bool) -> Json:
        if server == "ollama":
            return {"reasoning_effort": "medium" if on else "none"}
        return {"chat_template_kwargs": {"enable_thinking": on}}

    def schema(self, schema: Json) -> Json:
        named = {"name": "probe", "strict": True, "schema": schema}
        return {"response_format": {"type": "json_schema", "json_schema": named}}

    def documents(self, body: bytes) -> list[bytes]:
        events = [line[5:].strip() for line in body.splitlines() if line.startswith(b"data:")]
        return [event for event in events if event not in (b"", b"[DONE]")]

    def reply(self, documents: list[Any]) -> Reply:
        parts = [_Completion.model_validate(document) for document in documents]
        choices = [choice for part in parts for choice in part.choices or ()]
        if not choices:
            raise ValueError("no choices")
        return _add_up(
            [choice.delta or choice.message or _Message() for choice in choices],
            [choice.finish_reason for choice in choices],
            [part.usage.prompt_tokens or 0 for part in parts if part.usage],
        )


class _OllamaChunk(BaseModel):
    message: _Message = _Message()
    done: bool
    done_reason: str | None = None
    prompt_eval_count: int = 0


class OllamaApi:
    name = "ollama-api"
    chat_path = "/api/chat"
    models_path = "/api/tags"

    def options(self, *, stream: bool, max_tokens: int) -> Json:
        return {"stream": stream, "options": {"temperature": 0, "num_predict": max_tokens}}

    def switch(self, server: str, on: bool) -> Json:
        return {"think": on}

    def schema(self, schema: Json) -> Json:
        return {"format": schema}

    def documents(self, body: bytes) -> list[bytes]:
        return [line for line in body.splitlines() if line.strip()]

    def reply(self, documents: list[Any]) -> Reply:
        chunks = [_OllamaChunk.model_validate(document) for document in documents]
        return _add_up(
            [chunk.message for chunk in chunks],
            [chunk.done_reason or "stop" for chunk in chunks if chunk.done],
            [chunk.prompt_eval_count for chunk in chunks],
        )


APIS: dict[str, Api] = {"openai": OpenAiApi(), "ollama": OllamaApi()}
