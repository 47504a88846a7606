"""Rendering a model's template with many different requests, to see how it behaves."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.exchange import Request
from ...core.files import read_json_object, user_path
from ...core.time_limit import TimeLimitExceeded
from ...suite.family import AddedToken, Family
from ..embedded import build_tokenizer
from ..model import Model, exact_text, load_tokenizer
from ..probe_messages import (
    FOLLOW_UP,
    OLD_ANSWER,
    QUESTION,
    TOOLS,
    HistoryBuilder,
    Message,
    chat,
    system,
    user,
    with_reasoning,
)
from ..sources import locate
from ..template import Template
from .model_file import ModelFile, lone_file, read_model_file
from .syntax import Syntax

EXPERIMENT_SECONDS = 20  # of processor time; real templates need less than one
ABOUT_THINKING = re.compile(r"think|thought|reason|effort", re.IGNORECASE)
# The `bos_token` and `eos_token` to use when there is no tokenizer.
ASSUMED_BOS, ASSUMED_EOS = "<s>", "</s>"
NEUTRAL = "Be brief."  # text that no template looks for

# Text that looks like a marker, even if the tokenizer has no token for it.
_TAG = r"<[^<>\s][^<>\n]{0,40}>|\[/?[A-Z][A-Z_ ]{2,30}\]|◁[^◁▷\s]{1,40}▷"
_DEFAULT_TOOLS = "{% set tools = tools or [] %}\n"


@dataclass(frozen=True)
class Attempt:
    """A first turn with one argument set, or with one word as its system prompt."""

    argument: str | None
    value: Any
    prompt: str

    @property
    def turn(self) -> str:
        return after(self.prompt)


class TemplateProbe:
    """`source` is a folder, a hub name, or a file that holds a template and so no tokenizer.

    With `mend`, a template that raises on a request with no tools is given an empty list of them.
    """

    def __init__(
        self, source: str, template: Template | None = None, *, mend: bool = False
    ) -> None:
        self.source = source
        path = lone_file(user_path(source)) if template is None else None
        self.file = read_model_file(path) if path else None
        if self.file:
            self.template = self.file.template
            self.origin, self.tokenizer = source, _tokenizer_for_rendering(self.file)
        else:
            self.kind, self.folder, self.origin = locate(source)
            self.tokenizer = load_tokenizer(self.folder, source)
            self.template = template or Template.of(self.tokenizer, source, self.folder)
        self.template_only = self.file is not None
        self.guesses_tokens = self.file is not None and not self.file.tokens
        held = self.tokenizer.chat_template  # a tokenizer may hold several, such as one for tools
        named = held.items() if isinstance(held, dict) else ()
        self.other_templates = {name: text for name, text in named if name != "default"}
        added = [token.content for token in self.tokenizer.added_tokens_decoder.values()]
        added += self.file.tokens if self.file else ()
        self.added = {text for text in added if len(text.strip()) > 2}
        longest_first = sorted(self.added, key=len, reverse=True)
        self._tag = re.compile(f"({'|'.join([*map(re.escape, longest_first), _TAG])})")
        self._seconds_left: float = EXPERIMENT_SECONDS
        self._prompts: dict[str, str] = {}
        self.needs_tools = not self.render(chat([user()])) and bool(
            self.render(chat([user()], TOOLS))
        )
        if self.needs_tools:
            self._do_without_tools(mend=mend)
        # The simplest request must work. A template may reject any other.
        self.first_prompt = self.template.render(self.tokenizer, chat([user()]))
        if QUESTION not in self.first_prompt:
            raise InputError(
                f"{self.template.origin}: the prompt does not hold the user's message, so the "
                "template is not for a text chat, or needs a variable that no request gives"
            )
        self.syntax = Syntax(self.template.text)

    def _do_without_tools(self, *, mend: bool) -> None:
        refusal = self.refusal(chat([user()]))
        self.template = replace(self.template, text=_DEFAULT_TOOLS + self.template.text)
        self._prompts.clear()
        if not (mend and self.render(chat([user()]))):
            raise InputError(f"{refusal}\nThe template renders only requests that have tools.")

    def as_model(self, family: Family) -> Model:
        if self.template_only:
            return Model(family, build_tokenizer(family), self.template, "embedded", "stand-in")
        return Model(family, self.tokenizer, self.template, self.kind, self.origin, self.folder)

    def render(self, request: Request, tokenizer: Any = None) -> str:
        """The prompt, or "" if the template rejects the request. `tokenizer` replaces our own."""
        if tokenizer is not None:
            return self._render_or_fill(request, tokenizer)
        if (key := repr(request)) not in self._prompts:
            self._prompts[key] = self._render_or_fill(request, None)
        return self._prompts[key]

    def _render_or_fill(self, request: Request, tokenizer: Any) -> str:
        prompt = self._render(request, tokenizer)
        if isinstance(prompt, InputError):  # some templates need a reasoning key on each answer
            filled = list(map(with_reasoning, request.messages))
            if filled != request.messages:
                prompt = self._render(request | {"messages": filled}, tokenizer)
        return prompt if isinstance(prompt, str) else ""

    def refusal(self, request: Request) -> str | None:
        """Why the template refuses the request, if it does."""
        return None if self.render(request) else str(self._render(request))

    def _render(self, request: Request, tokenizer: Any = None) -> str | InputError:
        if self._seconds_left < 0:
            cause = f"the template is too slow: the experiments took over {EXPERIMENT_SECONDS} s"
            raise InputError(f"{self.template.origin}: {cause}")
        started = time.process_time()
        try:
            return self.template.render(self.tokenizer if tokenizer is None else tokenizer, request)
        except InputError as error:
            if isinstance(error.__context__, TimeLimitExceeded):
                raise
            return error
        finally:
            self._seconds_left -= time.process_time() - started

    def transcript(
        self, messages: list[Message], tools: Any = None, arguments: dict[str, Any] | None = None
    ) -> str:
        """The rendered text after the first question, without a generation prompt."""
        arguments = {**(arguments or {}), "add_generation_prompt": False}
        return after(self.render(chat(messages, tools, chat_template_kwargs=arguments)))

    def attempt(self, argument: str | None, value: Any) -> Attempt:
        messages = [user()] if argument else [system(value), user()]
        arguments = {argument: value} if argument else {}
        return Attempt(argument, value, self.render(chat(messages, chat_template_kwargs=arguments)))

    @cached_property
    def argument_values(self) -> dict[str, list[Any]]:
        """Each argument that the template reads, and the values to try for it."""
        values = {}
        for name in self.syntax.variables:
            own = self.syntax.constants(name)
            # A template may name only the value that turns thinking off.
            others = [one for one in ("high", 1024) if type(one) in map(type, own)]
            values[name] = [*dict.fromkeys([*own, *others]), True, False]
        return values

    @cached_property
    def words(self) -> list[str]:
        """The template's string constants, any of which it may look for in a message."""
        return [word for word in self.syntax.strings if len(word) > 2]

    @cached_property
    def attempts(self) -> dict[str | None, list[Attempt]]:
        """For each argument that changes the prompt, the values that the template accepts.

        The key None holds a neutral system prompt, and each word that the template reacts to there.
        """
        tried: dict[str | None, list[Attempt]] = {
            name: [self.attempt(name, value) for value in values]
            for name, values in self.argument_values.items()
        }
        usual, *words = (self.attempt(None, word) for word in (NEUTRAL, *self.words))
        tried[None] = [usual]
        tried[None] += [w for w in words if not is_same_but_for(w.value, usual.prompt, w.prompt)]
        return {
            name: [attempt for attempt in attempts if attempt.prompt]
            for name, attempts in tried.items()
            if {attempt.prompt for attempt in attempts} - {"", self.first_prompt}
        }

    @cached_property
    def prompts(self) -> list[str]:
        """Each first-turn prompt that the attempts gave, the default one first."""
        found = (attempt.prompt for attempts in self.attempts.values() for attempt in attempts)
        return list(dict.fromkeys([self.first_prompt, *found]))

    @cached_property
    def around_old_answer(self) -> tuple[str, str]:
        """The text between a question and a plain answer, and between it and the next question."""
        before, _, rest = self.transcript(HistoryBuilder().later_turn()).partition(OLD_ANSWER)
        return before, rest.partition(FOLLOW_UP)[0]

    @cached_property
    def own_tags(self) -> set[str]:
        texts = [*self.syntax.literals, *self.prompts, *self.around_old_answer]
        return {tag for text in texts for tag in self.tags(text)}

    def tags(self, text: str) -> list[str]:
        """The added tokens in the text, and anything else that looks like a tag."""
        return self._tag.findall(text)

    def phrases(self, text: str) -> list[str]:
        """Split text into possible markers: a tag, tags joined by words, or a line with no tag."""
        found = []
        for line in text.splitlines():
            *pieces, rest = self._tag.split(line)
            joined: list[str] = []
            for words, tag in zip(pieces[::2], pieces[1::2], strict=True):
                if joined and words.strip():
                    joined[-1] += words + tag
                else:
                    joined.append(words.lstrip() + tag)
            found += joined or [rest.strip()]
        return list(filter(None, found))

    def shared_start(self, *texts: str) -> str:
        """The common prefix of the texts, in whole tags and words."""
        cut = [[m[0] for m in re.finditer(rf"(?s){self._tag.pattern}|\w+|.", t)] for t in texts]
        shared = takewhile(lambda pieces: len(set(pieces)) == 1, zip(*cut, strict=False))
        return "".join(pieces[0] for pieces in shared)

    def token(self, text: str, *, ends_a_turn: bool = False) -> AddedToken | None:
        """The text as one token, or None if it is several. With no tokenizer, a tag is one."""
        if self.file:
            if text in self.file.tokens:
                return self.file.tokens[text]
            if text in self.added or (ends_a_turn and self.guesses_tokens):
                return AddedToken(text=text, special=True)
            is_a_tag = self.guesses_tokens and self._tag.fullmatch(text)
            return AddedToken(text=text) if is_a_tag else None
        ids = self.tokenizer.encode(text, add_special_tokens=False)
        special = not exact_text(self.tokenizer, ids, keep_special=False)
        return AddedToken(text=text, special=special, id=ids[0]) if len(ids) == 1 else None

    @cached_property
    def declared_stops(self) -> list[str]:
        """The stop tokens that the tokenizer and the generation settings name."""
        if self.file:
            return [self.file.eos] if self.file.eos else []
        ids = _stop_ids(self.folder / "generation_config.json")
        texts = [self.tokenizer.eos_token, *(exact_text(self.tokenizer, [one]) for one in ids)]
        return [text for text in dict.fromkeys(texts) if text and self.token(text)]


def after(text: str, landmark: str = QUESTION) -> str:
    """What follows the last `landmark`. Empty if there is none."""
    return text.rpartition(landmark)[2] if landmark in text else ""


def squashed(text: str) -> str:
    """The text without its whitespace."""
    return "".join(text.split())


def is_same_but_for(word: str, usual: str, prompt: str) -> bool:
    """Whether `prompt` is `usual`, with `word` or nothing in place of the neutral text."""
    return squashed(prompt) in {squashed(usual.replace(NEUTRAL, text)) for text in (word, "")}


def _tokenizer_for_rendering(file: ModelFile) -> Any:
    # A file that lists its tokens and names no `bos_token` has none.
    bos, eos = file.bos or (None if file.tokens else ASSUMED_BOS), file.eos or ASSUMED_EOS
    facts = {
        "format": 1,
        "name": "bare",
        "states": dict.fromkeys(("on", "off", "absent"), "closed"),
        "turn_starts": [eos],
        "bos": bos,
        "stop": [eos],
        "tokens": [{"text": text, "special": True} for text in dict.fromkeys((bos, eos)) if text],
    }
    return build_tokenizer(Family.model_validate(facts))


def _stop_ids(path: Path) -> list[int]:
    ids = read_json_object(path).get("eos_token_id")
    listed = ids if isinstance(ids, list) else [ids]
    return [token for token in listed if isinstance(token, int) and 0 <= token < 2**32]
