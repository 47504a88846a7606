"""The cases of a shape: its request, with an answer and with a call of each tool."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...apis.codecs import CODECS
from ...core.errors import InputError
from ...core.exchange import Json, Request
from ...suite.case_file import Call, Reply
from .shape import Shape
from .values import Filler, value_for

# Of each of these, the first that has none of the request's stop strings is used.
_REASONINGS = ("The request is clear.", "Easy enough", "hmm", "OK")
_ANSWERS = ("Oslo is a city by the sea.", "Rome will do", "bath", "NY")
_FILLERS = (Filler(), Filler("Bath", 5), Filler("kiev", 7))


@dataclass(frozen=True)
class LogCase:
    """It holds for any family."""

    name: str
    api: str
    body: Json  # in that API's form
    reply: Reply

    @property
    def request(self) -> Request:
        return CODECS[self.api].parse_request(self.body)


class ReplyWriter:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    def cases(self, shape: Shape) -> Iterator[LogCase]:
        """Raises InputError if a schema has no value.

        The logged conversation gets the answer and the first call. The other calls follow a single
        question, so that shapes which differ only in their conversations share those cases.
        """
        request = CODECS[shape.api].parse_request(shape.body())
        stops = request.stop_strings
        calls = [self._call(function, stops) for function in _callable_functions(request)]
        body = shape.body(calls[0].name, calls[0].arguments) if calls else shape.body()
        reasoning = _without(stops, _REASONINGS)
        if not request.forces_a_call:
            reply = Reply(reasoning=reasoning, content=self._answer(request))
            yield LogCase(f"{shape.name}-answer", shape.api, body, reply)
        elif not calls:
            raise InputError("its `tool_choice` needs a tool that the request does not have")
        plain = shape.with_one_question()
        for number, call in enumerate(calls, 1):
            name, own = (shape.name, body) if number == 1 else (plain.name, plain.body())
            reply = Reply(reasoning=reasoning, tool_calls=[call])
            yield LogCase(f"{name}-call-{number}", shape.api, own, reply)

    def _answer(self, request: Request) -> str:
        if request.schema is None:
            return _without(request.stop_strings, _ANSWERS)
        return _as_json(self._value(request.schema, request.stop_strings))

    def _call(self, function: Json, stops: list[str]) -> Call:
        schema = function.get("parameters") or {}
        if not schema.keys() - {"type", "required"}:  # a tool that takes no arguments
            schema = schema | {"properties": {}}
        try:
            return Call(name=function["name"], arguments=self._value(schema, stops))
        except InputError as error:
            raise InputError(f"for the tool `{function['name']}`, {error}") from None

    def _value(self, schema: Json, stops: list[str]) -> Any:
        key = repr((schema, stops))
        if key not in self._values:
            for filler in (*_FILLERS, _FILLERS[0]):
                self._values[key] = value_for(schema, filler)
                if not _has_any(stops, _as_json(self._values[key])):
                    break
        return self._values[key]


def _callable_functions(request: Request) -> list[Json]:
    choice = request.fields.get("tool_choice")
    functions = [tool["function"] for tool in request.tools or ()]
    if isinstance(choice, dict):
        return [one for one in functions if one["name"] == choice["function"]["name"]][:1]
    return [] if choice == "none" else functions


def _without(stops: list[str], texts: tuple[str, ...]) -> str:
    return next((text for text in texts if not _has_any(stops, text)), texts[0])


def _has_any(stops: list[str], text: str) -> bool:
    return any(stop in text for stop in stops)


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
