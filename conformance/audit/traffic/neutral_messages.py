"""A logged message of any API in the same form, with a text of ours in place of each of its own.

Only the keys and values that are listed here are copied, so nothing of a message can get through.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from ...core.errors import InputError
from ...core.exchange import Json
from ...formats.chat_messages import REASONING_KEYS
from ...suite.family import Family

# `conversation.filled` replaces these.
NUMBER, CALL_ID, TOOL_NAME = "\0number", "\0call", "\0tool"
ARGUMENTS, ARGUMENTS_AS_TEXT = "\0arguments", "\0text"

_REASONING, _RESULT = f"Thought {NUMBER} was brief.", f"Result {NUMBER} is sunny."
_TEXTS_BY_ROLE = {
    "system": f"Rule {NUMBER} is to be brief.",
    "developer": f"Hint {NUMBER} is to be kind.",
    "user": f"Question {NUMBER} is about a city.",
    "assistant": f"Answer {NUMBER} was Rome.",
    "tool": _RESULT,
    "function": _RESULT,
}
_TEXTS_BY_ITEM = {"reasoning": _REASONING, "function_call": "", "function_call_output": _RESULT}
_SECOND_PART = f"Part {NUMBER} follows."
_TEXT_PARTS = {"text", "input_text", "output_text", "reasoning_text", "summary_text"}
_FIXED = {
    "tool_call_id": CALL_ID,
    "call_id": CALL_ID,
    "tool_name": TOOL_NAME,
    "status": "completed",
}
_KEPT_IF_EMPTY = {"refusal", "annotations", "audio", "function_call", "encrypted_content"}
_MOST_MARKERS = 3


class NeutralMessages:
    """`left_out` collects a description of whatever has no neutral form."""

    def __init__(self, families: Iterable[Family], left_out: set[str]) -> None:
        markers = sorted({marker for family in families for marker in _markers_of(family)})
        self._marker = _any_of(markers)
        # A pattern with one fixed start is searched many times faster than one with several.
        groups = groupby(markers, lambda marker: marker[0])
        self._searches = [(start, _any_of(list(group)).search) for start, group in groups]
        self._left_out = left_out

    def message(self, given: Json) -> Json | None:
        """A message or a Responses item. None for an item that only a hosted tool makes."""
        role, kind = given.get("role"), given.get("type")
        ours = _TEXTS_BY_ROLE.get(role or "") or _TEXTS_BY_ITEM.get(kind or "")
        if ours is None and (role or kind in (None, "message")):
            raise InputError("a message has no role that its API knows")
        if ours is None:
            self._left_out.add("the items of tools that are not functions")
            return None
        made: Json = {"role": role} if role else {"type": kind}
        for key in sorted(given):
            value = given[key]
            if key in ("content", "output", "summary"):
                made[key] = self.content(value, role or "", ours)
            elif value is None:
                if role in ("assistant", None) and (key in _KEPT_IF_EMPTY or key in REASONING_KEYS):
                    made[key] = None
            elif key in REASONING_KEYS:
                made[key] = self.text(value if isinstance(value, str) else "?", _REASONING)
            elif key == "tool_calls":
                made[key] = list(map(_call, value[:1]))
            elif key == "arguments":
                made[key] = _arguments(value)
            elif key == "name":
                made[key] = TOOL_NAME if ours in ("", _RESULT) else "guest"
            elif key in _FIXED:
                made[key] = _FIXED[key]
            elif key == "id" and kind:
                made[key] = f"item_{NUMBER}"
            elif key == "type" and kind == "message":
                made[key] = kind
        return made

    def content(self, given: Any, role: str, ours: str = "") -> Any:
        """Of several text parts, two stay. Of the other kinds of part, one of each stays."""
        ours = ours or _TEXTS_BY_ROLE[role]
        if not isinstance(given, list):
            return self.text(given, ours)
        texts = [part["text"] for part in given if part["type"] in _TEXT_PARTS]
        parts: dict[str, list[Json]] = {}
        for part in given:
            kind = "text" if part["type"] in _TEXT_PARTS else part["type"]
            if kind == "text" and kind not in parts:
                form: Json = {"type": part["type"]}
                form |= {"annotations": []} if "annotations" in part else {}
                both = [self.text("\n".join(texts), ours), _SECOND_PART]
                parts[kind] = [form | {"text": text} for text in both[: len(texts)]]
            elif kind not in parts:
                parts[kind] = self._other_part(part)
        made = [part for group in parts.values() for part in group]
        return made or (ours if given else [])

    def text(self, given: str | None, ours: str) -> str | None:
        """Our text, with the last markers that the given text quotes."""
        if given is None or given == "":
            return given
        if not isinstance(given, str):
            raise TypeError
        for start, search in self._searches:
            if start in given and search(given):
                break
        else:
            return ours
        last_first = dict.fromkeys(reversed(self._marker.findall(given)))
        markers = list(last_first)[:_MOST_MARKERS][::-1]
        before = "" if given.lstrip().startswith(markers[0]) else f"{ours} "
        tail = given.rpartition(markers[-1])[2]
        after = " And so on." if tail.strip() else tail[:2]
        return before + " Let me see. ".join(markers) + after

    def final_marker(self, given: str) -> str:
        """The marker with which the text ends, if any."""
        end = given.rstrip()[-100:]
        return next((one for one in self._marker.findall(end) if end.endswith(one)), "")

    def _other_part(self, part: Json) -> list[Json]:
        made: Json = {"type": part["type"]}
        if part["type"] == "tool_use":
            return [made | {"id": CALL_ID, "name": TOOL_NAME, "input": ARGUMENTS}]
        if part["type"] == "tool_result":
            content = self.content(part.get("content") or "", "tool")
            return [made | {"tool_use_id": CALL_ID, "content": content}]
        if part["type"] == "thinking":
            signature = {"signature": ""} if "signature" in part else {}
            return [made | {"thinking": _REASONING} | signature]
        self._left_out.add("content that is not text, such as images")
        return []


def _call(given: Json) -> Json:
    function = {"name": TOOL_NAME, "arguments": _arguments(given["function"].get("arguments"))}
    return {"id": CALL_ID, "type": "function", "function": function}


def _arguments(given: Any) -> str:
    if given == "":
        return ""
    return ARGUMENTS_AS_TEXT if isinstance(given, str) else ARGUMENTS


def _markers_of(family: Family) -> list[str]:
    """With the words that switch thinking from inside a message."""
    markers = [*family.markers, family.tool_call or ""]
    if family.switch and family.switch.argument is None:
        markers += [str(family.switch.on), str(family.switch.off)]
    return [marker.strip() for marker in markers if len(marker.strip()) > len("to=")]


def _any_of(texts: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))))
