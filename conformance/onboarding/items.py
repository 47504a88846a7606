"""The items of the checklist, one function for each question. Their text is Markdown."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..formats.states import Reading
from ..reports.markdown import code
from ..results.run import Result
from .facts import Facts
from .lab import after
from .markers import Markers
from .parser_file import base_class
from .tryout import CHECKS, Tryout

Status = Literal["hazard", "person", "passed"]


@dataclass(frozen=True)
class Item:
    status: Status
    title: str
    evidence: str
    action: str = "Nothing."
    details: tuple[str, ...] = ()


def items(facts: Facts, tryout: Tryout) -> list[Item]:
    found = [*_reasoning(facts, facts.markers)] if facts.markers else [_no_reasoning()]
    return [*found, *_parsers(facts, tryout), *_for_a_person(facts)]


def _no_reasoning() -> Item:
    return Item(
        "person",
        "The model does not reason, as far as its files show",
        "Neither the template nor the added tokens hold a marker, a switch or a word on thinking.",
        "Use the parser `default`. If the model's card says that it does reason, give "
        "`--start-marker` and `--end-marker`.",
    )


def _reasoning(facts: Facts, markers: Markers) -> Iterator[Item]:
    yield Item("passed", "The markers are known", f"{_both(markers)}: {markers.evidence}.")
    yield from _tokens(facts, markers)
    yield from _switch(facts)
    yield from _first_turn(facts)
    yield from _earlier_markers(facts, markers)
    yield from _other_text(markers)


def _tokens(facts: Facts, markers: Markers) -> Iterator[Item]:
    ids = {text: facts.lab.encode(text) for text in (markers.start, markers.end)}
    listed = "; ".join(f"{code(text)} is {tokens}" for text, tokens in ids.items()) + "."
    if all(len(tokens) == 1 for tokens in ids.values()):
        yield Item("passed", "Each marker is one token", listed)
    else:
        action = "Match across steps, and hold back text that may start a marker."
        yield Item("hazard", "A marker is several tokens", listed, action)
    if special := [code(text) for text in ids if facts.is_special(text)]:
        yield Item(
            "hazard",
            "The markers are special tokens, and vanish when decoded",
            f"`skip_special_tokens=True` drops the special tokens of {' and '.join(special)}.",
            "Have the engine keep special tokens for this model, or split on token ids.",
        )
    else:
        yield Item("passed", "The markers survive decoding", "Neither holds a special token.")
    if merged := [code(token) for text in ids for token in facts.merged_tokens(text)]:
        yield Item(
            "hazard",
            "A marker tokenizes differently next to other text",
            f"These tokens span a marker's edge: {', '.join(dict.fromkeys(merged))}.",
            "Search the decoded text. No fixed run of ids finds the marker.",
        )


def _switch(facts: Facts) -> Iterator[Item]:
    switch, states = facts.switch, facts.states
    others = ", ".join(map(code, facts.other_arguments))
    others = f" The prompt also changes with {others}." if others else ""
    if switch is None:
        yield Item(
            "hazard",
            "The switch is ignored: this template has none",
            f"With `enable_thinking` false the prompt is still {states['off']}.{others}",
            "Do not read `enable_thinking` in the parser. If there is a switch, give `--switch`.",
        )
        return
    on, off = (code(json.dumps(value, ensure_ascii=False)) for value in (switch.on, switch.off))
    where = f"The argument {code(switch.argument)}" if switch.argument else "The system prompt"
    default = "off" if states["absent"] == "closed" else "on"
    evidence = f"{where} turns thinking on with {on} and off with {off}; the default is {default}."
    if switch.argument == "enable_thinking":
        yield Item("passed", "The switch is known", evidence + others)
    else:
        action = "Tell clients, or have the engine translate `enable_thinking`."
        yield Item("hazard", "The switch is not `enable_thinking`", evidence + others, action)
    if states["null"] is None:
        evidence = "It raises when the switch is null."
        yield Item("hazard", "The template refuses null", evidence, "Leave a null switch out.")
    elif states["null"] != states["absent"]:
        evidence = f"Null leaves the prompt {states['null']}, and absent {states['absent']}."
        action = "Do not read null as the default (vllm-project/vllm#52430)."
        yield Item("hazard", "Null differs from leaving the switch out", evidence, action)


def _first_turn(facts: Facts) -> Iterator[Item]:
    on, off = (facts.situations["first_turn"][setting] for setting in ("on", "off"))
    if on is None or off is None:
        return
    if facts.switch and off.marked:
        yield Item("passed", "Thinking off renders a marker", f"The prompt ends {_tail(off)}.")
    elif facts.switch:
        yield Item(
            "hazard",
            "Thinking off renders no marker",
            f"The prompt ends {_tail(off)}, and the model will never write a closer.",
            "Answer `is_reasoning_end` true here, or the schema is never enforced "
            "(vllm-project/vllm#39130).",
        )
    if facts.switch and not on.marked and not off.marked:
        yield Item(
            "hazard",
            "On and off end alike, so the parser needs the switch",
            f"On ends {_tail(on)}, and off ends {_tail(off)}.",
            "Check that the engine hands the request's `chat_template_kwargs` to the parser.",
        )
    if on.state == "undecided":
        yield Item(
            "hazard",
            "Thinking on renders no marker",
            f"The prompt ends {_tail(on)}, and the model writes the opener itself.",
            "Answer `is_reasoning_end` false here, or the schema is forced onto the reasoning.",
        )
    elif on.state == "open":
        action = "Start in reasoning: the output has no opener."
        yield Item("hazard", "The prompt holds the opener", f"It ends {_tail(on)}.", action)


def _earlier_markers(facts: Facts, markers: Markers) -> Iterator[Item]:
    action = f"Read only what follows the last {' or '.join(map(code, facts.turn_starts))}."
    if facts.system_prompt_holds_markers:
        evidence = "A first turn has a marker before the user's message."
        yield Item("hazard", "The template's own system prompt holds markers", evidence, action)
    places = {"later_turn": "on a later turn", "after_tool_result": "after a tool result"}
    for situation, place in places.items():
        if (reading := facts.situations[situation]["on"]) is None:
            evidence = "The template refuses this conversation, or gives the model no turn in it."
            yield Item("person", f"The state {place} is unknown", evidence, "Write the cases.")
            continue
        kept = "stays in" if facts.keeps_reasoning(situation) else "is dropped from"
        evidence = f"With thinking on the prompt is {reading.state}. Old reasoning {kept} it."
        last_is_closer = reading.prompt.rfind(markers.end) > reading.prompt.rfind(markers.start)
        if last_is_closer and reading.state != "closed":
            yield Item("hazard", f"An old closer is the last marker {place}", evidence, action)
        else:
            yield Item("passed", f"No old closer misleads {place}", evidence)
        if not reading.certain:
            yield Item(
                "person",
                f"The template drops its opener {place}",
                f"The prompt ends {code(reading.prompt[-40:])}, unlike a first turn.",
                "See whether the model reasons here. Until then those cases are advisory.",
            )


def _other_text(markers: Markers) -> Iterator[Item]:
    if markers.label:
        evidence = f"The template writes {code(markers.label)} before the reasoning."
        yield Item("hazard", "The opener has a label", evidence, "Keep it out of both sides.")
    if markers.gap.strip():
        yield Item(
            "hazard",
            "The answer has a wrapper of its own",
            f"The template writes {code(markers.gap)} between the closer and the answer.",
            "The generated parser and cases leave the wrapper out of account. Add it to both.",
        )


def _parsers(facts: Facts, tryout: Tryout) -> Iterator[Item]:
    base, scope = base_class(facts.family), f"{tryout.cases} cases, checks {', '.join(CHECKS)}"
    if tryout.own:
        action = f"`{base}` does not cover this format. Extend parser.py, or correct the case."
        yield Item("hazard", "The generated parser fails", _failure(tryout.own), action)
    else:
        yield Item("passed", "The generated parser passes", f"It is a `{base}`; {scope}.")
    by_failure: dict[str, list[str]] = {}
    for name, result in tryout.registered.items():
        by_failure.setdefault(_failure(result) if result else "", []).append(code(name))
    fitting = by_failure.pop("", [])
    details = [f"Not {', '.join(names)}: {failure}" for failure, names in by_failure.items()]
    details += [f"Not {code(name)}: {code(why)}" for name, why in tryout.broken.items()]
    if fitting:
        evidence = f"These pass every generated case: {', '.join(fitting)}."
        action = "You may use one of them in place of parser.py."
        yield Item("passed", "A registered parser fits", evidence, action, tuple(details))
    else:
        evidence, action = "Each fails a generated case.", "Start from parser.py."
        yield Item("hazard", "No registered parser fits", evidence, action, tuple(details))


def _for_a_person(facts: Facts) -> Iterator[Item]:
    if facts.markers:
        yield Item(
            "person",
            "Compare real output with the cases",
            "The template shows what the model is given, and only suggests what it writes.",
            "Sample the model with thinking on and off, and after a tool result.",
        )
    yield Item(
        "person",
        "Confirm the stop tokens",
        f"The template and the tokenizer's files give {', '.join(map(code, facts.stops))}.",
        "Compare them with the ones that your engine stops at.",
    )
    yield Item(
        "person",
        "Review the generated files",
        "The cases are marked `generated`. The .jinja file is a copy of the publisher's template.",
        "Read each case, then remove the mark. Check the licence before you commit the copy.",
    )


def _both(markers: Markers) -> str:
    return f"{code(markers.start)} and {code(markers.end)}"


def _tail(reading: Reading) -> str:
    return code(after(reading.prompt))


def _failure(result: Result) -> str:
    effect = result.fault.effect if result.fault and result.status != "error" else None
    return f"{effect or code(result.message)}, first in {code(result.case)} (`{result.check}`)."
