"""What was inferred about a model, and the evidence for each fact."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from ...core.exchange import Request
from ...suite.family import AddedToken, Assumable, Family, Setting, State, Switch
from .. import probe_messages
from ..case_renderer import CaseRenderer
from ..model import Model, exact_text
from ..probe_messages import HistoryBuilder, chat
from ..states import ParsedPrompt, has_a_turn, read_prompt
from ..tokenize_case import with_setting
from .calls import CallFacts
from .markers import InferredMarkers
from .reasoning_turns import ReasoningTurn
from .switches import SETTINGS
from .template_probe import ABOUT_THINKING, ASSUMED_EOS, TemplateProbe
from .turns import TurnEnding
from .unknown import UnknownFact, UnknownFactError
from .verify import StateChange, Verifier

Source = Literal["sample", "template", "user", "assumed"]

_FACTS = ("reasons", "markers", "switch", "spelling", "wrapper", "tool_call", "stop", "tokens")
_NO_SIGN = UnknownFact(
    "reasons",
    "the model is assumed not to reason, only because its files show no marker. Some reasoning "
    "models have such files",
)
_ONLY_OLD_TURNS = UnknownFact(
    "reasons",
    "the model is assumed to reason, only because its template has code for the reasoning of "
    "earlier turns. Some models that never reason share such a template",
)
_ALWAYS_CLOSED = UnknownFact(
    "reasons",
    "the model is assumed to reason, only because its template has markers. Every prompt closes "
    "them, so the model may never do so",
)
_SECOND_SWITCH = "the switch does not explain every prompt"
_USERS_WORD = "the only switch is a word in a user message, which no case can set"
_GUESSED_TOKENS = UnknownFact(
    "tokens", "with no tokenizer, each tag in the model's turn is assumed to be a token"
)
_GUESSED_STOP = UnknownFact(
    "stop",
    "with no tokenizer, the tag that ends a turn is used, and `eos_token` is set to",
    ASSUMED_EOS,
)


@dataclass(frozen=True)
class Facts:
    probe: TemplateProbe
    markers: InferredMarkers | None  # None for a model that does not reason
    switch: Switch | None
    prompts: dict[str, str]  # a first turn for each setting; empty if the template rejects it
    states: dict[str, State | None]
    history_builder: HistoryBuilder
    turn_starts: list[str]
    ending: TurnEnding
    calls: CallFacts
    turn: ReasoningTurn | None
    # If set, the other fields assume that the model lacks this fact.
    unknown: UnknownFactError | None
    settled: Mapping[str, Source]  # the facts that the user gave, or that a sample shows
    contradictions: tuple[str, ...] = ()  # between a sample and the model's files

    @cached_property
    def family(self) -> Family:
        """The facts as a `Family`, without the model's name and location."""
        markers, bos, tokens = self.markers, self.probe.tokenizer.bos_token, self._tokens()
        stated = {
            "format": 1,
            "name": "unnamed",
            "switch": self.switch,
            "states": {setting: state for setting, state in self.states.items() if state},
            "opener": markers and markers.opener,
            "closer": markers and markers.end,
            "variants": markers and [{"opener": a, "closer": b} for a, b in markers.variants],
            "wrapper": self.ending.wrapper,
            "trailer": self.ending.trailer,
            "tool_call": self.calls.marker,
            "call_syntax": self.calls.syntax,
            "spacing": markers and markers.spacing,
            "bridge": markers and markers.bridge.lstrip(),
            "turn_starts": self.turn_starts,
            "bos": bos if any(token.text == bos for token in tokens) else None,
            "stop": self.ending.stops,
            "tokens": tokens,
            "merges": markers and self.merged_tokens(markers.end),
        }
        return Family.model_validate({k: v for k, v in stated.items() if v})

    @cached_property
    def gaps(self) -> list[UnknownFact]:
        """The facts that nothing shows, the most serious first."""
        file = self.probe.file
        gaps = [
            None if self.unknown or self.prompts_reasoning else self._reasons_gap,
            None if self.unknown else self._switch_gap,
            self.verifier and self.verifier.misspelt_reply(self.turn, self.ending),
            self.ending.gap,
            self.calls.gap,
            _GUESSED_TOKENS if self.probe.guesses_tokens else None,
            _GUESSED_STOP if file and not file.eos else None,
        ]
        return [gap for gap in gaps if gap and gap.fact not in self.settled]

    @property
    def users_words(self) -> list[StateChange]:
        """In a template that has no other switch, the words in a user message that act as one."""
        return [] if self.switch else [one for one in self.state_changes if one.is_a_users_word]

    @property
    def _switch_gap(self) -> UnknownFact | None:
        if unmarked := next((change for change in self.state_changes if not change.state), None):
            return UnknownFact("switch", _SECOND_SWITCH, str(unmarked))
        words = "; ".join(map(str, self.users_words))
        return UnknownFact("switch", f"{_USERS_WORD}: {words}") if words else None

    @property
    def _reasons_gap(self) -> UnknownFact:
        if self.markers is None:
            return _NO_SIGN
        return _ALWAYS_CLOSED if self.states["absent"] == "closed" else _ONLY_OLD_TURNS

    @property
    def assumed(self) -> dict[str, str]:
        """The gaps that an audit must not pass on. It checks tokens against the real tokenizer."""
        return {gap.fact: gap.reason for gap in self.gaps if gap.fact in get_args(Assumable)}

    @property
    def evidence(self) -> dict[str, Source]:
        """Where each fact comes from. A model that does not reason has only some of them."""
        sources: dict[str, Source] = dict.fromkeys(_FACTS, "template")
        sources.update(self.settled)
        sources.update((gap.fact, "assumed") for gap in self.gaps)
        if self.markers and not self.turn and "spelling" not in self.settled:
            del sources["spelling"]  # no reply was seen, which the gap `wrapper` says
        kept = sources if self.markers else ("reasons", "tool_call", "stop", "tokens")
        return {fact: sources[fact] for fact in kept}

    @property
    def prompts_reasoning(self) -> bool:
        """Whether a first turn can ask the model to reason, or not to."""
        if self.markers is None or self.verifier is None:
            return False
        if self.users_words:
            return True
        if self.switch is None and self.states["absent"] == "closed":
            return bool(self.state_changes or self.verifier.dead_switches())
        attempts = {name: tried for name, tried in self.probe.attempts.items() if name}
        prompts = [self.probe.first_prompt, *(a.prompt for one in attempts.values() for a in one)]
        has_marker = any(map(self.markers.shown, prompts))
        return bool(self.switch) or has_marker or any(map(ABOUT_THINKING.search, attempts))

    @property
    def starts_reasoning(self) -> bool:
        """Whether the template rules out that the model never reasons."""
        uses_channels = self.markers is not None and self.markers.uses_channels
        return bool(self.switch) or uses_channels or self.states["absent"] == "open"

    @cached_property
    def verifier(self) -> Verifier | None:
        if self.markers is None:
            return None
        return Verifier(
            self.probe,
            self.markers,
            self.switch,
            self.states,
            self.history_builder,
            self.turn_starts,
        )

    @cached_property
    def state_changes(self) -> list[StateChange]:
        return self.verifier.state_changes() if self.verifier else []

    @cached_property
    def model(self) -> Model:
        return self.probe.as_model(self.family)

    @cached_property
    def situations(self) -> dict[str, dict[str, ParsedPrompt | None]]:
        """The prompt for each conversation and setting. None if it is rejected or has no turn."""

        def read(request: Request, prompt: str, setting: Setting) -> ParsedPrompt | None:
            has_one = has_a_turn(prompt, self.family, request)
            return read_prompt(prompt, self.family, request, setting) if has_one else None

        return {
            name: {key: read(*sent, SETTINGS[key]) for key, sent in row.items()}
            for name, row in self._rendered.items()
        }

    @cached_property
    def _rendered(self) -> dict[str, dict[str, tuple[Request, str]]]:
        begun = [probe_messages.user(), probe_messages.assistant(probe_messages.BEGUN_ANSWER)]
        requests = {
            "first_turn": chat([probe_messages.user()]),
            "later_turn": chat(self.history_builder.later_turn()),
            "after_tool_result": chat(self.history_builder.tool_loop(), probe_messages.TOOLS),
            "continued": chat(begun, continue_final_message=True),
        }

        def render(request: Request, setting: Setting) -> tuple[Request, str]:
            sent = with_setting(request, self.switch, setting)
            return sent, self.probe.render(sent)

        return {
            name: {key: render(request, setting) for key, setting in SETTINGS.items()}
            for name, request in requests.items()
        }

    def _tokens(self) -> list[AddedToken]:
        """The markers, and every added token that the prompts hold: the stand-in needs them."""
        probe, markers, stops = self.probe, self.markers, self.ending.stops
        own = [marker for pair in markers.pairs for marker in pair] if markers else []
        texts = [*own, *(markers.block if markers else ()), *self.turn_starts]
        texts += [self.calls.marker or "", *probe.around_old_answer, self.ending.trailer or ""]
        texts += [self.ending.wrapper.begin, self.ending.wrapper.end] if self.ending.wrapper else []
        prompts = [prompt for row in self._rendered.values() for _, prompt in row.values()]
        # With no tokenizer, a tag that only appears in a prompt may be plain text.
        added = [tag for text in texts for tag in probe.tags(text) if probe.guesses_tokens]
        added += [tag for text in texts + prompts for tag in probe.tags(text) if tag in probe.added]
        found = (probe.token(t, ends_a_turn=t in stops) for t in dict.fromkeys(own + added + stops))
        return list(filter(None, found))

    @cached_property
    def sample_calls(self) -> dict[str, str | None]:
        """The text of several kinds of tool call, by a description of the kind."""
        if not self.family.tool_call:
            return {"one call": self.calls.example}
        return CaseRenderer(self.model).history_format.render_sample_calls()

    def accepts_switch(self, switch: Switch | None) -> bool:
        """Whether `switch` gives the same prompts as the inferred switch. It may be an alias."""
        if switch == self.switch:
            return True
        if switch is None or self.switch is None:
            return False
        request = chat([probe_messages.user()])
        on = self.probe.render(with_setting(request, switch, "true"))
        off = self.probe.render(with_setting(request, switch, "false"))
        return (on, off) == (self.prompts["on"], self.prompts["off"])

    def keeps_reasoning(self, situation: str) -> bool:
        parsed_prompt = self.situations[situation]["on"]
        return parsed_prompt is not None and probe_messages.OLD_REASONING in parsed_prompt.prompt

    @property
    def system_prompt_holds_markers(self) -> bool:
        starts = (prompt.rpartition(probe_messages.QUESTION)[0] for prompt in self.prompts.values())
        return any(self.markers and self.markers.shown(start) for start in starts)

    @property
    def is_off_by_default(self) -> bool:
        return self.states["absent"] == "closed" or self.prompts["absent"] == self.prompts["off"]

    @property
    def switch_name(self) -> str | None:
        """The template argument, or the system prompt word that changes the default."""
        if self.switch is None:
            return None
        word = self.switch.on if self.is_off_by_default else self.switch.off
        return self.switch.argument or str(word)

    def marker_ids(self, text: str) -> list[int] | None:
        """None where the model's files do not show them."""
        if self.probe.file is None:
            return self.model.encode(text)
        token = self.probe.file.tokens.get(text)
        return [token.id] if token and token.id is not None else None

    def is_special(self, text: str) -> bool:
        """Whether `skip_special_tokens` drops any part of the text."""
        ids = self.model.encode(text)
        return exact_text(self.model.tokenizer, ids, keep_special=False) != self.model.decode(ids)

    def merged_tokens(self, marker: str) -> list[str]:
        """Tokens that contain both a part of the marker and adjacent text."""
        found = []
        for before, behind in ((".", "\n\n"), ("\n", '{"'), (" ", " ")):
            text = f"a{before}{marker}{behind}a"
            first, last = len(before) + 1, len(before) + 1 + len(marker)
            for start, end in self.probe.tokenizer.backend_tokenizer.encode(text).offsets:
                if start < first < end or start < last < end:
                    found.append(text[start:end])
        return (
            []
            if self.probe.template_only or marker in self.probe.added
            else list(dict.fromkeys(found))
        )
