"""A case with its token ids, and the positions of the boundary and the markers among them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate
from typing import TypeVar

from ...core.exchange import Chunking, Request, Script
from ...core.results import Phase, Token
from ...core.text import tail
from ...formats.model import Model
from ...formats.tokenize_case import prompt_of, request_of, script_of
from ...suite.case_file import After, Expect, TerminationEntry
from ...suite.cases import Case

Spans = tuple[tuple[int, int], ...]
Variant = TypeVar("Variant")

_TAIL_CHARACTERS = 56


@dataclass(frozen=True, eq=False)
class TokenizedCase:
    """What a check gets. A subject gets only the request and the script, and no expectations."""

    source: Case
    model: Model
    request: Request
    script: Script
    drafts: int = 3  # speculative tokens per step, for a subject that is not checked exhaustively
    draw: int | None = None  # a random number from the fuzzer; see `select`
    has_uncertain_format: bool = False  # the expected split may not be what the model means
    template_refusal: str | None = None  # the template's error, if it refuses the request

    @classmethod
    def of(cls, case: Case, model: Model) -> TokenizedCase:
        prompt = prompt_of(case, model)
        script = script_of(case, model, tuple(model.encode(prompt.text)))
        return cls(case, model, request_of(case), script, template_refusal=prompt.refusal)

    @property
    def request_with_schema(self) -> Request:
        """A request that has a `response_format` is sent as it is."""
        if self.request.schema is not None:
            return self.request
        return self.request.with_schema(self.source.entry.answer_schema)

    @cached_property
    def own_chunking(self) -> Chunking:
        """The steps that the case gives as `chunks`. Empty if its script was changed since."""
        sizes = tuple(len(self.model.encode(chunk)) for chunk in self.source.entry.chunks)
        return sizes if sum(sizes) == len(self.script.output_ids) else ()

    def select(self, variants: list[Variant]) -> list[Variant]:
        """The chunkings or draftings to run: all of them, or the one that `draw` picks."""
        if self.draw is None:
            return variants
        return [variants[self.draw % len(variants)]]

    @property
    def is_ambiguous(self) -> bool:
        """True if engines may split the output in different ways. Losing text is still a fault."""
        return self.has_uncertain_format or self.source.entry.level == "advisory"

    @property
    def expect(self) -> Expect:
        return self.source.entry.expect

    @cached_property
    def prompt(self) -> str:
        return self.model.decode(list(self.script.prompt_ids))

    @property
    def prompt_tail(self) -> str:
        return tail(self.prompt, _TAIL_CHARACTERS)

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
            raise self.source.error(f"the tokenizer changes the output, so {text!r} is not in it")
        return self.span(self.output.index(text), len(text))[1]

    @property
    def ends_at_closer(self) -> bool:
        """Whether a closer in the output ends reasoning. A call or a bare answer can end it too."""
        before = self.text(0, self.boundary or 0)
        return any(closer in before for closer in self.model.family.closers)

    @cached_property
    def latest_boundary(self) -> int | None:
        """The schema may also start after the whitespace or the wrapper behind the closer."""
        texts, position = self.script.output_texts, self.boundary
        if begin := self.answer_markers.get("begin"):
            position = self.span(*begin)[1]
        while position and position < len(texts) and texts[position].isspace():
            position += 1
        return position

    @cached_property
    def answer_markers(self) -> dict[str, tuple[int, int]]:
        """The start and length in the output of the wrapper's `begin` and `end`, and `trailer`."""
        family, output, found = self.model.family, self.output, {}
        if family.trailer and output.endswith(family.trailer):
            found["trailer"] = len(output) - len(family.trailer), len(family.trailer)
        if family.wrapper and (answer := self.answer) is not None:
            begin, end = family.wrapper.begin.strip(), family.wrapper.end.rstrip()
            if answer.lstrip().startswith(begin):
                found["begin"] = len(output) - len(answer.lstrip()), len(begin)
            if end in answer:
                found["end"] = output.rindex(end), len(end)
        return found

    @cached_property
    def answer_end(self) -> int:
        """The first token after the answer's text, where the wrapper's end or a trailer begins."""
        ends = [
            self.span(*place)[0] for part, place in self.answer_markers.items() if part != "begin"
        ]
        return min(ends, default=len(self.script.output_ids))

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

    @cached_property
    def answer(self) -> str | None:
        """All text after the reasoning. None if the case does not say where the reasoning ends."""
        boundary = self.expect.boundary
        if not isinstance(boundary, After):
            return self.output if self.expect.is_reasoning_end else None
        end = self.output.index(boundary.after) + len(boundary.after)
        if self.output[:end].endswith(self.model.family.closers or ""):
            return self.output[end:]
        starts = self.model.family.tool_call if self.calls_a_tool else boundary.after
        return (
            self.output[end - len(starts) :] if starts and boundary.after.endswith(starts) else None
        )

    @property
    def tool_parser_input(self) -> str | None:
        """The content that a tool parser must get. None if unknown or if markers may be removed."""
        return None if self.model.family.is_framed else self.answer

    @cached_property
    def calls_a_tool(self) -> bool:
        marker = self.model.family.tool_call
        return bool(marker and marker in self.output)

    @cached_property
    def call_start(self) -> int:
        """The token at which the model must begin a forced call."""
        if self.latest_boundary is not None:
            return self.latest_boundary
        family = self.model.family
        head = self.output.partition(family.tool_call)[0] if family.tool_call else self.output
        before, header, _ = head.rpartition(family.turn_starts[0])
        # The call may be in a separate message, and then starts after that message's header.
        return self.span(len(before), len(header))[1] if header else 0

    @property
    def is_cut_off(self) -> bool:
        return self.script.stop_id is None

    @property
    def meets_a_stop_string(self) -> bool:
        return any(text in self.output for text in self.request.stop_strings)

    def needs_loss_check(self, *, split_failed: bool) -> bool:
        """True if lost text, and a stream that differs from the whole reply, need their own check.

        They do if a wrong split would only warn, or if the split passed but the case does not pin
        both the reasoning and the content.
        """
        if self.is_ambiguous:
            return True
        has_unplaced_text = self.expect.kept or (
            self.expect.tool_calls and self.tool_parser_input is None
        )
        return not split_failed and (len(self.expect.split) < 2 or bool(has_unplaced_text))

    def without_markers(self, text: str) -> str:
        return _marker_pattern(self.model).sub(" ", text)

    def span(self, start: int, length: int) -> tuple[int, int]:
        """The tokens that hold this stretch of the output's text."""
        return bisect_right(self._ends, start), bisect_left(self._ends, start + length) + 1

    def text(self, start: int, end: int | None = None) -> str:
        return "".join(self.script.output_texts[start:end])

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self.script.output_texts)))


@dataclass(frozen=True)
class TerminationCase:
    """A termination entry on one model, for one rule of the `termination` check."""

    entry: TerminationEntry
    model: Model
    row: str

    @property
    def stop_ids(self) -> list[int]:
        return self.model.stop_ids[1:] if self.entry.stop == "second" else self.model.stop_ids


def _marker_pattern(model: Model) -> re.Pattern[str]:
    family = model.family
    texts = [*family.markers, *family.turn_starts, *(token.text for token in family.tokens)]
    texts += [*family.other_markers, *([family.tool_call] if family.tool_call else [])]
    return _any_of(*texts)


@cache
def _any_of(*texts: str) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(texts, key=len, reverse=True))))
