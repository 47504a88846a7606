"""HTTP to the one server that the user named, bounded in count, time and size."""

from __future__ import annotations

import json
import os
import shlex
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from ..errors import InputError
from ..guards.text import quoted

KEY_VARIABLE = "THINKCHECK_API_KEY"
MAX_REQUESTS = 20  # retries included
MAX_RETRIES = 3
MAX_WAIT_SECONDS = 60
MAX_BYTES = 20_000_000


class ServerError(InputError):
    """The server gave no usable reply, so the probe cannot go on."""


class RefusedError(ServerError):
    """The server itself answered this request with an error. Another request may still work."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Connection:
    def __init__(self, root: str, timeout: float) -> None:
        self.root = root
        self._timeout = timeout
        self._requests = 0
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that cannot be sent in a header")
        # With a transport of its own, httpx ignores the proxies named in the environment.
        self._client = httpx.Client(
            transport=httpx.HTTPTransport(limits=httpx.Limits(max_keepalive_connections=0)),
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            follow_redirects=False,
        )

    def close(self) -> None:
        self._client.close()

    def hide_key(self, text: str) -> str:
        """Servers echo what they were sent, so all their text passes through here."""
        for spelling in filter(None, (self._key, json.dumps(self._key)[1:-1])):
            text = text.replace(spelling, "[API key]")
        return text

    def show(self, text: str) -> str:
        return quoted(self.hide_key(text), 300)

    def curl(self, path: str, body: dict[str, Any]) -> str:
        key = f' -H "Authorization: Bearer ${KEY_VARIABLE}"' if self._key else ""
        url, data = shlex.quote(self.root + path), shlex.quote(self.hide_key(json.dumps(body)))
        return f"curl -sS {url}{key} -H 'Content-Type: application/json' -d {data}"

    def request(self, path: str, body: dict[str, Any] | None = None) -> bytes:
        """The whole body of a successful reply to a GET or, with `body`, a POST."""
        url = self.root + path
        response, content = self._send(url, body)
        for attempt in range(MAX_RETRIES):
            if response.status_code not in (429, 503) or self._requests == MAX_REQUESTS:
                break
            wait = _retry_after(response.headers.get("Retry-After", ""), default=2**attempt)
            if wait > MAX_WAIT_SECONDS:
                raise ServerError(f"{url}: the server is busy, and asks to wait {wait:,.0f} s")
            time.sleep(wait)
            response, content = self._send(url, body)
        if not response.is_success:
            raise self._explain(url, response, content)
        if _is_web_page(content):
            raise ServerError(f"{url}: a web page came back; is this the address of the API?")
        return content

    def _send(self, url: str, body: dict[str, Any] | None) -> tuple[httpx.Response, bytes]:
        if self._requests == MAX_REQUESTS:
            raise ServerError(
                f"{url}: the server is busy; retries used the {MAX_REQUESTS} requests"
            )
        self._requests += 1
        request = self._client.build_request(
            "POST" if body else "GET",
            url,
            content=json.dumps(body) if body else None,
            headers={"Content-Type": "application/json"} if body else None,
        )
        try:
            return self._receive(request)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            cause = f"cannot connect ({error}); is the server running there?"
        except httpx.TimeoutException:
            cause = f"no complete reply within {self._timeout:g} s; --timeout allows more"
        except httpx.HTTPError as error:
            cause = f"the reply was cut off ({error})"
        raise ServerError(f"{url}: {self.hide_key(cause)}")

    def _receive(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        deadline, content = time.monotonic() + self._timeout, bytearray()
        response = self._client.send(request, stream=True)
        try:
            for piece in response.iter_bytes():
                content += piece
                if len(content) > MAX_BYTES:
                    raise ServerError(f"{request.url}: the reply goes on past {MAX_BYTES:,} bytes")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("the reply does not end")
        finally:
            response.close()
        return response, bytes(content)

    def _explain(self, url: str, response: httpx.Response, content: bytes) -> ServerError:
        status = response.status_code
        said = f"{url}: HTTP {status}"
        if 300 <= status < 400:
            target = self.show(response.headers.get("Location", ""))
            return ServerError(f"{said}, a redirect to {target}, which the probe does not follow")
        if _is_web_page(content):
            said += " with a web page, not a reply of the API"
        elif content.strip():
            said += f" {self.show(error_message(content))}"
        if status in (401, 403):
            fix = "check the key in" if self._key else "put the API key in"
            return ServerError(f"{said}; {fix} {KEY_VARIABLE}")
        if status in (429, 503):
            return ServerError(f"{said}; the server stayed busy, so try again later")
        if status in (404, 405):
            return RefusedError(f"{said}; check the URL, --api and --model", status)
        if status in (400, 422, 500, 501) and not _is_web_page(content):
            return RefusedError(said, status)
        return ServerError(said)


def error_message(content: bytes) -> str:
    """The sentence inside an error body, however the server nests it."""
    try:
        found = json.loads(content)
    except (ValueError, RecursionError):
        return content.decode(errors="replace").strip()
    for key in ("error", "detail", "message"):
        if isinstance(found, dict):
            found = found.get(key) or found
    return found if isinstance(found, str) else json.dumps(found)


def _is_web_page(content: bytes) -> bool:
    return content.lstrip().startswith(b"<")


def _retry_after(header: str, default: float) -> float:
    """The header gives seconds or a date."""
    try:
        date = parsedate_tz(header)
        return max(0, mktime_tz(date) - time.time() if date else float(header))
    except (ValueError, OverflowError):
        return default
