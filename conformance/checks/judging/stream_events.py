"""A server's reply as the steps of a trace: one for each event of its stream."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import zip_longest

from ...apis.codec import Codec
from ...apis.codecs import CODECS
from ...core.exchange import Json, Observation, ToolCall
from ...core.trace import RecordedStep, Recording, TraceStep, describe_delta

# The calls after an event are read from all the events up to it, which takes quadratic time.
_MOST_EVENTS_WITH_CALLS = 400
_NO_CALL = ToolCall("", "")


def recording_of(seen: Observation, api: str, *, streamed: bool) -> Recording:
    if not streamed:
        return Recording([_step("reply", seen.reasoning, seen.content, (), seen.tool_calls)])
    if seen.response:
        return Recording(list(_events(CODECS[api], seen)))
    return Recording([_step("event", d.reasoning, d.content, (), ()) for d in seen.deltas])


def _events(codec: Codec, seen: Observation) -> Iterator[RecordedStep]:
    events: list[Json] = [json.loads(text) for text in codec.split(seen.response)]
    calls: tuple[ToolCall, ...] = ()
    for count, event in enumerate(events, start=1):
        before = calls
        if count == len(events):
            calls = seen.tool_calls
        elif seen.tool_calls and count <= _MOST_EVENTS_WITH_CALLS:
            calls = _calls_in(codec, events[:count]) or calls
        deltas = list(codec.deltas([event]))
        reasoning = "".join(delta.reasoning for delta in deltas)
        content = "".join(delta.content for delta in deltas)
        yield _step(str(event.get("type") or "event"), reasoning, content, before, calls)


def _calls_in(codec: Codec, events: list[Json]) -> tuple[ToolCall, ...]:
    try:
        calls = codec.observe(codec.assemble(events)).tool_calls
    except (LookupError, TypeError, AttributeError):  # the start of a stream need not be a reply
        return ()
    # The Messages API opens a call with `{}`, which the arguments then replace.
    return tuple(ToolCall(call.name, "") if call.arguments == "{}" else call for call in calls)


def _step(
    name: str,
    reasoning: str,
    content: str,
    before: tuple[ToolCall, ...],
    calls: tuple[ToolCall, ...],
) -> RecordedStep:
    added = [
        ToolCall(new.name.removeprefix(old.name), new.arguments.removeprefix(old.arguments))
        for old, new in zip_longest(before, calls, fillvalue=_NO_CALL)
    ]
    shown = TraceStep(name, "", (), describe_delta(reasoning, content, added))
    return RecordedStep(shown, "", reasoning, content, calls)
