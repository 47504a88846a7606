"""Sending a request through its API, and observing what comes back."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..exchange import HttpError, Json, Observation, Request
from ..guards.text import quoted
from .codec import Codec, error_message
from .codecs import codec_for
from .transport import NoReplyError, Response, Transport


class Client:
    """Safe to share among threads. It holds no connection, so there is nothing to close.

    `timeout` is for each whole reply. `show` quotes the server's text in an exception.
    """

    def __init__(
        self,
        url: str,
        *,
        timeout: float = 120,
        key: str = "",
        show: Callable[[str], str] = lambda text: quoted(text, 300),
    ) -> None:
        self._transport = Transport(url, timeout)
        self._headers = {"User-Agent": "thinkcheck", "Accept": "*/*"}
        self._headers |= {"Authorization": f"Bearer {key}"} if key else {}
        self._show = show

    def send(self, request: Request) -> Observation:
        """Raises UnsupportedError for what the API lacks, and NoReplyError for no usable reply."""
        codec = codec_for(request)
        body = codec.body(request)
        response = self.fetch(codec.path, body, codec.headers)
        return self.read(codec, response, streamed=bool(body.get("stream")))

    def fetch(
        self, path: str, body: Json | None = None, headers: dict[str, str] | None = None
    ) -> Response:
        """A GET or, with `body`, a POST."""
        headers = self._headers | (headers or {})
        with self._quoting():
            if body is None:
                return self._transport.fetch(path, None, headers)
            headers["Content-Type"] = "application/json"
            return self._transport.fetch(path, json.dumps(body).encode(), headers)

    def read(self, codec: Codec, response: Response, *, streamed: bool) -> Observation:
        if not response.is_success:
            return Observation(error=HttpError(response.status, error_message(response.text)))
        with self._quoting():
            return codec.read(response.text, streamed=streamed)

    @contextmanager
    def _quoting(self) -> Iterator[None]:
        try:
            yield
        except NoReplyError as error:
            if error.text:
                raise type(error)(f"{error}: {self._show(error.text)}") from None
            raise
