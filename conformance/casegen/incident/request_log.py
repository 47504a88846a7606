"""Reading the file that holds an incident's request."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...apis.codec import Codec
from ...apis.logs.entries import SDK_LOG_LINE, WRAPPER_KEYS, body_in, sdk_options_as_json
from ...apis.logs.secrets import secrets_in
from ...core.errors import InputError
from ...core.exchange import Json
from .files import parse_json, read_text
from .unknown_keys import refuse_unknown_keys


@dataclass(frozen=True)
class LoggedRequest:
    body: Json
    codec: Codec | None  # None unless the log has the request's URL
    secrets: frozenset[str]  # from anywhere in the log, so that they can be removed elsewhere


def read_request(path: Path) -> LoggedRequest:
    secrets: set[str] = set()

    def parse(text: str) -> Any:
        value = parse_json(text, path)
        secrets.update(secrets_in(value))
        return value

    def check_wrapper(wrapper: Json, key: str) -> None:
        refuse_unknown_keys(wrapper, {key, *WRAPPER_KEYS}, f"{path}: beside `{key}`, the log")

    body, codec = body_in(parse(_json_text(path)), str(path), parse, check_wrapper)
    return LoggedRequest(body, codec, frozenset(secrets))


def _json_text(path: Path) -> str:
    """The file's text or, if it is an SDK's debug log, its one request."""
    text = read_text(path)
    found = list(SDK_LOG_LINE.finditer(text))
    if not found or text.lstrip().startswith("{"):
        return text
    place = f"{path}:{len(text[: found[-1].start() + 1].splitlines())}"
    if len(found) > 1:
        raise InputError(f"{place}: the log holds {len(found)} requests; keep one")
    return sdk_options_as_json(found[0][1], place)
