"""Trying every argument that the template reads, with the values that it may take."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from .chats import chat, user
from .lab import ABOUT_THINKING, Lab

ON_WORDS = ("high", "enabled", "enable", "on", "thinking", "think", "medium")
OFF_WORDS = ("none", "off", "disabled", "disable", "no_think", "nothink", "no_thinking", "chat")

_MOST_WORDS = 60


@dataclass(frozen=True)
class Attempt:
    """A first turn with one argument set."""

    name: str
    value: Any
    prompt: str


def try_arguments(lab: Lab) -> dict[str, list[Attempt]]:
    """For each argument that changes the prompt, the values that the template takes."""
    found = {}
    for name in lab.variables:
        attempts = [
            Attempt(name, value, prompt)
            for value in _values(name, lab)
            if (prompt := lab.render(chat([user()], chat_template_kwargs={name: value})))
        ]
        if any(attempt.prompt != lab.first_prompt for attempt in attempts):
            found[name] = attempts
    return found


def _values(name: str, lab: Lab) -> list[Any]:
    """The likeliest first: a template seldom checks the type of what it is given."""
    if not ABOUT_THINKING.search(name):
        return [True, False]
    if re.search("budget|tokens", name):
        return [-1, 1024, 0]
    own = [text for text in lab.literals if re.fullmatch(r"[A-Za-z][\w-]{1,15}", text)]
    usual = [word for word in (*ON_WORDS, *OFF_WORDS) if word in own]
    words = list(dict.fromkeys([*usual, ON_WORDS[0], OFF_WORDS[0], *own]))[:_MOST_WORDS]
    takes_words = re.search("effort|mode|level|type", name)
    return [*words, True, False] if takes_words else [True, False, *words]
