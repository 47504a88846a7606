"""What an engine is given and what it reports. Nothing here holds an expectation.

Workers import this file in the engine's interpreter, so it needs only the standard library.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

Ids = tuple[int, ...]
# How many output tokens arrive in each step. The stop token is not counted.
Chunking = tuple[int, ...]


@dataclass(frozen=True)
class Request:
    """A chat request, or a plain completion where `prompt` is set."""

    messages: list[dict[str, Any]] = field(default_factory=list)
    tools: list[dict[str, Any]] | None = None
    chat_template_kwargs: dict[str, Any] = field(default_factory=dict)
    continue_final_message: bool = False
    prompt: str | None = None


@dataclass(frozen=True)
class Scenario:
    """A request, and the script of the model that answers it."""

    request: Request
    prompt_ids: Ids
    output_ids: Ids
    # The text that each output token completes: "" for one that ends inside a character.
    output_texts: tuple[str, ...]
    # Written after the output. None where the output is cut off by length.
    stop_id: int | None
    schema: dict[str, Any]

    @property
    def script(self) -> Ids:
        return self.output_ids if self.stop_id is None else (*self.output_ids, self.stop_id)


@dataclass(frozen=True)
class Drafting:
    """How a draft model guesses. The scripted model accepts the guesses that match its script."""

    size: int = 0
    lead: int = 0  # tokens that come before the first draft; this moves the closer among the slots
    right: int | None = None  # how many guesses of each step are right; None for all
    decoy: Ids = ()  # the wrong guesses that follow them

    def propose(self, script: Ids, position: int) -> Ids:
        if position < self.lead:
            return ()
        right = self.size if self.right is None else self.right
        return (script[position : position + right] + self.decoy)[: self.size]


@dataclass(frozen=True)
class Sampled:
    """What happened to one token of the script, in a decode loop with the schema set.

    The model leaves out a refused token that is only whitespace, and goes on. Any other refused
    token is the last that it tries. So the records line up with the script, from its start.
    """

    step: int
    slot: int | None  # its place among the drafts, from 0; None for a token that was no draft
    masked: bool  # a grammar's mask was in force when it was chosen
    advanced: bool  # the grammar consumed it
    refused: bool = False  # the mask forbade it, or the grammar failed on it


@dataclass(frozen=True)
class Split:
    """What the client received."""

    reasoning: str | None
    content: str | None


@dataclass(frozen=True)
class Grammar:
    """JSON that fits `schema`; with `trigger`, free text in which each tagged call must fit it."""

    schema: dict[str, Any]
    trigger: str | None = None
    begin: str = ""
    end: str = ""
