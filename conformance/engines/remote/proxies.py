"""A subject, a backend and a matcher whose real selves live in a worker."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, cast

from ...errors import SubjectError, UnsupportedError
from ...exchange import Grammar, Observation, Request, Script, Sight
from ..workers.adapter import ModelFolder
from .process import WorkerLostError, WorkerProcess

# Each loss costs a start-up, so a parser that takes the worker down every time is given up.
LOSSES_IN_A_ROW = 3

SIGHTS: frozenset[Sight] = frozenset(("prompt", "reply", "stream", "masks"))

_handles = itertools.count()


class RemoteSubject:
    exhaustive = False

    def __init__(
        self, worker: WorkerProcess, parser: str, folder: ModelFolder, backend: str | None
    ) -> None:
        self._worker = worker
        self._backend = backend
        self._key = (parser, folder)
        self._losses = 0
        self._broken: Exception | None = None

    def lacks(self, sight: Sight, request: Request) -> str | None:
        return None if sight in SIGHTS else f"an engine does not show its parser's {sight}"

    def observe(self, sight: Sight, request: Request, script: Script) -> Observation:
        try:
            return cast(Observation, self._ask("observe", sight, request, script, self._backend))
        except UnsupportedError as error:
            return Observation(unseen=str(error))

    def _ask(self, *call: Any) -> Any:
        self._open()
        try:
            answer = self._worker.call("subject", *self._key, *call)
        except WorkerLostError as error:
            self._losses += 1
            if self._losses == LOSSES_IN_A_ROW:
                self._broken = SubjectError(f"not tried, after {self._losses} times: {error}")
            raise
        self._losses = 0
        return answer

    def _open(self) -> None:
        if self._broken is None:
            try:
                self._worker.call("open", *self._key, set_up=True)
            except (SubjectError, UnsupportedError) as error:
                self._broken = error
        if self._broken:
            raise self._broken.with_traceback(None)


class RemoteBackend:
    def __init__(self, worker: WorkerProcess, name: str, folder: ModelFolder) -> None:
        self._worker = worker
        self._key = (name, folder)

    def compile(self, grammar: Grammar) -> RemoteMatcher:
        handle = next(_handles)
        self._worker.call("compile", *self._key, grammar, handle, set_up=True)
        return RemoteMatcher(self._worker, handle)


class RemoteMatcher:
    def __init__(self, worker: WorkerProcess, handle: int) -> None:
        self._worker = worker
        self._handle = handle

    @property
    def stopped(self) -> bool:
        return cast(bool, self._ask("stopped"))

    @property
    def count(self) -> int | None:
        return cast(int | None, self._ask("count"))

    def accept(self, token_ids: Sequence[int]) -> bool:
        return cast(bool, self._ask("accept", list(token_ids)))

    def validate(self, token_ids: Sequence[int]) -> list[int]:
        return cast(list[int], self._ask("validate", list(token_ids)))

    def rollback(self, count: int) -> None:
        self._ask("rollback", count)

    def reset(self) -> None:
        self._ask("reset")

    def mask(self) -> bytes:
        return cast(bytes, self._ask("mask"))

    def _ask(self, *call: Any) -> Any:
        return self._worker.call("matcher", self._handle, *call)
