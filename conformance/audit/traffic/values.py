"""A plain value that fits a JSON Schema.

Objects and arrays are filled with ordinary words and numbers. Where those do not fit, as under a
pattern, llguidance writes the value. jsonschema validates every value, and fetches nothing.
"""

from __future__ import annotations

import json
import math
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, validators
from jsonschema.exceptions import ValidationError
from llguidance import LLMatcher, LLTokenizer
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from ...core.errors import InputError
from ...core.exchange import Json
from ...core.time_limit import TimeLimit, TimeLimitExceeded

_SECONDS = 10
_FULL_VALUES = 60  # after this many, only what the schema requires is added
_MOST_VALUES = 2000
_MOST_DEPTH = 24
_MOST_BYTES = 4000  # of a value that llguidance writes
_PLAIN_BYTES = 200  # after this many, it may use any character
_FORMATS = {
    "date-time": "2024-05-17T10:30:00Z",
    "date": "2024-05-17",
    "time": "10:30:00Z",
    "duration": "P2D",
    "email": "ada@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/a",
    "uri-reference": "https://example.com/a",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
    "json-pointer": "/a",
    "relative-json-pointer": "0/a",
}
_TYPES_BY_KEYWORD = {
    **dict.fromkeys(("properties", "required", "additionalProperties"), "object"),
    **dict.fromkeys(("items", "prefixItems"), "array"),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), "number"),
}


@dataclass(frozen=True)
class Filler:
    """What a value holds where its schema leaves the choice."""

    word: str = "Oslo"
    number: int = 2


def value_for(schema: Json, filler: Filler) -> Any:
    """The same schema always gives the same value. Raises InputError if none is found."""
    try:
        with TimeLimit(_SECONDS):
            for value in _ValueMaker(schema, filler).values(schema):
                return value
    except Unresolvable:
        raise InputError("a `$ref` points outside its schema, and is not fetched") from None
    except (TimeLimitExceeded, RecursionError, OverflowError, re.error):
        pass
    raise InputError("no value was found that fits its schema")


class _ValueMaker:
    def __init__(self, root: Json, filler: Filler) -> None:
        self._root, self._filler, self._validator = root, filler, _validator_of(root)
        registry: Registry[Any] = Registry()
        self._resolver = registry.resolver_with_root(DRAFT202012.create_resource(root))
        self._made = 0

    def values(self, schema: Any, path: tuple[str, ...] = (), index: int = 0) -> Iterator[Any]:
        """Values that fit, the best first.

        `path` has an entry for each schema around this one, which is its `$ref` if it has one.
        `index` is the value's place in an array, whose items may have to differ.
        """
        self._made += 1
        if self._made > _MOST_VALUES or len(path) > _MOST_DEPTH or schema is False:
            return
        schema = {} if schema is True else schema
        fits = self._validator.evolve(schema=schema).is_valid
        yield from filter(fits, self._plain(schema, path, index))
        shared = {key: self._root[key] for key in ("$defs", "definitions") if key in self._root}
        for variant in (*_with_whole_pattern(schema), schema):
            written = _written_by_grammar(shared | variant, self._filler.number + index)
            yield from filter(fits, written)

    def _plain(self, schema: Json, path: tuple[str, ...], index: int) -> Iterator[Any]:
        def without(key: str) -> Json:
            return {name: value for name, value in schema.items() if name != key}

        inner = (*path, schema.get("$ref", ""))
        if "$ref" in schema:
            target = self._resolver.lookup(schema["$ref"]).contents
            yield from self.values(_merged(target, without("$ref")), inner, index)
        elif "const" in schema:
            yield schema["const"]
        elif "enum" in schema:
            members = sorted(schema["enum"], key=lambda member: member in (None, ""))
            yield from members[index:] + members[:index]
        elif "allOf" in schema:
            parts = map(self._resolved, schema["allOf"])
            yield from self.values(_merged(*parts, without("allOf")), inner, index)
        elif union := next((key for key in ("anyOf", "oneOf") if key in schema), None):
            for branch in sorted(schema[union], key=lambda one: self._rank(one, path)):
                yield from self.values(_merged(without(union), branch), inner, index)
        else:
            for kind in _types_of(schema):
                if kind == "object":
                    yield from self._objects(schema, inner)
                elif kind == "array":
                    yield from self._arrays(schema, inner)
                else:
                    yield from self._scalars(kind, schema, index)

    def _resolved(self, schema: Any) -> Any:
        if not isinstance(schema, dict) or "$ref" not in schema:
            return schema
        return self._resolver.lookup(schema["$ref"]).contents

    def _is_sparing(self, path: tuple[str, ...]) -> bool:
        """Whether to add only what is required: the value is large, or inside its own schema."""
        refs = list(filter(None, path))
        return self._made > _FULL_VALUES or len(set(refs)) < len(refs)

    def _rank(self, branch: Any, path: tuple[str, ...]) -> int:
        """`null` is the last choice, except where it may end a recursion."""
        keys = branch if isinstance(branch, dict) else {}
        if self._is_sparing(path):
            return keys.get("$ref") in path
        return keys.get("type") == "null"

    def _objects(self, schema: Json, path: tuple[str, ...]) -> Iterator[Json]:
        """Keys come in the order of `properties`, as grammars demand."""
        required, others = schema.get("required", []), schema.get("additionalProperties", True)
        members = dict(schema.get("properties", {}))
        if "properties" not in schema and not required and others is not False:
            members[self._filler.word.lower()] = others
        members |= {name: others for name in required if name not in members}
        made = {}
        for name, member in members.items():
            if name in required or not self._is_sparing(path):
                for value in self.values(member, path):
                    made[name] = value
                    break
                else:
                    if name in required:
                        return
        yield made
        yield {name: value for name, value in made.items() if name in required}

    def _arrays(self, schema: Json, path: tuple[str, ...]) -> Iterator[list[Any]]:
        first, rest = schema.get("prefixItems", []), schema.get("items", True)
        if isinstance(rest, list):  # a tuple, as older drafts write it
            first, rest = rest, schema.get("additionalItems", True)
        least = int(schema.get("minItems", 0))
        wanted = least if self._is_sparing(path) else max(least, len(first) or 2)
        made = []
        for index in range(min(wanted, int(schema.get("maxItems", wanted)))):
            for value in self.values(first[index] if index < len(first) else rest, path, index):
                made.append(value)
                break
            else:
                break
        yield made
        yield made[: max(least, 1)]

    def _scalars(self, kind: str, schema: Json, index: int) -> Iterator[Any]:
        if kind == "string":
            word = self._filler.word + (str(index + 1) if index else "")
            least = min(int(schema.get("minLength", 0)), _MOST_BYTES)
            word = word.ljust(least, word[-1])[: int(schema.get("maxLength", _MOST_BYTES))]
            yield _FORMATS.get(schema.get("format", ""), word)
        elif kind == "boolean":
            yield from (index % 2 == 0, index % 2 == 1)
        elif kind == "null":
            yield None
        else:
            yield from _numbers(kind, schema, self._filler.number + index, index)


def _numbers(kind: str, schema: Json, usual: int, index: int) -> Iterator[float]:
    if kind == "number":
        yield from (usual + 0.5, 0.5)
    step = schema.get("multipleOf", 1)
    yield usual * step
    for key in ("minimum", "exclusiveMinimum"):
        if key in schema:
            yield (math.floor(schema[key] / step) + 1 + index) * step
    for key in ("maximum", "exclusiveMaximum"):
        if key in schema:
            yield (math.ceil(schema[key] / step) - 1 - index) * step
    yield from (schema[key] for key in ("minimum", "maximum") if key in schema)


def _types_of(schema: Json) -> list[str]:
    implied = (kind for keyword, kind in _TYPES_BY_KEYWORD.items() if keyword in schema)
    kinds = schema.get("type") or next(implied, "string")
    return sorted(kinds, key="null".__eq__) if isinstance(kinds, list) else [kinds]


def _merged(*schemas: Any) -> Json:
    """Roughly what all of them demand. The value is still validated against the real schema."""
    merged: Json = {}
    for schema in (one for one in schemas if isinstance(one, dict)):
        both = {
            "properties": merged.get("properties", {}) | schema.get("properties", {}),
            "required": list(
                dict.fromkeys([*merged.get("required", ()), *schema.get("required", ())])
            ),
        }
        merged |= schema | {key: value for key, value in both.items() if value}
    return merged


def _validator_of(schema: Json) -> Any:
    """Clients seldom name their draft, so it is the newest in which the schema is valid."""
    for draft in (Draft202012Validator, Draft7Validator, Draft4Validator):
        if draft(draft.META_SCHEMA).is_valid(schema):
            unnamed = {key: value for key, value in schema.items() if key != "$schema"}
            return validators.extend(draft, {"pattern": _pattern})(unnamed, registry=Registry())
    raise InputError("its schema is not valid JSON Schema")


def _pattern(validator: Any, pattern: str, value: Any, schema: Json) -> Iterator[ValidationError]:
    if not isinstance(value, str):
        return
    try:
        fits = bool(re.search(pattern, value))
    except re.error:  # such as \p{L}, which JSON Schema has and Python lacks
        matcher = _matcher({"type": "string", "pattern": pattern})
        text = json.dumps(value, ensure_ascii=False).encode()
        fits = matcher.consume_tokens(list(text)) and matcher.is_accepting()
    if not fits:
        yield ValidationError("it does not match the pattern")


@cache
def _byte_tokens() -> LLTokenizer:
    return LLTokenizer("byte")


def _matcher(schema: Json) -> LLMatcher:
    options = {"whitespace_flexible": False, "coerce_one_of": True, "lenient": True}
    grammar = {"grammars": [{"json_schema": schema | {"x-guidance": options}}]}
    return LLMatcher(_byte_tokens(), json.dumps(grammar), log_level=0)


def _with_whole_pattern(schema: Json) -> Iterator[Json]:
    """A pattern need only occur in a text, but some grammars match it against all of the text."""
    if pattern := schema.get("pattern"):
        yield schema | {"pattern": f"^({pattern.removeprefix('^').removesuffix('$')})$"}


def _written_by_grammar(schema: Json, seed: int) -> Iterator[Any]:
    """A short value: it ends as soon as it may. Its bytes are drawn, so that every loop ends."""
    matcher, text, rng = _matcher(schema), bytearray(), random.Random(seed)
    in_pattern = re.sub(
        r"\\[a-zA-Z]|[^\w@:/. -]", "", schema.get("pattern", "").replace(r"\s", " ")
    )
    plain = f"abc1{in_pattern}".encode()
    while len(text) < _MOST_BYTES and not (matcher.is_error() or matcher.is_accepting()):
        mask = matcher.compute_logit_bias()
        alphabets = [plain] if len(text) < _PLAIN_BYTES else []
        alphabets += [bytes(range(32, 127)), bytes(range(128, 245))]
        choices = ([byte for byte in alphabet if mask[byte]] for alphabet in alphabets)
        if not (allowed := next(filter(None, choices), None)):
            return
        ends = [byte for byte in b'}]"' if mask[byte] and text[-1:] != b"\\"]
        is_in_a_string = len(re.findall(rb'(?<!\\)"', text)) % 2 == 1
        if is_in_a_string:  # which should not be empty
            ends = [byte for byte in ends if byte == ord('"') and text[-1] != byte]
        byte = ends[0] if ends else rng.choice(allowed)
        text.append(byte)
        matcher.consume_token(byte)
    with suppress(ValueError):
        yield json.loads(text)
