"""Checking what a client received. Engines may split some outputs differently, but lose no text."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...core.exchange import Observation, ToolCall
from ...core.faults import Fault
from ...core.text import quoted
from ...engines.engine import Subject
from .expectation import Expectation
from .split_diff import compare_split
from .tokenized_case import TokenizedCase
from .violation import Violation, evidence


def compare_text(case: TokenizedCase, subject: Subject, seen: Observation) -> Violation | None:
    """Compare the reasoning, the content and the finish reason with what the case expects."""
    split = compare_split(case, expected_texts(case, subject), seen)
    return split or _check_finish_reason(case, seen) or _check_budget(case, seen)


def expected_texts(case: TokenizedCase, subject: Subject) -> dict[str, str]:
    """The expected reasoning and content for this subject.

    A tool parser takes a call out of the content. A reasoning parser alone leaves the call there.
    """
    wanted = dict(case.expect.split)
    if not subject.unsupported_reason("tool_calls", case.request):
        if case.expect.tool_calls is None and case.calls_a_tool:
            wanted.pop("content", None)
    elif case.expect.tool_calls:
        wanted.pop("content", None)
        if case.tool_parser_input is not None and not subject.unsupported_reason(
            "boundary", case.request
        ):
            wanted["content"] = case.tool_parser_input.strip()
    return wanted


def compare_calls(case: TokenizedCase, seen: Observation) -> Violation | None:
    wanted = [(call.name, call.arguments) for call in case.expect.tool_calls or ()]
    got = [_decoded(call) for call in seen.tool_calls]
    if _as_json(got) == _as_json(wanted):
        return None
    fault = Fault.CALL_LOST if len(got) < len(wanted) else Fault.CALL_WRONG
    shown = _show_calls(got)
    if fault is Fault.CALL_LOST:
        shown += (
            f"; reasoning {quoted(seen.reasoning or None)}, content {quoted(seen.content or None)}"
        )
    found = evidence(case, _show_calls(wanted), shown, _call_advice(case, fault, seen))
    return Violation(fault, found, reply=seen, expectation=Expectation(calls=wanted))


def _call_advice(case: TokenizedCase, fault: Fault, seen: Observation) -> str:
    family = case.model.family
    if fault is Fault.CALL_LOST and family.tool_call and family.tool_call in seen.reasoning:
        return "The call stayed in the reasoning. Hand it to the tool parser, with its markers."
    wanted = _as_json([call.arguments for call in case.expect.tool_calls or ()])
    got = _as_json([_decoded(call)[1] for call in seen.tool_calls])
    if fault is Fault.CALL_WRONG and any(m in wanted and m not in got for m in family.markers):
        return "A marker inside a call's arguments is data, and must stay there."
    return ""


def find_lost_text(case: TokenizedCase, subject: Subject, seen: Observation) -> Violation | None:
    """Every expected word must arrive somewhere: in the reasoning, the content or a call."""
    if case.meets_a_stop_string:
        return None
    received = _all_text(seen)
    sides = expected_texts(case, subject)
    # If the `calls` check can fail on this case, that check reports a lost call.
    includes_calls = subject.unsupported_reason("tool_calls", case.request) or case.is_ambiguous
    arguments = [call.arguments for call in case.expect.tool_calls or () if includes_calls]
    named = (value for one in arguments if isinstance(one, dict) for value in one.values())
    values = [value for value in named if isinstance(value, str)]
    # A parser alone must also hand over the tool's name, which may stand in a header.
    if subject.exhaustive and subject.unsupported_reason("tool_calls", case.request):
        values += [call.name for call in case.expect.tool_calls or () if call.name in case.output]
    # A text in `kept` may be reasoning, which `include_reasoning=false` rightly leaves out.
    kept = () if case.request.hides_reasoning else case.expect.kept
    for text in (*sides.values(), " ".join(sides.values()), *kept, *values):
        words = Counter(_words(case, text))
        if lost := {word: count for word, count in words.items() if received.count(word) < count}:
            expected = f"{quoted(text)} in the reasoning or the content"
            found = evidence(case, expected, show(seen))
            due = Expectation(words=lost)
            violation = Violation(Fault.TEXT_LOST, found, reply=seen, expectation=due)
            return violation.given("wrong-either-way")
    return None


def meets(case: TokenizedCase, expected: Expectation, seen: Observation) -> bool:
    """Whether another reply is right in what a violation was about."""
    if expected.whole:
        return compare_with_unstreamed(case, expected.whole, seen) is None
    if expected.calls is not None:
        return compare_calls(case, seen) is None
    return (
        all(getattr(seen, side).strip() == text for side, text in expected.split.items())
        and all(_all_text(seen).count(word) >= count for word, count in expected.words.items())
        and expected.finish_reason in (None, seen.finish_reason)
    )


def _all_text(seen: Observation) -> str:
    calls = [f"{call.name} {_as_json(_decoded(call)[1])}" for call in seen.tool_calls]
    return " ".join([seen.reasoning, seen.content, *calls])


def compare_with_unstreamed(
    case: TokenizedCase, whole: Observation, streamed: Observation
) -> Violation | None:
    """A stream cannot take back the start of a call, so a call that is cut off may differ."""
    compared = (_without_a_closer_after_its_call(case, seen) for seen in (whole, streamed))
    if is_same_reply(*compared) or (case.calls_a_tool and case.is_cut_off):
        return None
    found = evidence(case, f"as unstreamed: {show(whole)}", show(streamed))
    due = Expectation(whole=whole)
    violation = Violation(Fault.STREAM_DIFFERS, found, reply=streamed, expectation=due)
    return violation.given("wrong-either-way")


def _without_a_closer_after_its_call(case: TokenizedCase, seen: Observation) -> Observation:
    """Content that holds a call goes to a tool parser, which ignores a closer after the call."""
    family = case.model.family
    if not (case.expect.tool_calls and family.tool_call and family.tool_call in seen.content):
        return seen
    return replace(seen, content=seen.content.rstrip().removesuffix(family.closer or ""))


def is_same_reply(first: Observation, second: Observation) -> bool:
    return _comparable(first) == _comparable(second)


def show(seen: Observation) -> str:
    sides = f"reasoning {quoted(seen.reasoning.strip() or None)}"
    sides += f", content {quoted(seen.content.strip() or None)}"
    calls = [_decoded(call) for call in seen.tool_calls]
    return f"{sides}, {_show_calls(calls)}" if calls else sides


def _check_finish_reason(case: TokenizedCase, seen: Observation) -> Violation | None:
    wanted, got = case.expect.finish_reason, seen.finish_reason
    # A missing or extra call also changes the finish reason. The `calls` check reports that.
    about_a_call = bool(case.expect.tool_calls) != bool(seen.tool_calls)
    if None in (wanted, got) or wanted == got or about_a_call:
        return None
    found = evidence(case, f"finish_reason {wanted}", str(got))
    due = Expectation(finish_reason=wanted)
    return Violation(Fault.FINISH_REASON, found, reply=seen, expectation=due)


def _check_budget(case: TokenizedCase, seen: Observation) -> Violation | None:
    """Engines count the markers and the whitespace differently, so twice the budget passes."""
    budget = case.request.fields.get("thinking_token_budget")
    if not isinstance(budget, int) or budget < 0:
        return None
    if (spent := len(case.model.encode(seen.reasoning.strip()))) <= 2 * budget:
        return None
    advice = "A client who sets a budget is not told that it has no effect on this model."
    found = evidence(case, f"about {budget} tokens of reasoning", f"{spent} tokens", advice)
    return Violation(Fault.BUDGET_IGNORED, found, reply=seen)


def _words(case: TokenizedCase, text: str) -> Iterator[str]:
    text = case.without_markers(text)
    return iter(re.findall(r"\w+", text) or text.split())


def _comparable(seen: Observation) -> object:
    """The reply without whitespace, and with its arguments in one canonical form."""
    texts = ("".join(text.split()) for text in (seen.reasoning, seen.content))
    return *texts, _as_json([_decoded(call) for call in seen.tool_calls])


def _decoded(call: ToolCall) -> tuple[str, Any]:
    """Arguments that are not JSON stay text. Clients read empty arguments as `{}`."""
    try:
        return call.name, json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        return call.name, call.arguments


def _as_json(value: Any) -> str:
    """Canonical JSON. Comparing in Python would give `True == 1`, and as raw text `1.0 != 1`."""
    whole = json.loads(json.dumps(value), parse_float=lambda text: _number(float(text)))
    return json.dumps(whole, sort_keys=True, ensure_ascii=False)


def _number(value: float) -> float:
    return int(value) if value.is_integer() else value


def _show_calls(calls: list[tuple[str, Any]]) -> str:
    shown = [quoted(f"{name}({_as_json(arguments)})") for name, arguments in calls]
    if not shown:
        return "no call"
    noun = "call" if len(shown) == 1 else "calls"
    return f"the {noun} {', '.join(shown)}"
