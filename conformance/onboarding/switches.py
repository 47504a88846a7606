"""Violation the thinking switch, and the state in which each setting leaves a first turn."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..guards.text import quoted
from ..suite.family import Setting, State, Switch
from ..tokenizing.render import with_setting
from .arguments import OFF_WORDS, ON_WORDS, Attempt
from .chats import chat, system, user
from .lab import ABOUT_THINKING, Lab, after
from .markers import Arguments, Markers
from .unknown import UnknownError

SETTINGS: dict[str, Setting] = {"on": "true", "off": "false", "absent": "absent", "null": "null"}

# Where no marker shows what an argument does, only such a name can say that true means "think".
_PLAIN_NAME = re.compile(r"((enable|use)_)?(think|thinking|reasoning)(_enabled)?")
_SWITCH_PHRASE = re.compile(r"/no_?think|(thinking|reasoning)\W{1,2}(on|off)\b", re.IGNORECASE)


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


def find_switch(lab: Lab, arguments: Arguments, markers: Markers) -> Switch | None:
    # Clients send the plain names, so those win where a template has several switches.
    names = sorted(
        arguments,
        key=lambda n: (n != "enable_thinking", not _PLAIN_NAME.fullmatch(n), not _is_about(n)),
    )
    found = [_by_argument(arguments[name], markers) for name in names]
    if switch := next(filter(None, found), None) or _by_word(lab, markers):
        return switch
    prompts = [lab.first_prompt, *(a.prompt for n in names if _is_about(n) for a in arguments[n])]
    unmarked = any(markers.shown(after(prompt)) is None for prompt in prompts)
    if unmarked and (doubt := next(_doubts(lab, arguments), None)):
        raise UnknownError("switch", f"{doubt}, but no marker shows whether that stops reasoning.")
    return None


def first_turn_prompts(lab: Lab, switch: Switch | None) -> dict[str, str | None]:
    requests = {key: with_setting(chat([user()]), switch, s) for key, s in SETTINGS.items()}
    prompts = {key: lab.render(request) for key, request in requests.items()}
    if switch and (None in (prompts["on"], prompts["off"]) or prompts["on"] == prompts["off"]):
        raise InputError("--switch: the template ignores this switch, or refuses one of its values")
    return prompts


def first_turn_states(
    prompts: dict[str, str | None], switch: Switch | None, markers: Markers | None
) -> dict[str, State | None]:
    """None for a setting that the template refuses."""

    def state(prompt: str) -> State:
        if markers is None:
            return "closed"
        turned_off = switch and prompt == prompts["off"]
        return markers.shown(after(prompt)) or ("closed" if turned_off else "undecided")

    return {key: state(prompt) if prompt else None for key, prompt in prompts.items()}


def _is_about(name: str) -> bool:
    return bool(ABOUT_THINKING.search(name))


def _by_argument(attempts: list[Attempt], markers: Markers) -> Switch | None:
    name = attempts[0].name

    def values(state: State | None, unlikely: tuple[str, ...]) -> list[Any]:
        fitting = [a.value for a in attempts if markers.shown(after(a.prompt)) == state]
        return sorted(fitting, key=lambda value: value in unlikely)

    on = values("open", OFF_WORDS) or values(None, OFF_WORDS)
    if on and (off := values("closed", ON_WORDS)):
        return Switch(argument=name, on=on[0], off=off[0])
    by_truth = {a.value: a.prompt for a in attempts if isinstance(a.value, bool)}
    if _PLAIN_NAME.fullmatch(name) and len(set(by_truth.values())) == 2:
        return Switch(argument=name) if markers.shown(after(by_truth[False])) is None else None
    return None


def _by_word(lab: Lab, markers: Markers) -> Switch | None:
    words: dict[bool, list[str]] = {True: [], False: []}
    for word in sorted((text.strip() for text in lab.literals if _is_about(text)), key=len):
        could_be = len(word) < 40 and not word.isidentifier() and not markers.shown(word)
        if could_be and (prompt := lab.render(chat([system(word), user()]))):
            words[markers.shown(after(prompt)) == "closed"].append(word)
    # Any system prompt might change the state. A word must do what other text does not.
    usual = markers.shown(after(lab.render(chat([system("Be brief."), user()])) or ""))
    if not words[usual != "closed"]:
        return None
    on, off = (next(iter(words[closes]), "") for closes in (False, True))
    return Switch(argument=None, on=on, off=off)


def _doubts(lab: Lab, arguments: Arguments) -> Iterator[str]:
    for name in filter(_is_about, arguments):
        offers_off = any(a.value in OFF_WORDS and a.value in lab.literals for a in arguments[name])
        if "effort" not in name or offers_off:  # effort alone sets how much, and never whether
            yield f"the argument {quoted(name)} changes the prompt"
    for text in lab.literals:
        if phrase := _SWITCH_PHRASE.search(text):
            yield f"the template holds {quoted(phrase[0])}"
