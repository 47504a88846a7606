"""Violation how the model's turn starts and ends, and how it calls a tool."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..errors import InputError
from .chats import OLD_ANSWER, TOOL_NAME, TOOL_RESULT, TOOLS, Dialect, assistant, chat, user
from .lab import Lab, after
from .markers import Markers


def find_turn_starts(
    lab: Lab, prompts: Iterable[str], dialect: Dialect, markers: Markers | None
) -> list[str]:
    """The header of a new turn; and the end of a tool's result, where no header follows that."""
    pieces, tails = lab.pieces(_header(lab, markers)), [after(prompt) for prompt in prompts]
    while not all("".join(pieces) in other for other in tails):
        pieces.pop()
    if not (header := "".join(pieces).strip()):
        raise InputError(f"{lab.template.origin}: nothing in a prompt starts the model's turn")
    prompt = lab.render(chat(dialect.tool_loop(), TOOLS)) or ""
    ending = _before_markers(after(prompt, TOOL_RESULT), markers)
    return [header] if header in ending else [header, *lab.tags(ending)[-1:]]


def find_stops(lab: Lab, header: str, dialect: Dialect) -> list[str]:
    """The stop tokens, with the one that ends an answer first."""

    def tokens_after(text: str, landmark: str) -> list[str]:
        ending = after(text, landmark).partition(header)[0]
        return [tag for tag in lab.tags(ending) if tag in lab.added]

    ending = tokens_after(lab.transcript([user(), assistant(OLD_ANSWER)]), OLD_ANSWER)
    usual = [token for token in ending if token in lab.declared_stops] or ending[-1:]
    call_ending = tokens_after(_written_call(lab, dialect), TOOL_NAME)[-1:]
    if not usual and not lab.declared_stops:
        raise InputError(f"{lab.source}: no stop token: set `eos_token` in tokenizer_config.json")
    return list(dict.fromkeys([*usual, *lab.declared_stops, *(call_ending if usual else ())]))


def find_tool_call(lab: Lab, dialect: Dialect) -> str | None:
    """The tag that starts a call."""
    before, name, _ = _written_call(lab, dialect).partition(TOOL_NAME)
    tags = lab.tags(before) if name else []
    return next((tag for tag in tags if re.search("tool|call", tag, re.IGNORECASE)), None)


def _header(lab: Lab, markers: Markers | None) -> str:
    """What follows the user's message in a prompt, without the end of that message."""
    tail = _before_markers(after(lab.first_prompt), markers).strip()
    ending = after(lab.transcript([user()])).strip()
    if tail.startswith(ending) and tail != ending:
        return tail.removeprefix(ending).strip()
    # The template does not heed `add_generation_prompt`. Its first tag may end any message.
    first, *rest = lab.pieces(tail) or [""]
    ends_answers = first in lab.tags(after(lab.transcript(Dialect().later_turn()), OLD_ANSWER))[:2]
    return "".join(rest).strip() if ends_answers and lab.tags("".join(rest)) else tail


def _written_call(lab: Lab, dialect: Dialect) -> str:
    return after(lab.transcript(dialect.tool_loop()[:2], TOOLS))


def _before_markers(text: str, markers: Markers | None) -> str:
    return text.partition(markers.start)[0].partition(markers.end)[0] if markers else text
