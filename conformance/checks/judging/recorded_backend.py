"""A grammar backend that writes down its calls, so that a finding can show grammar and tokens."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...core.exchange import Grammar
from ...core.results import Evidence, Token
from ...core.trace import TraceStep
from ...engines.grammars.protocol import Backend, Matcher
from ...formats.model import Model


class RecordedBackend:
    """It keeps only the calls to the newest matcher, because those are enough to repeat a fault."""

    def __init__(self, backend: Backend, model: Model) -> None:
        self._backend, self._model = backend, model
        self._grammar: Grammar | None = None
        self._calls: list[tuple[str, tuple[int, ...], object]] = []

    def compile(self, grammar: Grammar) -> Matcher:
        self._grammar, self._calls = grammar, []
        return _RecordedMatcher(self._backend.compile(grammar), self._calls.append)

    def with_calls(self, found: Evidence, ids: Sequence[int]) -> Evidence:
        """The evidence with the grammar, these tokens, and the calls. The last call is wrong."""
        model = self._model
        steps = [TraceStep("compile", _as_json(self._grammar), (), "")]
        for method, given, returned in self._calls:
            shown = "" if returned is None else str(returned)
            steps.append(TraceStep(method, model.decode(list(given)), given, shown))
        steps[-1] = replace(steps[-1], mistake=f"it breaks the rule that {found.expected}")
        tokens = (
            Token(model.decode([one]), "stop" if one in model.stop_ids else "answer") for one in ids
        )
        return replace(found, tokens=tuple(tokens), trace=tuple(steps))


class _RecordedMatcher:
    def __init__(
        self, matcher: Matcher, record: Callable[[tuple[str, tuple[int, ...], object]], None]
    ) -> None:
        self._matcher, self._record = matcher, record

    @property
    def stopped(self) -> bool:
        stopped = self._matcher.stopped
        self._record(("stopped", (), stopped))
        return stopped

    @property
    def count(self) -> int | None:
        if (count := self._matcher.count) is not None:
            self._record(("count", (), count))
        return count

    def accept(self, token_ids: Sequence[int]) -> bool:
        accepted = self._matcher.accept(token_ids)
        self._record(("accept", tuple(token_ids), accepted))
        return accepted

    def validate(self, token_ids: Sequence[int]) -> list[int]:
        valid = self._matcher.validate(token_ids)
        self._record(("validate", tuple(token_ids), valid))
        return valid

    def rollback(self, count: int) -> None:
        self._matcher.rollback(count)
        self._record((f"rollback({count})", (), None))

    def reset(self) -> None:
        self._matcher.reset()
        self._record(("reset", (), None))

    def mask(self) -> bytes:
        return self._matcher.mask()


def _as_json(grammar: Grammar | None) -> str:
    """A plain grammar is its JSON Schema. A tagged one also has the text around each call."""
    if grammar is None:
        return ""
    tag = {"trigger": grammar.trigger, "begin": grammar.begin, "end": grammar.end}
    shown = {**tag, "schema": grammar.schema} if grammar.trigger else grammar.schema
    return json.dumps(shown, ensure_ascii=False)
