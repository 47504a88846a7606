"""One value to a line of JSON. Each JSON object has one key, which names the type that it holds."""

from __future__ import annotations

import base64
import dataclasses
import json
from typing import Any

from ... import exchange
from . import adapter, serve_command

_RECORDS = {
    name: record
    for module in (adapter, exchange, serve_command)
    for name, record in vars(module).items()
    if isinstance(record, type) and dataclasses.is_dataclass(record)
}


def dump(value: Any) -> bytes:
    return json.dumps(_pack(value)).encode() + b"\n"


def load(line: bytes) -> Any:
    return _unpack(json.loads(line))


def _pack(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {type(value).__name__: _pack(vars(value))}
    match value:
        case dict():
            return {"dict": [[key, _pack(item)] for key, item in value.items()]}
        case tuple():
            return {"tuple": _pack(list(value))}
        case bytes():
            return {"bytes": base64.b64encode(value).decode()}
        case list():
            return [_pack(item) for item in value]
    return value


def _unpack(value: Any) -> Any:
    match value:
        case {"dict": pairs}:
            return {key: _unpack(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(_unpack(items))
        case {"bytes": text}:
            return base64.b64decode(text)
        case dict():
            [(name, fields)] = value.items()
            return _RECORDS[name](**_unpack(fields))
        case list():
            return [_unpack(item) for item in value]
    return value
