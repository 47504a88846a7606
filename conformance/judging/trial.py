"""A case laid over its tokens: where the boundary and the markers fall."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from ..exchange import Request, Script
from ..results.run import Phase, Token
from ..suite.case_file import After, Expect, TerminationEntry
from ..suite.cases import Case
from ..tokenizing.model import Model
from ..tokenizing.render import render

Spans = tuple[tuple[int, int], ...]

_TAIL_CHARACTERS = 56


@dataclass(frozen=True, eq=False)
class Trial:
    """Checks hold this. A subject gets only its request and its script."""

    case: Case
    model: Model
    request: Request
    script: Script

    @classmethod
    def of(cls, case: Case, model: Model) -> Trial:
        return cls(case, model, *render(case, model))

    @property
    def expect(self) -> Expect:
        return self.case.entry.expect

    @cached_property
    def prompt(self) -> str:
        return self.model.decode(list(self.script.prompt_ids))

    @property
    def prompt_tail(self) -> str:
        cut = len(self.prompt) > _TAIL_CHARACTERS
        return "…" * cut + self.prompt[-_TAIL_CHARACTERS:]

    @cached_property
    def output(self) -> str:
        return "".join(self.script.output_texts)

    @cached_property
    def boundary(self) -> int | None:
        """The first output token that must obey the schema. None for never."""
        if not isinstance(self.expect.boundary, After):
            return 0 if self.expect.is_reasoning_end else None
        text = self.expect.boundary.after
        if text not in self.output:
            raise self.case.error(f"the tokenizer changes the output, so {text!r} is not in it")
        return self.span(self.output.index(text), len(text))[1]

    @cached_property
    def latest_boundary(self) -> int | None:
        """Whitespace after the closer may fall on either side."""
        texts, position = self.script.output_texts, self.boundary
        while position and position < len(texts) and texts[position].isspace():
            position += 1
        return position

    @cached_property
    def marker_spans(self) -> Spans:
        """The tokens of each marker in the output, quoted ones too."""
        found = _marker_pattern(self.model).finditer(self.output)
        return tuple(self.span(match.start(), len(match[0])) for match in found)

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        texts = self.script.output_texts
        answer = len(texts) if self.boundary is None else self.boundary
        markers = {index for span in self.marker_spans for index in range(*span)}

        def phase(index: int) -> Phase:
            return "answer" if index >= answer else "marker" if index in markers else "reasoning"

        return tuple(Token(text, phase(index)) for index, text in enumerate(texts))

    def span(self, start: int, length: int) -> tuple[int, int]:
        """The tokens that hold this stretch of the output's text."""
        return bisect_right(self._ends, start), bisect_left(self._ends, start + length) + 1

    def text(self, start: int, end: int | None = None) -> str:
        return "".join(self.script.output_texts[start:end])

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self.script.output_texts)))


@dataclass(frozen=True)
class Ending:
    """A termination entry on one model, for one row of the contract."""

    entry: TerminationEntry
    model: Model
    row: str

    @property
    def stop_ids(self) -> list[int]:
        return self.model.stop_ids[self.entry.stop == "second" :]


def _marker_pattern(model: Model) -> re.Pattern[str]:
    family = model.family
    texts = [*family.markers, *family.turn_starts, *(token.text for token in family.tokens)]
    texts += [family.tool_call] if family.tool_call else []
    return re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))))
