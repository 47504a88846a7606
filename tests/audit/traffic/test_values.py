"""A value fits its schema, and is one that a model could write under a grammar."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from llguidance import LLMatcher, LLTokenizer

from thinkcheck.audit.traffic.values import Filler, value_for
from thinkcheck.core.errors import InputError

BYTES = LLTokenizer("byte")
PATTERNS = [
    r"^[A-Z]{3}-\d+$",
    r"^\S+@\S+\.[a-z]{2,}$",
    r"^(ab|c)+\.py$",
    r"\d{4}",
    r"^#[0-9a-f]{6}$",
]
TREE = {"type": "object", "properties": {"next": {"$ref": "#"}}, "required": ["next"]}


def ranges(kind, low, high):
    ends = st.tuples(st.integers(0 if kind == "string" else -500, 500), st.integers(2, 9))
    return ends.map(lambda end: {"type": kind, low: end[0], high: sum(end)})


def objects(members):
    def of(properties, required):
        names = [name for name in properties if name in required]
        return {"type": "object", "properties": properties, "required": names[::-1]}

    names = st.sampled_from(["z", "a", "description", "type", "é"])
    return st.builds(of, st.dictionaries(names, members, max_size=4), st.sets(names))


def arrays(members):
    return st.builds(
        lambda items, least: {"type": "array", "items": items, "minItems": least},
        members,
        st.integers(0, 3),
    ) | st.lists(members, min_size=1, max_size=3).map(
        lambda first: {"type": "array", "prefixItems": first, "items": False}
    )


SCALARS = st.one_of(
    st.sampled_from(["string", "integer", "number", "boolean", ["null", "integer"]]).map(
        lambda kind: {"type": kind}
    ),
    st.sampled_from(PATTERNS).map(lambda pattern: {"type": "string", "pattern": pattern}),
    st.sampled_from(["date-time", "uuid", "email"]).map(lambda f: {"type": "string", "format": f}),
    st.lists(st.text("ab", max_size=2) | st.integers(0, 9), min_size=1).map(lambda e: {"enum": e}),
    st.integers(2, 50).map(lambda step: {"type": "integer", "multipleOf": step, "minimum": 200}),
    ranges("string", "minLength", "maxLength"),
    ranges("integer", "minimum", "maximum"),
    ranges("number", "exclusiveMinimum", "exclusiveMaximum"),
)
SCHEMAS = st.recursive(
    SCALARS,
    lambda inner: (
        objects(inner)
        | arrays(inner)
        | inner.map(lambda one: {"anyOf": [{"type": "null"}, one]})
        | inner.map(lambda one: {"allOf": [one]})
    ),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(SCHEMAS)
def test_a_value_fits_its_schema_and_its_grammar(inner):
    schema = {"$defs": {"Inner": inner}, "$ref": "#/$defs/Inner"}
    value = value_for(schema, Filler())
    Draft202012Validator(schema).validate(value)
    matcher = LLMatcher(BYTES, LLMatcher.grammar_from_json_schema(schema), log_level=0)
    assert matcher.consume_tokens(list(json.dumps(value, ensure_ascii=False).encode()))
    assert matcher.is_accepting()


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (
            {"properties": {"z": {"type": ["null", "string"]}, "a": {"type": "number"}}},
            {"z": "Oslo", "a": 2.5},
        ),
        ({"type": "object"}, {"oslo": "Oslo"}),
        ({"type": "array", "items": {"enum": ["", "a", "b"]}, "uniqueItems": True}, ["a", "b"]),
        ({"type": "array", "items": [{"type": "boolean"}]}, [True]),
        ({"type": "string", "pattern": r"^\p{L}+$"}, "Oslo"),
        ({"type": "string", "pattern": r"^\d*$"}, "1"),
        ({"allOf": [{"required": ["a"]}, {"properties": {"a": {"const": 1}}}]}, {"a": 1}),
        (
            TREE | {"properties": {"next": {"anyOf": [{"$ref": "#"}, {"type": "null"}]}}},
            {"next": {"next": {"next": None}}},
        ),
    ],
)
def test_a_value_is_plain_and_not_empty_and_has_the_schemas_order(schema, expected):
    assert json.dumps(value_for(schema, Filler())) == json.dumps(expected)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_texts_under_a_pattern_fit_it_and_are_the_same_each_time(pattern):
    schema = {"type": "array", "items": {"type": "string", "pattern": pattern}, "minItems": 5}
    texts = value_for(schema, Filler())
    assert all(re.search(pattern, text) for text in texts)
    assert texts == value_for(schema, Filler())


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        (TREE, "no value"),
        ({"type": "integer", "minimum": 2, "maximum": 1}, "no value"),
        ({"$ref": "#/$defs/Missing"}, "points outside"),
        ({"type": "text"}, "not valid JSON Schema"),
    ],
)
def test_a_schema_with_no_value_is_refused(schema, cause):
    with pytest.raises(InputError, match=cause):
        value_for(schema, Filler())
