"""The traits of a case: properties of its request and output that may trigger a bug."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..core.exchange import NEUTRAL_FIELDS, Request
from ..core.results import CaseFacts, Result
from ..suite.case_file import After, CaseEntry, Plain, as_pieces
from ..suite.cases import Case
from ..suite.family import Family
from .catalogue.trait_names import PHRASES

_NAMED = {"field": "with `{}` set", "api": "through the {} API", "backend": "on the {} backend"}
_PLAIN = {"first-turn", "thinking-on", "thinking-off", "closer", "prompt-closed"}
_UNREMARKABLE = ("model", "stream", "temperature", *NEUTRAL_FIELDS)
_RANKS = {trait: place for place, trait in enumerate(PHRASES)}


def phrase(trait: str) -> str:
    kind, _, name = trait.partition(":")
    return PHRASES.get(trait) or _NAMED.get(kind, "with {}").format(plain(name or kind))


def plain(name: str) -> str:
    """A name that a user chose, made safe for a title, which reports show as Markdown."""
    return re.sub(r"[^\w.\[\]-]+", "-", name)


def rank(trait: str) -> tuple[int, str]:
    return _RANKS.get(trait, len(_RANKS)), trait


def traits_in(result: Result, cases: Mapping[str, CaseFacts]) -> frozenset[str]:
    """The traits of the result's case, plus its API and its grammar backend."""
    facts = cases.get(f"{result.family}/{result.case}")
    ways = {"api": result.api, "backend": result.backend}
    named = (f"{kind}:{name}" for kind, name in ways.items() if name)
    return frozenset((*(facts.traits if facts else ()), *named))


def count_unusual_traits(result: Result, cases: Mapping[str, CaseFacts]) -> int:
    """How many traits the result's case has beyond those of the simplest requests."""
    facts = cases.get(f"{result.family}/{result.case}")
    return len(set(facts.traits) - _PLAIN) if facts else 0


def traits_of(case: Case) -> tuple[str, ...]:
    entry, family = case.entry, case.family
    found = _of_request(case) | _of_conversation(entry, family) | _of_output(entry, family)
    found |= _of_tools(entry, family)
    fields = sorted(
        entry.request.keys() - {"tool_choice", "stop", "response_format", *_UNREMARKABLE}
    )
    return (
        *(trait for trait in PHRASES if found.get(trait)),
        *(f"field:{name}" for name in fields),
    )


def _of_request(case: Case) -> dict[str, object]:
    entry, closed = case.entry, case.family.states.of(case.effective_setting) == "closed"
    return {
        "thinking-off": closed,
        "thinking-on": not closed,
        "switch-absent": case.setting == "absent",
        "switch-null": case.setting == "null",
        "template-arguments": entry.chat_template_kwargs,
        "continued": entry.continue_final_message,
        "raw-prompt": entry.prompt is not None,
        "no-prompt": entry.prompt == "",
        "tools": entry.tools,
        "strict-tool": Request({"tools": entry.tools}).has_a_strict_tool,
        "forced-call": entry.forces_a_call,
        "own-schema": entry.own_schema is not None,
        "stop-string": Request(entry.request).stop_strings,
    }


def _of_conversation(entry: CaseEntry, family: Family) -> dict[str, object]:
    roles = [message.role for message in entry.messages]
    earlier = roles[: -1 if entry.continue_final_message else None]
    said = "\n".join(str(message.content) for message in entry.messages)
    return {
        "system-prompt": {"system", "developer"} & set(roles),
        "developer-role": "developer" in roles,
        "several-system-messages": roles.count("system") > 1,
        "content-parts": any(isinstance(message.content, list) for message in entry.messages),
        "first-turn": roles and "assistant" not in earlier,
        "later-turn": "assistant" in earlier,
        "tool-result": roles[-1:] == ["tool"],
        "prompt-has-opener": _holds(said, family.bare_opener),
        "prompt-has-closer": _holds(said, family.closer),
    }


def _of_tools(entry: CaseEntry, family: Family) -> dict[str, object]:
    calls = entry.expect.tool_calls
    arguments = [call.arguments for call in calls or () if isinstance(call.arguments, dict)]
    given = {name for one in arguments for name in one}
    schemas = [
        schema for name, schema in Request({"tools": entry.tools}).tool_parameters if name in given
    ]
    texts = [value for one in arguments for value in one.values() if isinstance(value, str)]
    is_answered = entry.expect.boundary != "never"
    return {
        "tool-choice-none": entry.request.get("tool_choice") == "none",
        "ref-parameter": any("$ref" in str(schema) for schema in schemas),
        "union-parameter": any(
            "anyOf" in schema or isinstance(schema.get("type"), list) for schema in schemas
        ),
        "argument-has-markup": any(re.search(r"<\w+>", text) for text in texts),
        "argument-has-spaces": any(text != text.strip() for text in texts),
        "quoted-call": calls == []
        and is_answered
        and _holds(_sides(entry, family)[1], family.tool_call),
    }


def _of_output(entry: CaseEntry, family: Family) -> dict[str, object]:
    expect, output = entry.expect, entry.output_text
    reasoning, answer = _sides(entry, family)
    closers = [family.closer, *family.other_closers]
    closes = not expect.is_reasoning_end and any(_holds(output, closer) for closer in closers)
    before, opened, _ = output.partition(family.bare_opener) if reasoning else ("", "", "")
    reasons = not expect.is_reasoning_end and bool(output)
    has_none = expect.split.get("reasoning") == "" and not entry.hides_reasoning
    return {
        "call": expect.tool_calls or _holds(answer, family.tool_call),
        "several-calls": len(expect.tool_calls or ()) > 1,
        "text-before-call": expect.tool_calls and expect.content,
        "cut-off": entry.finish == "length",
        "prompt-closed": expect.is_reasoning_end,
        "closer": closes,
        "no-closer": reasons and not closes,
        "skips-thinking": reasons and not closes and has_none,
        "empty-reasoning": closes and has_none,
        "answer-has-closer": _holds(answer, family.closer),
        "answer-has-opener": _holds(answer, family.bare_opener),
        "reasoning-has-opener": _holds(reasoning, family.bare_opener),
        "reasoning-has-tool-marker": (closes or expect.boundary == "never")
        and _holds(reasoning, family.tool_call),
        "spelled-marker": any(isinstance(piece, Plain) for piece in as_pieces(entry.output)),
        "ends-like-marker": output.endswith(tuple(_starts_of_markers(family))),
        "non-ascii": not "".join(expect.split.values()).isascii(),
        "meets-stop-string": any(stop in output for stop in Request(entry.request).stop_strings),
        "text-before-opener": opened and before and not any(_holds(before, c) for c in closers),
        "reasoning-like-marker": _holds(
            expect.split.get("reasoning", ""), (family.closer or "")[:1]
        ),
    }


def _sides(entry: CaseEntry, family: Family) -> tuple[str, str]:
    """The output before and after the end of reasoning, roughly, and without those markers."""
    output, boundary = entry.output_text, entry.expect.boundary
    if entry.expect.is_reasoning_end:
        return "", output
    end = family.closer if _holds(output, family.closer) else None
    end = end or (boundary.after if isinstance(boundary, After) else None)
    reasoning, _, answer = output.partition(end) if end else (output, "", "")
    return reasoning.lstrip().removeprefix(family.bare_opener), answer


def _holds(text: str, marker: str | None) -> bool:
    return bool(marker and marker in text)


def _starts_of_markers(family: Family) -> Iterator[str]:
    call = family.standalone_call_marker
    for marker in (text.strip() for text in (family.bare_opener, family.closer, call) if text):
        yield from (marker[:length] for length in range(1, len(marker)))
