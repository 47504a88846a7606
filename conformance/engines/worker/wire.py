"""The worker's wire format: one value per line of JSON. An object's only key names its type."""

from __future__ import annotations

import base64
import dataclasses
import importlib
import json
from functools import cache
from typing import Any

_MODULES = ("...core.exchange", ".adapter", ".script_store", ".serve_command")
_PLAIN = (int, str, bool, type(None))  # checked first, since most values are token ids


@cache
def _record(name: str) -> Any:
    """The dataclass with this name. Imported late, because the script store imports this file."""
    modules = (importlib.import_module(module, __package__) for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def dump(value: Any) -> bytes:
    return json.dumps(_pack(value)).encode() + b"\n"


def load(line: bytes) -> Any:
    return _unpack(json.loads(line))


def _pack(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if dataclasses.is_dataclass(value):
        return {type(value).__name__: _pack(list(vars(value).values()))}
    match value:
        case dict():
            return {"dict": [[key, _pack(item)] for key, item in value.items()]}
        case tuple():
            return {"tuple": _pack(list(value))}
        case bytes():
            return {"bytes": base64.b64encode(value).decode()}
        case list():
            return [item if type(item) in _PLAIN else _pack(item) for item in value]
    return value


def _unpack(value: Any) -> Any:
    if type(value) is list:
        return [item if type(item) in _PLAIN else _unpack(item) for item in value]
    if type(value) is not dict:
        return value
    [(kind, packed)] = value.items()
    match kind:
        case "dict":
            return {key: _unpack(item) for key, item in packed}
        case "tuple":
            return tuple(_unpack(packed))
        case "bytes":
            return base64.b64decode(packed)
    return _record(kind)(*_unpack(packed))
