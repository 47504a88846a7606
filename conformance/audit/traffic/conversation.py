"""The shortest conversation that has each kind of step of a logged one.

A step is a run of system messages, a run of user messages, or the model's turn with its results.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import cycle
from typing import Any

from ...core.exchange import Json
from .neutral_messages import ARGUMENTS, ARGUMENTS_AS_TEXT, CALL_ID, NUMBER, TOOL_NAME

Step = list[Json]

_SPEAKERS = {"system": "system", "developer": "system", "user": "user", "assistant": "model"}
_MOST_FORMS = 3  # of each kind of step


def collapsed(messages: Iterable[Json]) -> list[Step]:
    """`messages` are neutral. The last question and the last step keep their places."""
    steps = _steps(messages)
    questions = [index for index, (kind, _) in enumerate(steps) if kind == "user"]
    first, last = (questions[0], questions[-1]) if questions else (len(steps) - 1,) * 2
    head = _distinct(step for _, step in steps[:first])[:_MOST_FORMS]
    question, *current = (step for _, step in steps[last:])
    between = _forms(step for step in current[:-1] if step != current[-1])
    return [*head, *_earlier_turns(steps[first:last]), question, *between, *current[-1:]]


def filled(steps: list[Step], tool_name: str, arguments: Any) -> list[Json]:
    """The messages, each with a text of its own, and with calls of this tool."""
    messages: list[Json] = []
    for place, step in enumerate(steps, 1):
        values = {
            CALL_ID: f"call{place:05}",  # some templates take only nine letters and digits
            TOOL_NAME: tool_name,
            ARGUMENTS: arguments,
            ARGUMENTS_AS_TEXT: json.dumps(arguments, ensure_ascii=False),
        }
        for message in step:
            messages.append(with_values(message, values, len(messages) + 1))
    return messages


def with_values(data: Any, values: Json, number: int) -> Any:
    if isinstance(data, dict):
        return {key: with_values(item, values, number) for key, item in data.items()}
    if isinstance(data, list):
        return [with_values(item, values, number) for item in data]
    if isinstance(data, str):
        return values.get(data, data.replace(NUMBER, str(number)))
    return data


def _earlier_turns(steps: list[tuple[str, Step]]) -> list[Step]:
    """Questions and answers take turns, as some templates demand."""
    if not steps:
        return []
    questions, calls, answers, rules = (
        _forms(step for own, step in steps if own == kind)
        for kind in ("user", "call", "model", "system")
    )
    if not answers:
        return [questions[0], *calls, *rules]
    turns = zip(range(max(len(questions), len(answers))), cycle(questions), cycle(answers))
    first, *rest = (step for _, question, answer in turns for step in (question, answer))
    return [first, *calls, *rest, *rules]


def _steps(messages: Iterable[Json]) -> list[tuple[str, Step]]:
    steps: list[tuple[str, Step]] = []
    for message in messages:
        speaker, previous = _speaker(message), steps[-1][0] if steps else ""
        if speaker == "call" and previous == "model":
            steps[-1] = speaker, [*steps[-1][1], message]
        elif speaker == previous:
            steps[-1][1].append(message)
        else:
            steps.append((speaker, [message]))
    return [(kind, step if len(step) == 1 else _shortened(step, kind)) for kind, step in steps]


def _speaker(message: Json) -> str:
    """`call` for a result, which makes a call of the model's turn before it."""
    role, content = message.get("role"), message.get("content")
    if role is None:
        return "call" if message["type"] == "function_call_output" else "model"
    if isinstance(content, list) and any(part["type"] == "tool_result" for part in content):
        return "call"
    return _SPEAKERS.get(role, "call")


def _shortened(step: Step, kind: str) -> Step:
    """The fullest message of each sort. Two stay of a run of user or system messages."""
    sorts: dict[object, Step] = {}
    for message in step:
        sort = message.get("role"), message.get("type"), "tool_calls" in message
        sorts.setdefault(sort, []).append(message)
    most = 2 if kind in ("user", "system") else 1
    return [
        message
        for group in sorts.values()
        for message in (group if len(group) <= most else sorted(group, key=_fullness)[-most:])
    ]


def _distinct(steps: Iterable[Step]) -> list[Step]:
    found: list[Step] = []
    for step in steps:
        if step not in found[-2 * _MOST_FORMS :]:
            found.append(step)
    return found


def _forms(steps: Iterable[Step]) -> list[Step]:
    """The fullest distinct steps, in an order that does not depend on the conversation's."""
    found = _distinct(steps)
    return found if len(found) < 2 else _distinct(sorted(found, key=_fullness))[-_MOST_FORMS:]


def _fullness(value: object) -> tuple[int, str]:
    text = repr(value)
    return len(text), text
