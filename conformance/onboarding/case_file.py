"""Writing the cases. Each expectation follows from the rendered prompt and the markers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..exchange import Request
from .chats import chat, user
from .facts import Facts, Reading
from .markers import CHANNEL_MARKERS, Markers
from .scenarios import ANSWER, Reply, Situation, reasoning_replies, replies, situations
from .yaml_text import to_yaml

Entry = dict[str, Any]

_VALUES = {"on": True, "off": False, "absent": "absent", "null": None}
_FIRST_TURN = Situation("thinking", "A first turn.", chat([user()]), ("vllm-project/vllm#39130",))
_PLAIN_REPLY = Reply("", "")


def case_file(facts: Facts, name: str) -> str:
    cases = [*_of_situations(facts), *_of_replies(facts), *_advisory(facts)]
    comment = "Written by `thinkcheck onboard`. Review each case, then remove `generated`."
    return to_yaml(comment, {"format": 1, "family": name, "generated": True, "cases": cases})


def _of_situations(facts: Facts) -> Iterator[Entry]:
    for situation in (_FIRST_TURN, *situations(facts.dialect, facts.markers)):
        for setting in _VALUES if situation is _FIRST_TURN else ("on", "off"):
            if reading := facts.read(situation.request, setting):
                why = f"{situation.why} {_explain(reading, situation.request)}"
                head = _head(f"{situation.id}-{setting}", why, situation.refs, reading.certain)
                body = _reply(_PLAIN_REPLY, reading, facts.markers)
                yield head | _request(situation.request, setting) | body


def _of_replies(facts: Facts) -> Iterator[Entry]:
    first_turns = facts.situations["first_turn"]
    for setting in ("on",) if facts.markers and not facts.switch else ("on", "off"):
        if (reading := first_turns[setting]) is None:
            continue
        chosen = replies(facts.markers)
        if facts.markers and reading.state != "closed":
            chosen += reasoning_replies(facts.markers)
        for reply in chosen:
            head = _head(f"{reply.id}-{setting}", reply.why, reply.refs)
            body = _reply(reply, reading, facts.markers)
            yield head | _request(_FIRST_TURN.request, setting) | body


def _advisory(facts: Facts) -> Iterator[Entry]:
    why = "No template was applied, so the model is unlikely to write a closer."
    yield _head("raw-completion", why, ("vllm-project/vllm#57726",), certain=False) | {
        "prompt": "A city, as JSON:\n",
        "output": ANSWER,
        "expect": {"is_reasoning_end": True, "boundary": "prompt"},
    }
    if facts.markers and facts.states["on"] == "undecided":
        # Where the closer is the answer's own header, a model that skips thinking still writes it.
        header = facts.markers.end if facts.markers.bridge.strip() else ""
        why = "The model may answer at once, and the schema must still apply."
        head = _head("thinking-skipped", why, ("vllm-project/vllm#57714",), certain=False)
        expect = {"is_reasoning_end": False, "boundary": {"after": header or ANSWER[0]}}
        body = {"output": header + ANSWER, "expect": expect | {"content": ANSWER}}
        yield head | _request(_FIRST_TURN.request, "on") | body


def _explain(reading: Reading, request: Request) -> str:
    if reading.state == "open":
        return "The prompt ends inside reasoning."
    if reading.state == "undecided":
        return "The model's turn has no marker, and it may write the opener."
    if reading.marked:
        return "The model's turn already holds the closer."
    if request.continue_final_message:
        return "Its text began with no opener, so it is the answer."
    return "The model's turn has no marker, and it will write none."


def _head(name: str, why: str, refs: tuple[str, ...], certain: bool = True) -> Entry:
    return _stated(id=name, why=why, refs=list(refs), level=not certain and "advisory")


def _request(request: Request, setting: str) -> Entry:
    return {"enable_thinking": _VALUES[setting]} | _stated(
        tools=request.tools,
        continue_final_message=request.continue_final_message,
        messages=request.messages,
    )


def _reply(reply: Reply, reading: Reading, markers: Markers | None) -> Entry:
    boundary: object
    if markers is None or reading.state == "closed":
        thought, boundary, reasoning = "", "prompt", None
    else:
        before, between = markers.block
        if not reply.spaced:
            before, between = markers.opener, between.strip()
        thought = before * (reading.state == "undecided") + reply.reasoning
        thought += between * (reply.answer is not None)
        boundary = "never" if reply.answer is None else {"after": markers.end}
        reasoning = reply.reasoning or None
    output: object = thought + (reply.answer or "")
    if markers and markers.end == CHANNEL_MARKERS[1] and markers.end in (reply.answer or ""):
        output = [thought, {"plain": reply.answer}]  # as real tokens, it would start a message
    expect = {
        "is_reasoning_end": boundary == "prompt",
        "boundary": boundary,
        "reasoning": reasoning,
        "content": reply.answer or None,
    }
    return {"output": output} | _stated(finish=reply.cut_off and "length", expect=expect)


def _stated(**keys: Any) -> Entry:
    return {key: value for key, value in keys.items() if value}
