"""Everything that the experiments find about a model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import InputError
from ..exchange import Request
from ..formats.states import Reading, has_a_turn, read_prompt
from ..suite.family import Family, Setting, State, Switch
from ..tokenizing.render import with_setting
from . import chats
from .arguments import try_arguments
from .chats import Dialect, chat
from .lab import ABOUT_THINKING, Lab
from .markers import Markers, find_markers, find_written_turn
from .switches import SETTINGS, find_switch, first_turn_prompts, first_turn_states, parse_switch
from .turns import find_stops, find_tool_call, find_turn_starts
from .unknown import UnknownError


@dataclass(frozen=True)
class Given:
    """What the user states, in place of what the experiments would find."""

    start_marker: str | None = None
    end_marker: str | None = None
    switch: str | None = None

    def __post_init__(self) -> None:
        if any(text is not None and not text.strip() for text in vars(self).values()):
            raise InputError("--start-marker, --end-marker and --switch cannot be blank")
        if self.switch:
            parse_switch(self.switch)


@dataclass(frozen=True)
class Facts:
    lab: Lab
    markers: Markers | None  # None for a model that does not reason
    switch: Switch | None
    other_arguments: list[str]  # they speak of thinking and change the prompt
    prompts: dict[str, str | None]  # a first turn, by setting; None where the template refuses
    states: dict[str, State | None]
    dialect: Dialect
    turn_starts: list[str]
    stops: list[str]
    tool_call: str | None
    unknown: list[UnknownError]  # each such fact stands here as if the model lacked it

    @cached_property
    def family(self) -> Family:
        """The facts as a family file states them, less the model's name and place."""
        markers, bos, tokens = self.markers, self.lab.tokenizer.bos_token, self._tokens()
        stated = {
            "format": 1,
            "name": "unnamed",
            "switch": self.switch,
            "states": {setting: state for setting, state in self.states.items() if state},
            "opener": markers and markers.opener,
            "closer": markers and markers.end,
            "tool_call": self.tool_call,
            "bridge": (markers and markers.bridge.lstrip()) or None,
            "turn_starts": self.turn_starts,
            "bos": bos if any(token["text"] == bos for token in tokens) else None,
            "stop": self.stops,
            "tokens": tokens,
            "merges": (markers and self.merged_tokens(markers.end)) or None,
        }
        return Family.model_validate({k: v for k, v in stated.items() if v is not None})

    @cached_property
    def situations(self) -> dict[str, dict[str, Reading | None]]:
        """None where the template refuses the request, or gives the model no turn."""

        def read(request: Request, prompt: str, setting: Setting) -> Reading | None:
            has_one = has_a_turn(prompt, self.family, request)
            return read_prompt(prompt, self.family, request, setting) if has_one else None

        return {
            name: {key: read(*sent, SETTINGS[key]) for key, sent in row.items()}
            for name, row in self._rendered.items()
        }

    @cached_property
    def _rendered(self) -> dict[str, dict[str, tuple[Request, str]]]:
        begun = [chats.user(), chats.assistant(chats.BEGUN_ANSWER)]
        requests = {
            "first_turn": chat([chats.user()]),
            "later_turn": chat(self.dialect.later_turn()),
            "after_tool_result": chat(self.dialect.tool_loop(), chats.TOOLS),
            "continued": chat(begun, continue_final_message=True),
        }

        def render(request: Request, setting: Setting) -> tuple[Request, str]:
            sent = with_setting(request, self.switch, setting)
            return sent, self.lab.render(sent) or ""

        return {
            name: {key: render(request, setting) for key, setting in SETTINGS.items()}
            for name, request in requests.items()
        }

    def _tokens(self) -> list[dict[str, Any]]:
        """The markers, and every added token that the prompts hold: the stand-in needs them."""
        lab, markers = self.lab, self.markers
        own = [markers.start, markers.end] if markers else []
        texts = [*own, *(markers.block if markers else ()), *self.turn_starts, self.tool_call or ""]
        texts += [prompt for row in self._rendered.values() for _, prompt in row.values()]
        added = [tag for text in texts for tag in lab.tags(text) if tag in lab.added]
        return [
            {"text": text, "special": self.is_special(text), "id": ids[0]}
            for text in dict.fromkeys([*own, *added, *self.stops])
            if len(ids := lab.encode(text)) == 1
        ]

    def keeps_reasoning(self, situation: str) -> bool:
        reading = self.situations[situation]["on"]
        return reading is not None and chats.OLD_REASONING in reading.prompt

    @property
    def system_prompt_holds_markers(self) -> bool:
        starts = (
            prompt.rpartition(chats.QUESTION)[0] for prompt in self.prompts.values() if prompt
        )
        return any(self.markers and self.markers.shown(start) for start in starts)

    @property
    def switch_name(self) -> str | None:
        """The argument, or the word that departs from the default."""
        if self.switch is None:
            return None
        word = self.switch.on if self.states["absent"] == "closed" else self.switch.off
        return self.switch.argument or str(word)

    def is_special(self, text: str) -> bool:
        """Whether decoding drops any of it."""
        ids = self.lab.encode(text)
        return self.lab.decode(ids, keep_special=False) != self.lab.decode(ids)

    def merged_tokens(self, marker: str) -> list[str]:
        """Tokens that hold a part of the marker together with text beside it."""
        found = []
        for before, behind in ((".", "\n\n"), ("\n", '{"'), (" ", " ")):
            text = f"a{before}{marker}{behind}a"
            first, last = len(before) + 1, len(before) + 1 + len(marker)
            for start, end in self.lab.tokenizer.backend_tokenizer.encode(text).offsets:
                if start < first < end or start < last < end:
                    found.append(text[start:end])
        return [] if marker in self.lab.added else list(dict.fromkeys(found))

    def as_json(self) -> dict[str, Any]:
        markers, switch = self.markers, self.switch
        return {
            "format": 1,
            "reasons": markers is not None,
            "start_marker": markers and markers.start,
            "end_marker": markers and markers.end,
            "label": (markers and markers.label) or None,
            "switch": self.switch_name,
            "switch_values": switch and {"on": switch.on, "off": switch.off},
            "states": {key: self.states[key] for key in ("on", "off", "absent")},
            "situations": {
                name: {setting: reading and reading.state for setting, reading in row.items()}
                for name, row in self.situations.items()
            },
            "marker_tokens": {
                text: {
                    "ids": self.lab.encode(text),
                    "special": self.is_special(text),
                    "merges": self.merged_tokens(text),
                }
                for text in ((markers.start, markers.end) if markers else ())
            },
            "keeps_old_reasoning": self.keeps_reasoning("later_turn"),
            "system_prompt_holds_markers": self.system_prompt_holds_markers,
            "turn_starts": self.turn_starts,
            "tool_call": self.tool_call,
            "stop": self.stops,
            "unknown": None,
        }


def unknown_as_json(error: UnknownError) -> dict[str, Any]:
    """The facts as far as they go. A switch of null would say that there is none."""
    states = dict.fromkeys(("on", "off", "absent"), "unknown")
    markers = dict.fromkeys(("reasons", "start_marker", "end_marker")) | error.known
    return {"format": 1, **markers, "switch": "unknown", "states": states, "unknown": error.details}


def investigate(lab: Lab, given: Given) -> Facts:
    arguments = try_arguments(lab)
    turn = find_written_turn(lab, arguments)
    markers, unknown = None, []
    switch = parse_switch(given.switch) if given.switch else None
    try:
        markers = find_markers(lab, arguments, turn, given.start_marker, given.end_marker)
        if switch and not markers:
            raise UnknownError("markers", "you gave a switch, but the template shows no markers.")
        if markers and not given.switch:
            switch = find_switch(lab, arguments, markers)
    except UnknownError as error:
        unknown.append(error)
        if markers:
            error.known = {"reasons": True, "start_marker": markers.start}
            error.known["end_marker"] = markers.end
    prompts = first_turn_prompts(lab, switch)
    dialect = Dialect(turn.carrier if turn else None, markers.block if markers else None)
    turn_starts = find_turn_starts(lab, filter(None, prompts.values()), dialect, markers)
    chosen = switch and switch.argument
    return Facts(
        lab,
        markers,
        switch,
        [name for name in arguments if ABOUT_THINKING.search(name) and name != chosen],
        prompts,
        first_turn_states(prompts, switch, markers),
        dialect,
        turn_starts,
        find_stops(lab, turn_starts[0], dialect),
        find_tool_call(lab, dialect),
        unknown,
    )
