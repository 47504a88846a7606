"""Finding the thinking switch, and the state in which each setting leaves a first turn."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

from ...core.errors import InputError
from ...suite.family import Setting, State, Switch
from ..probe_messages import OLD_ANSWER, OLD_REASONING, chat, user
from ..tokenize_case import with_setting
from .markers import InferredMarkers
from .reasoning_turns import ReasoningTurn
from .template_probe import NEUTRAL, Attempt, TemplateProbe, after

SETTINGS: dict[str, Setting] = {"on": "true", "off": "false", "absent": "absent", "null": "null"}

# Clients send these to any model, so their meaning is known even where no marker shows it.
_PLAIN_NAME = re.compile(r"((enable|use)_)?(think|thinking|reasoning)(_enabled)?")


def parse_switch(text: str) -> Switch | None:
    """The value of --switch."""
    name, given, values = text.partition("=")
    on, comma, off = values.partition(",")
    if not name.isidentifier() or (given and not comma) or text == "system":
        forms = "NAME, NAME=ON,OFF, system=ON,OFF (words for the system prompt) or none"
        raise InputError(f"--switch {text}: write {forms}")
    if name == "system":
        return Switch(argument=None, on=on, off=off)
    if given:
        return Switch(argument=name, on=_value(on), off=_value(off))
    return None if name == "none" else Switch(argument=name)


def _value(text: str) -> Any:
    return json.loads(text) if re.fullmatch(r"true|false|0|-?[1-9]\d*", text) else text


def find_switch(
    probe: TemplateProbe, markers: InferredMarkers, turn: ReasoningTurn | None
) -> Switch | None:
    def closes(attempt: Attempt) -> bool:
        return markers.shown(attempt.turn) == "closed"

    def is_what_clients_send(attempt: Attempt) -> bool:
        name, value = attempt.argument or "", attempt.value
        plain = value is False and bool(_PLAIN_NAME.fullmatch(name))
        says_off = plain or (name, value) == ("reasoning_effort", "none")
        return says_off and markers.shown(attempt.turn) is None

    def drops_reasoning(attempt: Attempt) -> bool:
        if turn is None or markers.shown(attempt.turn):
            return False
        arguments = turn.arguments | {attempt.argument or "": attempt.value}
        text = probe.transcript(turn.messages, None, arguments)
        return OLD_ANSWER in text and OLD_REASONING not in text

    def ends_reasoning(attempt: Attempt) -> bool:
        return markers.bridge.strip() in after(attempt.turn, markers.start)

    # In a channel format, thinking is off only if the prompt skips the reasoning message.
    weaker = [ends_reasoning] if markers.uses_channels else [is_what_clients_send, drops_reasoning]
    off_tests = [closes, *weaker]
    # If a template has several switches, prefer the one that clients usually send.
    names = sorted(filter(None, probe.attempts), key=_rank)
    found = (
        _by_argument(probe, probe.attempts[name], markers, is_off)
        for is_off in off_tests
        for name in names
    )
    return next(filter(None, found), None) or _by_word(probe, markers, closes)


def first_turn_prompts(probe: TemplateProbe, switch: Switch | None) -> dict[str, str]:
    requests = {key: with_setting(chat([user()]), switch, s) for key, s in SETTINGS.items()}
    prompts = {key: probe.render(request) for key, request in requests.items()}
    if switch and len({prompts["on"], prompts["off"], ""}) < 3:
        raise InputError("--switch: the template ignores this switch, or refuses one of its values")
    return prompts


def first_turn_states(
    prompts: dict[str, str], switch: Switch | None, markers: InferredMarkers | None
) -> dict[str, State | None]:
    """None for a setting that the template refuses."""

    def state(prompt: str) -> State:
        if markers is None:
            return "closed"
        # In a channel format the answer needs its header, even with thinking off.
        turned_off = switch and prompt == prompts["off"] and not markers.uses_channels
        return markers.shown(after(prompt)) or ("closed" if turned_off else "undecided")

    return {key: state(prompt) if prompt else None for key, prompt in prompts.items()}


def _rank(name: str) -> tuple[bool, ...]:
    return name != "enable_thinking", not _PLAIN_NAME.fullmatch(name), name != "reasoning_effort"


def _by_argument(
    probe: TemplateProbe,
    attempts: list[Attempt],
    markers: InferredMarkers,
    is_off: Callable[[Attempt], bool],
) -> Switch | None:
    if (off := next(filter(is_off, attempts), None)) is None:
        return None

    def rank(attempt: Attempt) -> tuple[bool, ...]:
        opens = markers.shown(attempt.turn) == "open"
        same_kind = type(attempt.value) is type(off.value)
        return same_kind, opens, attempt.prompt == probe.first_prompt, attempt.value == "high"

    others = [one for one in attempts if one.prompt != off.prompt and not is_off(one)]
    on = max(others, key=rank, default=None)
    return Switch(argument=off.argument, on=on.value, off=off.value) if on else None


def _by_word(
    probe: TemplateProbe, markers: InferredMarkers, closes: Callable[[Attempt], bool]
) -> Switch | None:
    # Any system prompt might change the state, so compare each word with a neutral prompt.
    usual = closes(probe.attempt(None, NEUTRAL))
    words = (one for one in probe.attempts.get(None, ()) if not markers.shown(one.value))
    if (word := next((one.value for one in words if closes(one) != usual), None)) is None:
        return None
    # The opposite setting is the most similar word, if there is one.
    alike = (one for one in probe.words if one.isidentifier() == word.isidentifier())
    others = [one for one in alike if closes(probe.attempt(None, one)) == usual]
    close = get_close_matches(word, [one for one in others if not markers.shown(one)])
    opposite = next(iter(close), "")
    on, off = (word, opposite) if usual else (opposite, word)
    return Switch(argument=None, on=on, off=off)
