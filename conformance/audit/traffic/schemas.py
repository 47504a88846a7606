"""The structure of a logged JSON Schema, without its descriptions, titles and examples."""

from __future__ import annotations

from typing import Any

from ...core.exchange import Json

_OF_NAMED_SCHEMAS = {"properties", "patternProperties", "$defs", "definitions", "dependentSchemas"}
_OF_SCHEMAS = {
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
    *("additionalProperties", "unevaluatedProperties", "propertyNames"),
    *("allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
}
_CONSTRAINTS = {
    *("type", "nullable", "enum", "const", "required", "dependentRequired", "$anchor"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "format", "minProperties", "maxProperties"),
    *("minItems", "maxItems", "uniqueItems", "minContains", "maxContains"),
}
_DRAFTS = ("http://json-schema.org/", "https://json-schema.org/")
OTHER_FILE = "other.json"  # in place of a `$ref` to a URL or a file, which may be private


def structure_of(schema: Any) -> Any:
    """The keys stay in their order, since a grammar follows it."""
    if isinstance(schema, list):
        return list(map(structure_of, schema))
    if not isinstance(schema, dict):
        return schema if isinstance(schema, bool | None) else "text"
    kept: Json = {}
    for key, value in schema.items():
        if key in _CONSTRAINTS:
            kept[key] = value
        elif key in _OF_SCHEMAS:
            kept[key] = structure_of(value)
        elif key in _OF_NAMED_SCHEMAS:
            kept[key] = {name: structure_of(one) for name, one in (value or {}).items()}
        elif key == "$ref":
            kept[key] = value if value.startswith("#") else OTHER_FILE
        elif (key == "$schema" and value.startswith(_DRAFTS)) or (key, value) == ("default", None):
            kept[key] = value
    return kept
