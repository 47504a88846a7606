"""A grammar backend must stop at its stop token. docs/checks.md has a table of the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..core.errors import Skip
from ..core.exchange import Grammar
from ..core.faults import Fault
from ..core.results import Evidence
from ..engines.grammars.protocol import Backend, Matcher
from .judging.check import Check
from .judging.recorded_backend import RecordedBackend
from .judging.scripts import DRAFT_SIZES
from .judging.tokenized_case import TerminationCase
from .judging.violation import Violation

# A description of a call to the backend, its expected result, and its actual result.
Claim = tuple[str, object, object]


@dataclass(frozen=True)
class Document:
    backend: Backend
    grammar: Grammar
    ids: list[int]  # with the stop token
    invalid: list[int]
    extra: int  # an ordinary token, for a draft model to guess after the stop

    def matcher(self, accepted: list[int]) -> Matcher:
        matcher = self.backend.compile(self.grammar)
        if accepted and not matcher.accept(accepted):
            raise _ValidTextRefusedError
        return matcher

    def batches(self) -> Iterator[tuple[str, list[int], list[int], list[int]]]:
        """Put the stop token in each slot of a batch.

        Yields a description, the tokens accepted earlier, the batch up to and including the stop
        token, and the rest of the batch.
        """
        for size in DRAFT_SIZES:
            for slot in range(min(size + 1, len(self.ids))):
                before, valid = self.ids[: -slot - 1], self.ids[-slot - 1 :]
                rest = [self.extra, self.ids[-1]] * size
                where = f"the stop token in slot {slot} of {size + 1}"
                yield where, before, valid, rest[: size - slot]


class _ValidTextRefusedError(Exception):
    pass


def _state(when: str, matcher: Matcher, *, stopped: bool, count: int) -> Iterator[Claim]:
    yield f"{when}, `stopped`", stopped, matcher.stopped
    if (counted := matcher.count) is not None:
        yield f"{when}, `count`", count, counted


def _stop_mid_batch(document: Document) -> Iterator[Claim]:
    for where, before, valid, rest in document.batches():
        matcher = document.matcher(before)
        yield f"accept, with {where},", True, matcher.accept(valid + rest)
        yield from _state(f"with {where}", matcher, stopped=True, count=len(document.ids))


def _validate_mid_batch(document: Document) -> Iterator[Claim]:
    for where, before, valid, rest in document.batches():
        matcher = document.matcher(before)
        yield f"validate, with {where},", valid, matcher.validate(valid + rest)
        yield from _state("after validating", matcher, stopped=False, count=len(before))
        yield "accept, for the tokens just validated,", True, matcher.accept(valid)


def _accept_after_stop(document: Document) -> Iterator[Claim]:
    matcher = document.matcher(document.ids)
    for token in (document.extra, document.ids[-1]):
        yield "accept, after the stop,", True, matcher.accept([token])
        yield from _state("after that", matcher, stopped=True, count=len(document.ids))


def _validate_after_stop(document: Document) -> Iterator[Claim]:
    matcher = document.matcher(document.ids)
    for token in (document.extra, document.ids[-1]):
        yield "validate, after the stop,", [], matcher.validate([token])


def _rollback_after_stop(document: Document) -> Iterator[Claim]:
    matcher = document.matcher(document.ids)
    matcher.rollback(1)
    yield from _state("after a rollback", matcher, stopped=False, count=len(document.ids) - 1)
    yield "accept, for the stop token again,", True, matcher.accept(document.ids[-1:])
    yield from _state("after the second stop", matcher, stopped=True, count=len(document.ids))


def _reset_after_stop(document: Document) -> Iterator[Claim]:
    matcher = document.matcher(document.ids)
    matcher.reset()
    yield from _state("after a reset", matcher, stopped=False, count=0)
    yield "accept, for a second document,", True, matcher.accept(document.ids)
    yield from _state("after it", matcher, stopped=True, count=len(document.ids))


def _refused_token(document: Document) -> Iterator[Claim]:
    for batch in (document.invalid, document.invalid + document.ids[-1:]):
        kept = len(document.matcher([]).validate(batch))
        yield "whether validate stops within invalid text", True, kept < len(document.invalid)
        matcher = document.matcher([])
        yield "accept, for invalid text,", False, matcher.accept(batch)
        counted = matcher.count or 0
        yield "whether `count` leaves out the refused token", True, counted <= kept


RULES: dict[str, Callable[[Document], Iterator[Claim]]] = {
    "stop-mid-batch": _stop_mid_batch,
    "validate-mid-batch": _validate_mid_batch,
    "accept-after-stop": _accept_after_stop,
    "validate-after-stop": _validate_after_stop,
    "rollback-after-stop": _rollback_after_stop,
    "reset-after-stop": _reset_after_stop,
    "refused-token": _refused_token,
}

_ADVICE = "Stop at the stop token and ignore what follows it, until a rollback or a reset."


def _skip_if_no_stop_token(case: TerminationCase) -> Skip | None:
    return None if case.stop_ids else Skip("not-applicable", "the model has one stop token")


@Check(
    "termination",
    "a grammar backend stops at its stop token",
    rank=70,
    about="backend",
    for_each_backend=True,
    rows=tuple(RULES),
    skip_reason=_skip_if_no_stop_token,
)
def check_termination(case: TerminationCase, backend: Backend) -> Violation | None:
    entry, model, rule, tag = case.entry, case.model, case.row, case.entry.tag
    grammar = Grammar(entry.json_schema, *((tag.trigger, tag.begin, tag.end) if tag else ()))
    ids, invalid = [*model.encode(entry.output), case.stop_ids[0]], model.encode(entry.invalid)
    recorded = RecordedBackend(backend, model)
    document = Document(recorded, grammar, ids, invalid, extra=model.encode("x")[0])
    try:
        for call, wanted, seen in RULES[rule](document):
            if seen != wanted:
                advice = "Report a refusal to the engine." if rule == "refused-token" else _ADVICE
                found = Evidence(f"{call} gives {wanted}", str(seen), advice)
                tokens = invalid if rule == "refused-token" else ids
                return Violation(Fault.TERMINATION, recorded.with_calls(found, tokens))
    except _ValidTextRefusedError:
        advice = "Check that `output` fits the schema, and that the backend knows each stop token."
        found = Evidence("the document and its stop token are accepted", "a refusal", advice)
        return Violation(Fault.ANSWER_REFUSED, recorded.with_calls(found, ids))
    return None
