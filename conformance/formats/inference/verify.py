"""Checking the inferred facts against many more prompts and replies than they were read from."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from ...core.exchange import Request
from ...core.text import quoted
from ...suite.family import Setting, State, Switch
from ..probe_messages import (
    FOLLOW_UP,
    OLD_ANSWER,
    OLD_REASONING,
    QUESTION,
    TOOL_RESULT,
    TOOLS,
    HistoryBuilder,
    chat,
    system,
    user,
)
from ..tokenize_case import with_setting
from .markers import InferredMarkers
from .reasoning_turns import ReasoningTurn
from .switches import SETTINGS
from .template_probe import ABOUT_THINKING, NEUTRAL, TemplateProbe, after, is_same_but_for, squashed
from .turns import TurnEnding
from .unknown import UnknownFact

Kind = Literal["argument", "system", "user", "request"]

_FIRST_TURN = "a first turn"
_AFTER_A_TOOL = "a turn after a tool result"
_SETTINGS: tuple[Setting, ...] = ("false", "true", "absent")
_FEW_VALUES = 10  # of an argument, for the conversations other than a first turn
_LEVELS = {"minimal", "low", "medium", "high", "xhigh", "max"}
_SWITCH_NAME = re.compile(
    r"(enable|use)_(think|thinking|reasoning)|\w*(thinking|reasoning)_enabled"
)
_SWITCH_PHRASE = re.compile(r"/no_?think|(thinking|reasoning)\W{1,2}(on|off)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Trial:
    """Two requests that differ in one thing, which the facts say has no effect on the state."""

    kind: Kind
    name: str  # the argument, the word, or what the request has
    usual: Request
    changed: Request
    value: object = None  # of an argument
    conversation: str = _FIRST_TURN

    @property
    def word(self) -> str:
        return self.name if self.kind in ("system", "user") else NEUTRAL

    def __str__(self) -> str:
        if self.kind == "argument":
            value = json.dumps(self.value, ensure_ascii=False)
            return f"the argument {quoted(f'{self.name}={value}')} on {self.conversation}"
        if self.kind == "request":
            return self.name
        return f"{quoted(self.name)} in a {self.kind} message"


@dataclass(frozen=True)
class StateChange:
    """A trial whose prompt is not in the state that the switch alone would give."""

    trial: Trial
    state: State | None  # None if nothing shows it

    @property
    def is_a_users_word(self) -> bool:
        """Whether a word in a user message leads to a state that the markers show."""
        return self.trial.kind == "user" and self.state is not None

    def __str__(self) -> str:
        if self.state:
            return f"{self.trial} makes the prompt {self.state}"
        return f"{self.trial} changes the prompt, and no marker shows the state"


@dataclass(frozen=True)
class Verifier:
    probe: TemplateProbe
    markers: InferredMarkers
    switch: Switch | None
    states: dict[str, State | None]
    history_builder: HistoryBuilder
    turn_starts: list[str]

    def state_changes(self) -> list[StateChange]:
        """Everything but the switch that changes a prompt's state, once for each cause."""
        found: dict[tuple[Kind, str], StateChange] = {}
        # The default, and each setting that gives another prompt.
        settings = {self._prompt(chat([user()]), setting): setting for setting in _SETTINGS}
        for trial, setting in product(self._trials(), reversed(settings.values())):
            change, key = self._change(trial, setting), (trial.kind, trial.name)
            if change and (key not in found or (found[key].state and not change.state)):
                found[key] = change
        words = [name for kind, name in found if kind in ("system", "user")]
        return [
            change
            for change in found.values()
            if not any(word in change.trial.word and word != change.trial.word for word in words)
        ]

    def possible_switch(self, changes: list[StateChange]) -> str | None:
        """Describe what may be the switch of a template in which none was found."""
        for change in (one for one in changes if not one.is_a_users_word):
            if change.trial.kind != "request" and change.trial.conversation == _FIRST_TURN:
                return f"no switch was found, but {change}."
        if self.markers.uses_channels or self._shown(self.probe.first_prompt):
            return None
        if any(change.is_a_users_word for change in changes):
            return None
        for phrase in filter(None, map(_SWITCH_PHRASE.search, self.probe.syntax.literals)):
            return f"the template holds {quoted(phrase[0])}, but no marker shows its effect."
        return None

    def dead_switches(self) -> list[str]:
        """Names in the template that promise a switch, in a template that has none."""
        if self.switch:
            return []
        syntax = self.probe.syntax
        unread = (name for name in syntax.variables if name not in syntax.locals)
        idle = (name for name in unread if ABOUT_THINKING.search(name) and self._is_idle(name))
        return sorted({*filter(_SWITCH_NAME.fullmatch, syntax.names), *idle})

    def misspelt_reply(self, turn: ReasoningTurn | None, ending: TurnEnding) -> UnknownFact | None:
        """The first reply that the template does not write as the facts predict."""
        if turn is None or ending.gap:
            return None
        markers, wrapper, reply = self.markers, ending.wrapper, turn.messages[-1]
        predicted = OLD_REASONING + markers.bridge + markers.end
        if "tool_calls" not in reply:
            answer = wrapper.begin + OLD_ANSWER + wrapper.end if wrapper else OLD_ANSWER
            predicted += answer + (ending.trailer or "")
        for name, request in self._conversations().items():
            text = self.probe.transcript([*request.messages, reply], request.tools, turn.arguments)
            text = after(text, TOOL_RESULT) or after(text, FOLLOW_UP) or text
            # A reply to a tool result may go on with the reasoning that led to the call.
            has_opener = markers.start in turn.before and name != _AFTER_A_TOOL
            whole = markers.opener + predicted if has_opener else predicted
            spellings = [
                whole.replace(markers.start, start).replace(markers.end, end)
                for start, end in markers.pairs
            ]
            if OLD_REASONING in text and not any(squashed(s) in squashed(text) for s in spellings):
                why = f"on {name}, the template writes a reply that the markers do not predict"
                return UnknownFact("spelling", why, text)
        return None

    def _conversations(self) -> dict[str, Request]:
        return {
            _FIRST_TURN: chat([user()]),
            "a turn with a system prompt": chat([system(NEUTRAL), user()]),
            "a turn with tools": chat([user()], TOOLS),
            "a later turn": chat(self.history_builder.later_turn()),
            _AFTER_A_TOOL: chat(self.history_builder.tool_loop(), TOOLS),
        }

    def _trials(self) -> Iterator[Trial]:
        conversations, switch = self._conversations(), self.switch or Switch(argument="")
        for name, values in self.probe.argument_values.items():
            is_local = name in self.probe.syntax.locals and name not in self.probe.attempts
            if is_local or name == switch.argument:
                continue
            for where, usual in conversations.items():
                for value in values if where == _FIRST_TURN else values[-_FEW_VALUES:]:
                    changed = usual | {"chat_template_kwargs": {name: value}}
                    yield Trial("argument", name, usual, changed, value, where)
        first = conversations[_FIRST_TURN]
        yield Trial("request", "a system prompt", first, _in_system(NEUTRAL))
        yield Trial("request", "a list of tools", first, chat([user()], TOOLS))
        own = [] if switch.argument is not None else filter(None, (switch.on, switch.off))
        own_words = list(map(str, own))
        for word in self.probe.words:
            if not any(one in word for one in own_words):
                yield Trial("system", word, _in_system(NEUTRAL), _in_system(word))
            yield Trial("user", word, _in_user(NEUTRAL), _in_user(word))

    def _change(self, trial: Trial, setting: Setting) -> StateChange | None:
        usual, prompt = self._prompt(trial.usual, setting), self._prompt(trial.changed, setting)
        if not (usual and prompt) or is_same_but_for(trial.word, usual, prompt):
            return None
        state, was = self._shown(prompt), self._shown(usual)
        if state or self.markers.uses_channels:
            return StateChange(trial, state) if state != was else None
        if self.switch is None:
            return StateChange(trial, None) if was or self._looks_like_a_switch(trial) else None
        # No marker shows the state, but the prompt may be the one that the switch gives.
        for key in ("on", "off"):
            switched = self._prompt(trial.usual, SETTINGS[key])
            ends_alike = was and self._turn(switched) == self._turn(prompt)
            if switched != usual and (ends_alike or is_same_but_for(trial.word, switched, prompt)):
                return StateChange(trial, self.states[key])
        return StateChange(trial, None) if was else None

    def _looks_like_a_switch(self, trial: Trial) -> bool:
        """Effort levels alone cannot turn thinking off, and nor can text that is only printed."""
        if trial.kind != "argument":
            return bool(ABOUT_THINKING.search(trial.name)) and not self.markers.shown(trial.name)
        if not (attempts := self.probe.attempts.get(trial.name)):
            return False
        words = {attempt.value for attempt in attempts if isinstance(attempt.value, str)}
        is_printed = "Qq" in self.probe.attempt(trial.name, "Qq").prompt
        if words <= _LEVELS and (is_printed or len(words) > 1):
            return False
        adds_a_tag = len({frozenset(self.probe.tags(one.prompt)) for one in attempts}) > 1
        return bool(ABOUT_THINKING.search(trial.name)) or (adds_a_tag and not is_printed)

    def _is_idle(self, argument: str) -> bool:
        trials = (one for one in self._trials() if (one.kind, one.name) == ("argument", argument))
        return all(self.probe.render(one.usual) == self.probe.render(one.changed) for one in trials)

    def _prompt(self, request: Request, setting: Setting) -> str:
        return self.probe.render(with_setting(request, self.switch, setting))

    def _shown(self, prompt: str) -> State | None:
        return self.markers.shown(self._turn(prompt))

    def _turn(self, prompt: str) -> str:
        return prompt[
            max(map(prompt.rfind, (*self.turn_starts, QUESTION, FOLLOW_UP, TOOL_RESULT))) :
        ]


def _in_system(word: str) -> Request:
    return chat([system(word), user()])


def _in_user(word: str) -> Request:
    """A template may look for the word at either end of the message."""
    return chat([user(f"{word} {QUESTION} {word}")])
