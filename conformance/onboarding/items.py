"""The items of the checklist, one function for each question. Their text is Markdown."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ..formats.inference.facts import Facts
from ..formats.inference.markers import InferredMarkers
from ..formats.inference.template_probe import ABOUT_THINKING, after
from ..formats.probe_messages import TOOLS, chat, user
from ..formats.states import ParsedPrompt
from ..reports.markdown_text import code
from .item import Item
from .parser_items import parser_items
from .parser_results import ParserResults

_GAP_ACTIONS = {
    "reasons": "Give `--sample FILE`. Or state it, with `--no-reasoning` or with `--start-marker` "
    "and `--end-marker`. A sample with no reasoning counts only if it ends in its stop token.",
    "switch": "See what the model does there. Give `--switch` to confirm the one that clients use, "
    "or `--switch none` if they use none that it can express.",
    "spelling": "Give `--sample FILE`, or correct the markers in the family file.",
    "tool_call": "No case has a call. If the model makes them, give a sample with one, or add "
    "`tool_call` and `call_syntax`.",
    "wrapper": "The parser and the cases leave it out. Give `--sample FILE`, or add `wrapper`.",
    "tokens": "Onboard the model's folder, to learn which are one token and which are special.",
    "stop": "Correct `stop` from the model's generation_config.json.",
}


def items(facts: Facts, parser_results: ParserResults) -> list[Item]:
    """Within each status, the most serious item comes first."""
    found = [*_gaps(facts), *_contradictions(facts), *_template_faults(facts)]
    found += _reasoning(facts, facts.markers) if facts.markers else [_no_reasoning()]
    found += [*_calls(facts, parser_results), *parser_items(facts.family, parser_results)]
    return [*found, *_for_a_person(facts)]


def _no_reasoning() -> Item:
    evidence = "The family file has no markers."
    return Item(
        "person", "Serve it with no reasoning parser", evidence, "Use the parser `default`."
    )


def _contradictions(facts: Facts) -> Iterator[Item]:
    if facts.contradictions:
        yield Item(
            "hazard",
            "A sample contradicts the model's files",
            "The family file follows the sample where it can.",
            "Check that the sample is of this model and template, with the default settings. "
            "If it is, the template may be wrong for the model.",
            tuple(map(code, facts.contradictions)),
        )


def _template_faults(facts: Facts) -> Iterator[Item]:
    probe = facts.probe
    if names := facts.verifier and facts.verifier.dead_switches():
        yield Item(
            "hazard",
            "The template has a dead thinking switch",
            f"It names {', '.join(map(code, names))}, but no value turns thinking on or off.",
            "Compare it with the publisher's template. Clients that set the switch get no effect.",
        )
    if facts.state_changes:
        title = "There is a second switch" if facts.switch else "The state depends on the request"
        if words := [code(change.trial.name) for change in facts.users_words]:
            title = f"The switch is a word in a user message: {', '.join(words)}"
        yield Item(
            "hazard",
            title,
            "The family file does not describe these, and no case has them.",
            "Have the parser read the state from the prompt, and not from the request.",
            tuple(code(str(change)) for change in facts.state_changes),
        )
    if probe.needs_tools:
        yield Item(
            "hazard",
            "The template raises on a request that has no tools",
            "The copy in families/ has one more line, which gives it an empty list of tools.",
            "Serve the model with that copy, or send tools with every request.",
        )
    elif refusal := probe.refusal(chat([user()], TOOLS)):
        title, action = "The template raises on a request that has tools", "Fix it, or send none."
        yield Item("hazard", title, f"{code(refusal)}.", action)


def _reasoning(facts: Facts, markers: InferredMarkers) -> Iterator[Item]:
    yield Item("passed", "The markers are known", f"{_both(markers)}: {markers.evidence}.")
    if not facts.probe.template_only:
        yield from _tokens(facts, markers)
    yield from _switch(facts)
    yield from _first_turn(facts)
    yield from _earlier_markers(facts, markers)
    yield from _other_text(facts, markers)


def _tokens(facts: Facts, markers: InferredMarkers) -> Iterator[Item]:
    ids = {text: facts.model.encode(text) for text in (markers.start, markers.end)}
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
            "Search the decoded text. No fixed sequence of ids finds the marker.",
        )


def _switch(facts: Facts) -> Iterator[Item]:
    switch, states = facts.switch, facts.states
    names = (name for name in facts.probe.attempts if name and name != (switch and switch.argument))
    others = ", ".join(map(code, filter(ABOUT_THINKING.search, names)))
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
    default = "off" if facts.is_off_by_default else "on"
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
    if facts.switch and off.state == "undecided":
        yield Item(
            "hazard",
            "With thinking off, the answer still needs its header",
            f"The prompt ends {_tail(off)}, and the model writes the closer itself.",
            "Answer `is_reasoning_end` false here, or the schema is forced onto the header.",
        )
    elif facts.switch and off.marked:
        yield Item("passed", "Thinking off renders a marker", f"The prompt ends {_tail(off)}.")
    elif facts.switch:
        yield Item(
            "hazard",
            "Thinking off renders no marker",
            f"The prompt ends {_tail(off)}, and the model will never write a closer.",
            "Answer `is_reasoning_end` true here, or the schema is never enforced "
            "(vllm-project/vllm#39130).",
        )
    if facts.switch and not on.marked and not off.marked and on.state != off.state:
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


def _earlier_markers(facts: Facts, markers: InferredMarkers) -> Iterator[Item]:
    action = f"Read only what follows the last {' or '.join(map(code, facts.turn_starts))}."
    if facts.system_prompt_holds_markers:
        evidence = "A first turn has a marker before the user's message."
        yield Item("hazard", "The template's own system prompt holds markers", evidence, action)
    places = {"later_turn": "on a later turn", "after_tool_result": "after a tool result"}
    for situation, place in places.items():
        if (parsed_prompt := facts.situations[situation]["on"]) is None:
            evidence = "The template refuses this conversation, or gives the model no turn in it."
            yield Item("person", f"The state {place} is unknown", evidence, "Write the cases.")
            continue
        kept = "stays in" if facts.keeps_reasoning(situation) else "is dropped from"
        evidence = f"With thinking on the prompt is {parsed_prompt.state}. Old reasoning {kept} it."
        last_is_closer = parsed_prompt.prompt.rfind(markers.end) > parsed_prompt.prompt.rfind(
            markers.start
        )
        if last_is_closer and parsed_prompt.state != "closed":
            yield Item("hazard", f"An old closer is the last marker {place}", evidence, action)
        else:
            yield Item("passed", f"No old closer misleads {place}", evidence)
        if not parsed_prompt.certain:
            yield Item(
                "person",
                f"The template drops its opener {place}",
                f"The prompt ends {code(parsed_prompt.prompt[-40:])}, unlike a first turn.",
                "See whether the model reasons here. Until then those cases are advisory.",
            )


def _other_text(facts: Facts, markers: InferredMarkers) -> Iterator[Item]:
    if markers.label:
        evidence = f"The template writes {code(markers.label)} before the reasoning."
        yield Item(
            "hazard",
            "The opener has a label",
            evidence,
            "Keep it out of the reasoning and the content.",
        )
    if markers.variants:
        pairs = "; ".join(f"{code(start)} and {code(end)}" for start, end in markers.variants)
        evidence, action = f"The template also has {pairs}.", "Accept each pair."
        yield Item("hazard", "The markers vary", evidence, action)
    if markers.uses_channels:
        evidence = f"The template writes {code(markers.bridge)} between them."
        action = "Read each message's header, and keep it out of the reasoning and the content."
        yield Item("hazard", "Reasoning and the answer are messages", evidence, action)
    if wrapper := facts.ending.wrapper:
        evidence = f"The answer is between {code(wrapper.begin)} and {code(wrapper.end)}."
        yield Item(
            "hazard", "The answer has a wrapper of its own", evidence, "Strip it from the content."
        )
    if trailer := facts.ending.trailer:
        evidence = f"The template writes {code(trailer)} before the stop token."
        yield Item("hazard", "A marker follows the answer", evidence, "Strip it from the content.")


def _calls(facts: Facts, parser_results: ParserResults) -> Iterator[Item]:
    calls = facts.calls
    if calls.marker and calls.example:
        source = "The system prompt asks for" if calls.syntax else "The template writes"
        source = "A sample has the syntax" if "tool_call" in facts.settled else source
        evidence = f"{source} {code(calls.example)}. Its marker is {code(calls.marker)}."
        yield Item("passed", "The tool call syntax is known", evidence)
        if not parser_results.has_calls:
            evidence = "The template writes a call only from a message that no shared case has."
            yield Item("person", "No generated case has a call", evidence, "Write one.")


def _gaps(facts: Facts) -> Iterator[Item]:
    for gap in facts.gaps:
        evidence = gap.why[0].upper() + gap.why[1:] + (f": {code(gap.seen)}." if gap.seen else ".")
        title = f"`{gap.fact}` is {'assumed' if gap.fact == 'reasons' else 'unknown'}"
        action = _GAP_ACTIONS[gap.fact]
        if gap.fact in facts.assumed:
            action += " If you settle it yourself, remove it from `assumed` in the family file."
        yield Item("unknown", title, evidence, action)


def _for_a_person(facts: Facts) -> Iterator[Item]:
    if facts.markers and facts.evidence["markers"] != "sample":
        yield Item(
            "person",
            "Compare real output with the cases",
            "The template shows the model's input, and is only indirect evidence of its output.",
            "Give `--sample FILE`. Also read an output with thinking off, and after a tool result.",
        )
    if facts.evidence["stop"] != "sample":
        yield Item(
            "person",
            "Confirm the stop tokens",
            f"The model's files give {', '.join(map(code, facts.ending.stops))}.",
            "Compare them with the ones that your engine stops at.",
        )
    yield Item(
        "person",
        "Review the generated files",
        "The cases are marked `generated`. The .jinja file is a copy of the publisher's template.",
        "Read each case, then remove the mark. Check the licence before you commit the copy.",
    )


def _both(markers: InferredMarkers) -> str:
    return f"{code(markers.start)} and {code(markers.end)}"


def _tail(parsed_prompt: ParsedPrompt) -> str:
    return code(after(parsed_prompt.prompt))
