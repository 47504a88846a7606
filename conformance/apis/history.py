"""A request gives messages as a template reads them. This fills in what a client would know."""

from __future__ import annotations

import json
from dataclasses import dataclass
from itertools import count
from typing import Any

from ..exchange import Json

REASONING_KEYS = ("reasoning_content", "reasoning", "thinking")


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Turn:
    message: Json  # as it was given
    calls: tuple[Call, ...]
    answers: Call | None  # the call whose result this is

    @property
    def role(self) -> str:
        return str(self.message.get("role"))

    @property
    def parts(self) -> list[Json]:
        content = self.message.get("content") or []
        parts = content if isinstance(content, list) else [content]
        return [part if isinstance(part, dict) else _text_part(part) for part in parts]

    @property
    def is_plain(self) -> bool:
        """Whether the content is one text, rather than a list of parts."""
        return not isinstance(self.message.get("content"), list)

    @property
    def texts(self) -> list[str]:
        return [part.get("text", "") for part in self.parts if part.get("type") == "text"]

    @property
    def text(self) -> str:
        return "".join(self.texts)

    @property
    def reasoning(self) -> str:
        thoughts = (part for part in self.parts if part.get("type") == "thinking")
        return reasoning_in(self.message) or "".join(as_text(p.get("thinking")) for p in thoughts)


def read_turns(messages: list[Json]) -> list[Turn]:
    """Each call gets an id of its own, and each result the call that it answers."""
    taken = {call.get("id") for message in messages for call in message.get("tool_calls") or ()}
    # Some templates take only ids of nine letters and digits.
    ids = (id_ for number in count(1) if (id_ := f"call{number:05}") not in taken)
    turns: list[Turn] = []
    waiting: list[Call] = []
    for message in messages:
        calls = tuple(_call(c, c.get("id") or next(ids)) for c in message.get("tool_calls") or ())
        waiting = list(calls) or waiting
        answers = None
        if message.get("role") == "tool":
            said, name = message.get("tool_call_id"), message.get("name")
            answers = _take(waiting, said, name) or Call(said or next(ids), name or "", "{}")
        turns.append(Turn(message, calls, answers))
    return turns


def reasoning_in(message: Json) -> str:
    return next(filter(None, map(message.get, REASONING_KEYS)), "")


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text_part(value: Any) -> Json:
    return {"type": "text", "text": as_text(value)}


def _call(given: Json, id_: str) -> Call:
    function = given.get("function", given)
    arguments = function.get("arguments")
    return Call(id_, function.get("name", ""), as_text({} if arguments is None else arguments))


def _take(waiting: list[Call], id_: str | None, name: str | None) -> Call | None:
    """The first unanswered call that fits what a result says of it."""
    for call in waiting:
        if call.id == id_ if id_ else name in (None, call.name):
            waiting.remove(call)
            return call
    return None
