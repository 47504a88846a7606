"""Finding the request's body in what a client, a gateway or a batch file logged."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from ...core.errors import InputError
from ...core.exchange import Json
from ..codec import Codec
from ..codecs import CODECS
from .fields import CONNECTION_KEYS, ENTRY_KEYS

_INPUTS = {"messages", "prompt", "input"}
_BODY_KEYS = ("body", "request", "request_body", "json_data")
# An SDK takes more fields as `extra_body`, and logs them as `extra_json`.
_EXTRA_KEYS = ("extra_body", "extra_json")
_URL_KEYS = ("url", "path", "endpoint")
WRAPPER_KEYS = {*_EXTRA_KEYS, *_URL_KEYS, *ENTRY_KEYS, *CONNECTION_KEYS}
# The OpenAI and Anthropic SDKs log `Request options:` and a Python dict.
SDK_LOG_LINE = re.compile(r"^[^{\n]{0,200}Request options: (\{.*)", re.MULTILINE)
# A Python string, or the repr of an object, such as `<function parser at 0x7f00>`.
_STRING_OR_OBJECT = re.compile(
    r"""('(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)|<(?:[^<>]|<\w+>){1,300}>"""
)


def body_in(
    logged: Any,
    place: str,
    parse: Callable[[str], Any],
    check_wrapper: Callable[[Json, str], None] = lambda wrapper, key: None,
) -> tuple[Json, Codec | None]:
    """The request's body and, if the entry has the request's URL, its codec.

    `parse` reads a body that was logged as text. `check_wrapper` gets each object around the body,
    with the key that holds the body. Errors start with `place`, and quote nothing from the entry.
    """
    extras: list[Json] = []
    codec = None
    while isinstance(logged, dict) and logged.keys().isdisjoint(_INPUTS):
        key = _body_key(logged, place)
        check_wrapper(logged, key)
        codec = _codec_of_url(logged, place) or codec
        extras = [*_extra_fields(logged, place), *extras]
        logged = parse(logged[key]) if isinstance(logged[key], str) else logged[key]
        if key == "json_data" and isinstance(logged, dict) and logged.keys() & set(_EXTRA_KEYS):
            raise InputError(
                f"{place}: `extra_body` was sent inside the body, where an engine ignores it and a "
                "gateway may not. Remove it, or move its fields up if they took effect"
            )
    if not isinstance(logged, dict):
        raise _no_body(place)
    body = {key: value for key, value in logged.items() if key not in _EXTRA_KEYS}
    for extra in (*_extra_fields(logged, place), *extras):
        body |= extra  # as in the SDKs, an extra field replaces the whole field of that name
    return body, codec


def _no_body(place: str) -> InputError:
    return InputError(f"{place}: no request body: an object with `messages`, `prompt` or `input`")


def _body_key(wrapper: Json, place: str) -> str:
    keys = [key for key in _BODY_KEYS if wrapper.get(key)]
    if not keys:
        raise _no_body(place)
    if len(keys) > 1:
        raise InputError(f"{place}: the body may be `{keys[0]}` or `{keys[1]}`; keep one of them")
    return keys[0]


def _extra_fields(logged: Json, place: str) -> list[Json]:
    keys = [key for key in _EXTRA_KEYS if logged.get(key) is not None]
    for key in keys:
        if not isinstance(logged[key], dict):
            raise InputError(f"{place}: `{key}` must be a JSON object")
    return [logged[key] for key in keys]


def _codec_of_url(wrapper: Json, place: str) -> Codec | None:
    """A body alone may not show its API. The URL may hold a secret, so no message quotes it."""
    key = next((key for key in _URL_KEYS if isinstance(wrapper.get(key), str)), None)
    if key is None:
        return None
    url_path = "/" + wrapper[key].partition("?")[0].rstrip("/")
    for codec in CODECS.values():
        if url_path.endswith(codec.path.removeprefix("/v1")):
            return codec
    paths = ", ".join(codec.path for codec in CODECS.values())
    raise InputError(
        f"{place}: its `{key}` is none of {paths}. If the body is for one of them, remove `{key}`"
    )


def sdk_options_as_json(options_text: str, place: str) -> str:
    """`options_text` is the Python dict that `SDK_LOG_LINE` finds. Nothing is run."""
    source = _STRING_OR_OBJECT.sub(lambda match: match[1] or "unprintable", options_text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a warning would quote the log
            options = ast.parse(source.strip(), mode="eval").body
        if not isinstance(options, ast.Dict):
            raise TypeError
        keys = [ast.literal_eval(key) for key in options.keys if key]
        return json.dumps({k: _option(k, v) for k, v in zip(keys, options.values, strict=True)})
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(
            f"{place}: the SDK's `Request options` are cut off, or hold Python objects. "
            "Save the request's body as JSON"
        ) from None


def _option(key: str, value: ast.expr) -> Any:
    if key not in ENTRY_KEYS | CONNECTION_KEYS:
        return ast.literal_eval(value)
    if isinstance(value, ast.Dict):  # headers, in which `secrets_in` must find the secrets
        pairs = zip(value.keys, value.values, strict=True)
        return {
            str(name.value): str(text.value)
            for name, text in pairs
            if isinstance(name, ast.Constant) and isinstance(text, ast.Constant)
        }
    return None
