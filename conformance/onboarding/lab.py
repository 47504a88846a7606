"""A model's tokenizer and template, set up for experiments."""

from __future__ import annotations

import re
import time
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment, nodes

from ..errors import InputError
from ..exchange import Request
from ..guards.files import read_json_object
from ..guards.time_limit import TimeLimitExceeded
from ..suite.family import Family
from ..tokenizing.model import Model, exact_text, load_tokenizer
from ..tokenizing.sources import locate
from ..tokenizing.template import Template
from .chats import QUESTION, Message, chat, user

EXPERIMENT_SECONDS = 20  # of processor time; real templates need less than one
ABOUT_THINKING = re.compile(r"think|thought|reason|effort", re.IGNORECASE)

# Text that looks like a marker, for the tokenizers that have no token for it.
_TAG = r"<[^<>\s]{1,40}>|\[/?[A-Z][A-Z_ ]{2,30}\]|◁[^◁▷\s]{1,40}▷"
_NOT_ARGUMENTS = {"messages", "tools", "add_generation_prompt", "continue_final_message"}


class Lab:
    def __init__(self, source: str, template: Template | None = None) -> None:
        self.source = source
        self.kind, self.folder, self.origin = locate(source)
        self.tokenizer = load_tokenizer(self.folder, source)
        self.template = template or Template.of(self.tokenizer, source, self.folder)
        added = (token.content for token in self.tokenizer.added_tokens_decoder.values())
        self.added = {text for text in added if len(text.strip()) > 2}
        longest_first = sorted(self.added, key=len, reverse=True)
        self._tag = re.compile(f"({'|'.join([*map(re.escape, longest_first), _TAG])})")
        self._seconds_left: float = EXPERIMENT_SECONDS
        # The plainest request must work. A template may refuse any of the others.
        self.first_prompt = self.template.render(self.tokenizer, chat([user()]))
        if QUESTION not in self.first_prompt:
            raise InputError(
                f"{self.template.origin}: the prompt does not hold the user's message, so the "
                "template is not for a text chat, or needs a variable that no request gives"
            )

    def render(self, request: Request) -> str | None:
        """The prompt, or None where the template refuses the request."""
        if self._seconds_left < 0:
            cause = f"the template is too slow: the experiments took over {EXPERIMENT_SECONDS} s"
            raise InputError(f"{self.template.origin}: {cause}")
        started = time.process_time()
        try:
            return self.template.render(self.tokenizer, request)
        except InputError as error:
            if isinstance(error.__context__, TimeLimitExceeded):
                raise
            return None
        finally:
            self._seconds_left -= time.process_time() - started

    def as_model(self, family: Family) -> Model:
        return Model(family, self.tokenizer, self.template, self.kind, self.origin, self.folder)

    def transcript(
        self, messages: list[Message], tools: Any = None, arguments: dict[str, Any] | None = None
    ) -> str:
        """The messages as the template writes them, with no new turn. Empty if it refuses."""
        arguments = {**(arguments or {}), "add_generation_prompt": False}
        return self.render(chat(messages, tools, chat_template_kwargs=arguments)) or ""

    def pieces(self, text: str) -> list[str]:
        """The text, cut before and after each tag."""
        return [piece for piece in self._tag.split(text) if piece]

    def tags(self, text: str) -> list[str]:
        """The added tokens in the text, and what looks like one."""
        return self._tag.findall(text)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def decode(self, ids: list[int], *, keep_special: bool = True) -> str:
        return exact_text(self.tokenizer, ids, keep_special=keep_special)

    @cached_property
    def variables(self) -> list[str]:
        """The names that the template reads. Some are arguments, and the rest are its own."""
        names = (node.name for node in self._syntax.find_all(nodes.Name) if node.ctx == "load")
        return [name for name in dict.fromkeys(names) if name not in _NOT_ARGUMENTS]

    @cached_property
    def literals(self) -> list[str]:
        """The text that the template holds."""
        texts = [node.value for node in self._syntax.find_all(nodes.Const)]
        texts += [node.data for node in self._syntax.find_all(nodes.TemplateData)]
        return list(dict.fromkeys(text for text in texts if isinstance(text, str)))

    @cached_property
    def keys(self) -> set[str]:
        """What the template may look up in a message."""
        return {*self.literals, *(node.attr for node in self._syntax.find_all(nodes.Getattr))}

    @cached_property
    def declared_stops(self) -> list[str]:
        """The stop tokens that the tokenizer and the generation settings name."""
        ids = _stop_ids(self.folder / "generation_config.json")
        texts = [self.tokenizer.eos_token, *(self.decode([token]) for token in ids)]
        return [text for text in dict.fromkeys(texts) if text and len(self.encode(text)) == 1]

    @cached_property
    def _syntax(self) -> nodes.Template:
        # `generation` is transformers' own tag, and only marks a stretch of the output.
        text = re.sub(r"{%[-+]?\s*(end)?generation\s*[-+]?%}", "", self.template.text)
        return Environment(extensions=["jinja2.ext.loopcontrols"]).parse(text)


def after(text: str, landmark: str = QUESTION) -> str:
    """What follows the last `landmark`. Empty if there is none."""
    return text.rpartition(landmark)[2] if landmark in text else ""


def _stop_ids(path: Path) -> list[int]:
    ids = read_json_object(path).get("eos_token_id")
    listed = ids if isinstance(ids, list) else [ids]
    return [token for token in listed if isinstance(token, int) and 0 <= token < 2**32]
