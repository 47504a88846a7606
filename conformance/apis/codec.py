"""The base class of the codecs, which build request bodies and read responses."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

from ..core.errors import Skip, UnsupportedError
from ..core.exchange import HttpError, Json, Observation, Request, TextDelta, ToolCall
from .sse import event_data
from .transport import NoReplyError


class NotStreamedError(NoReplyError):
    """The request had `stream: true`, but the response is not a stream."""


class Codec(ABC):
    """One API's format. A stream is read as clients read it: by joining its deltas into a reply."""

    name: ClassVar[str]
    path: ClassVar[str]
    headers: ClassVar[dict[str, str]] = {}
    token_limit_field: ClassVar[str] = "max_tokens"

    def body(self, request: Request) -> Json:
        """Raises UnsupportedError if the API cannot express the request."""
        if request.body is None:
            return self.translate(request)
        limit = {self.token_limit_field: request.token_limit} if request.token_limit else {}
        ours = {
            key: request.fields[key] for key in ("model", "temperature") if key in request.fields
        }
        body = limit | request.body | ours | {"stream": bool(request.fields.get("stream"))}
        if not body["stream"]:
            body.pop("stream_options", None)  # servers refuse it without a stream
        return body

    @abstractmethod
    def translate(self, request: Request) -> Json:
        """The body for a request that is given in the chat API's form."""

    @abstractmethod
    def parse_request(self, body: Json) -> Request:
        """The inverse of `translate`. Unknown fields, and those shared with chat, pass through."""

    @abstractmethod
    def assemble(self, events: list[Json]) -> Json:
        """Join the events of a stream into the form of a non-streaming reply."""

    @abstractmethod
    def observe(self, reply: Json) -> Observation:
        """Extract the reasoning, content and tool calls from a non-streaming reply."""

    @abstractmethod
    def deltas(self, events: list[Json]) -> Iterator[TextDelta]:
        """The reasoning and the content in each event of a stream."""

    def observe_documents(self, documents: list[Json], *, streamed: bool) -> Observation:
        """Read the events of a stream, or else one whole reply."""
        if not streamed:
            return self.observe(documents[0])
        return replace(self.observe(self.assemble(documents)), deltas=tuple(self.deltas(documents)))

    def unsupported_reason(self, request: Request) -> Skip | None:
        """Why this API cannot express the request, or None if it can."""
        try:
            self.body(request)
        except UnsupportedError as error:
            return error.skip
        return None

    def split(self, stream: str) -> list[str]:
        """The JSON text of each event. Like the official SDKs, this ignores the content type."""
        return [data for data in event_data(stream) if data.strip() not in ("", "[DONE]")]

    def error_in(self, document: Json) -> Any:
        return document.get("error")

    def read(self, text: str, *, streamed: bool) -> Observation:
        """Read the body of a 2xx response."""
        events = self.split(text) if streamed else []
        try:
            documents, error = self._parse_until_error(events or [text])
            if error and not documents:
                return Observation(error=error)
            seen = replace(self.observe_documents(documents, streamed=bool(events)), response=text)
        except (LookupError, TypeError, AttributeError):
            raise NoReplyError(f"not a reply of the {self.name} API", text) from None
        if error:
            return replace(seen, error=error)
        if seen.finish_reason is None:
            raise NoReplyError("the reply was cut off: it gives no finish reason")
        if streamed and not events:
            raise NotStreamedError("a stream was asked for, and the reply came whole")
        return seen

    def _parse_until_error(self, texts: list[str]) -> tuple[list[Json], HttpError | None]:
        documents: list[Json] = []
        for text in texts:
            try:
                document = json.loads(text)
            except (ValueError, RecursionError):
                raise NoReplyError("the reply is cut off or not JSON", text) from None
            if error := self.error_in(document):
                code = error.get("code") if isinstance(error, dict) else None
                status = code if isinstance(code, int) and 400 <= code < 600 else 500
                return documents, HttpError(status, _innermost_message(error))
            documents.append(document)
        return documents, None


def observation(
    reasoning: list[str],
    content: list[str],
    calls: list[tuple[str, str]],
    finish_reason: str | None,
    prompt_tokens: int | None,
    reasoning_tokens: int | None = None,
) -> Observation:
    """Raises TypeError for a value of the wrong type, since the server's JSON is unchecked."""
    texts = [finish_reason or "", *(text for call in calls for text in call)]
    if not (
        all(isinstance(text, str) for text in texts)
        and all(isinstance(count or 0, int) for count in (prompt_tokens, reasoning_tokens))
    ):
        raise TypeError
    return Observation(
        reasoning="".join(reasoning),
        content="".join(content),
        tool_calls=tuple(ToolCall(*call) for call in calls),
        finish_reason=finish_reason or None,
        prompt_tokens=prompt_tokens or None,
        reasoning_tokens=reasoning_tokens,
    )


def error_message(text: str) -> str:
    """The message in an error response's body, however the server nests it."""
    try:
        return _innermost_message(json.loads(text))
    except (ValueError, RecursionError):
        return text.strip()


def _innermost_message(error: Any) -> str:
    for key in ("error", "detail", "message"):
        if isinstance(error, dict):
            error = error.get(key) or error
    return error if isinstance(error, str) else json.dumps(error)
