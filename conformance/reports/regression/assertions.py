"""The assertions of a generated test, about a reply with `reasoning`, `content` and `calls`."""

from __future__ import annotations

from ...runner.failing_replay import FailingReplay
from .source import GeneratedTest, literal

SAME_AS_WHOLE = """
for side in ("reasoning", "content"):
    assert "".join(reply[side].split()) == "".join(whole[side].split())
"""
_SAME_CALLS = 'assert decoded(reply["calls"]) == decoded(whole["calls"])'


def reply_assertions(test: GeneratedTest, replay: FailingReplay, *, has_calls: bool) -> list[str]:
    """They read `reply`. Where the stream must match the whole reply, they read `whole` too."""
    expected = replay.expectation
    lines = [
        f'assert reply["{side}"].strip() == {literal(text, 40)}'
        for side, text in expected.split.items()
    ]
    if expected.calls is not None:
        add_decoded(test)
        lines.append(f'assert decoded(reply["calls"]) == {literal(list(expected.calls), 40)}')
    if expected.finish_reason:
        lines.append(f'assert reply["finish_reason"] == {expected.finish_reason!r}')
    if expected.words:
        calls = ' + str(decoded(reply["calls"]))' if has_calls else ""
        if has_calls:
            add_decoded(test)
        lines.append(f'received = reply["reasoning"] + " " + reply["content"]{calls}')
        lines += [f"assert received.count({w!r}) >= {count}" for w, count in expected.words.items()]
    if expected.whole:
        lines += same_as_whole(test, has_calls=has_calls)
    if expected.most_in_a_delta:
        lines += _nothing_held_back(replay, expected.most_in_a_delta)
    if expected.forbidden_text:
        text = literal(expected.forbidden_text, 11)
        lines.append("# The model tries to write this, and the schema must stop it.")
        lines.append(f'assert {text} not in reply["reasoning"] + reply["content"]')
    return lines


def same_as_whole(test: GeneratedTest, *, has_calls: bool) -> list[str]:
    if not has_calls:
        return [SAME_AS_WHOLE]
    add_decoded(test)
    return [SAME_AS_WHOLE, _SAME_CALLS]


def ended_at_assertion(replay: FailingReplay) -> str:
    right = list(replay.expectation.ended_at)
    if not right:
        return ""
    if right == [None]:
        return "assert ended_at is None"
    return f"assert ended_at == {right[0]}" if len(right) == 1 else f"assert ended_at in {right}"


def add_decoded(test: GeneratedTest) -> None:
    if not any(function.startswith("def decoded") for function in test.functions):
        test.standard_imports.add("import json")
        test.function("""
            def decoded(calls):
                def value(arguments):
                    try:
                        return json.loads(arguments or "{}")
                    except ValueError:
                        return arguments

                return [(name, value(arguments)) for name, arguments in calls]
        """)


def _nothing_held_back(replay: FailingReplay, most: int) -> list[str]:
    """The text of a call may come whole, so only the other texts are looked at."""
    texts = [text for text in replay.case.expect.split.values() if text]
    if not replay.case.calls_a_tool:
        return [f'assert max(len("".join(text.split())) for text in reply["deltas"]) <= {most}']
    return [
        f"texts = {literal(texts, 12)}",
        'own = [delta for delta in reply["deltas"] if any(delta.strip() in t for t in texts)]',
        f'assert own and max(len("".join(text.split())) for text in own) <= {most}',
    ]
