"""A child process that runs tasks, so that a parser which kills its process loses no result."""

from __future__ import annotations

import ctypes
import io
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import RawValue
from typing import NamedTuple

from ..core import watchdog
from ..core.errors import BreakdownError, HangError, InputError, Skip
from ..core.own_errors import own_code
from ..core.process import describe_exit, fork
from ..core.results import Result
from ..core.time_limit import TimeLimit
from .runner import GivenUp, Runner
from .tasks import Task
from .threads import run_in_threads

# Waking the parent for each result would cost a tenth of the run.
_RESULTS_PER_MESSAGE = 64
_SECONDS_TO_STOP_AN_ENGINE = 30


class WorkerOutcome(NamedTuple):
    result: Result
    printed: str = ""  # the start of what the parser printed
    gave_up: Skip | None = None  # if the parser hung or exited here, the skip for its later tasks


class WorkerDiedError(Exception):
    def __init__(self, cause: BreakdownError) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass(frozen=True)
class _Batch:
    tasks: Sequence[Task]
    given_up: GivenUp
    start: int = 0  # the outcomes of the tasks before this one have arrived already
    crashes: dict[int, BreakdownError] = field(default_factory=dict)  # tasks that killed a process


class ForkedWorker:
    """The child inherits its first `tasks`, which is much quicker than sending them.

    With `own_engine`, the child starts a copy of the engine. Otherwise it inherits ours.
    """

    _batch: _Batch
    is_busy: bool

    def __init__(self, runner: Runner, tasks: Sequence[Task], *, own_engine: bool = False) -> None:
        self._runner, self._own_engine = runner, own_engine
        self._position = RawValue(ctypes.c_long)  # of the task that the child is running
        self._start(_Batch(tasks, dict(runner.given_up)))

    def fileno(self) -> int:
        """For `multiprocessing.connection.wait`."""
        return self._pipe.fileno()

    def submit(self, tasks: Sequence[Task]) -> None:
        self._assign(_Batch(tasks, dict(self._runner.given_up)))
        with suppress(ConnectionError):  # `receive` reports that the child is gone
            self._pipe.send(self._batch)

    def receive(self) -> list[WorkerOutcome | InputError]:
        """Wait for the next outcomes, in order. An InputError ends the batch."""
        try:
            outcomes, sources, is_last = self._pipe.recv()
        except (EOFError, OSError):  # OSError if the child died in the middle of a message
            raise WorkerDiedError(_cause_of(self._process.exit_status(wait=None) or 0)) from None
        self._runner.sources |= sources
        self.is_busy = not is_last
        batch, given_up = self._batch, dict(self._batch.given_up)
        for outcome in outcomes:
            if isinstance(outcome, WorkerOutcome) and outcome.gave_up:
                given_up[outcome.result.parser, outcome.result.backend] = outcome.gave_up
        self._batch = replace(batch, start=batch.start + len(outcomes), given_up=given_up)
        return list(outcomes)

    def restart(self, cause: BreakdownError) -> None:
        """Blame the task that was running, and let a new process finish the batch."""
        self.close()
        crashes = self._batch.crashes | {self._position.value: cause}
        self._start(replace(self._batch, crashes=crashes))

    def close(self) -> None:
        if self._own_engine and self._process.is_running:
            self._process.leader.terminate()  # so that it removes its engine's files
            self._process.exit_status(wait=_SECONDS_TO_STOP_AN_ENGINE)
        self._process.stop()
        self._pipe.close()

    def _start(self, batch: _Batch) -> None:
        self._assign(batch)
        self._pipe, childs_end = multiprocessing.Pipe()
        with childs_end:
            self._process = fork(lambda: self._serve(childs_end))

    def _assign(self, batch: _Batch) -> None:
        self._batch, self._position.value, self.is_busy = batch, batch.start, True

    # The rest runs in the child.

    def _serve(self, pipe: Connection) -> None:
        self._pipe.close()
        with suppress(EOFError, ConnectionError, KeyboardInterrupt), ExitStack() as stack:
            runner = self._runner
            if self._own_engine:
                signal.signal(signal.SIGTERM, signal.default_int_handler)
                stack.enter_context(suppress(InputError))  # the parent's engine does the work then
                runner = runner.on(runner.engine.copy())
                stack.callback(runner.engine.close)
            stack.enter_context(TimeLimit(0))  # only the outermost limit is slow to set
            self._answer(runner, self._batch, pipe)
            while True:
                self._answer(runner, pipe.recv(), pipe)

    def _answer(self, runner: Runner, batch: _Batch, pipe: Connection) -> None:
        runner.reset(batch.given_up)
        outcomes = self._outcomes(runner, batch)
        size = 1 if batch.crashes else _RESULTS_PER_MESSAGE  # another crash then repeats no task
        while True:
            message = list(islice(outcomes, size))
            pipe.send((message, runner.sources, len(message) < size))
            if len(message) < size:
                return

    def _outcomes(self, runner: Runner, batch: _Batch) -> Iterator[WorkerOutcome | InputError]:
        try:
            with own_code():
                if self._own_engine:
                    yield from map(WorkerOutcome, run_in_threads(runner, batch.tasks))
                    return
                for position in range(batch.start, len(batch.tasks)):
                    self._position.value = position
                    yield _run_quietly(runner, batch.tasks[position], batch.crashes.get(position))
        except InputError as error:
            yield error


def _run_quietly(runner: Runner, task: Task, crash: BreakdownError | None) -> WorkerOutcome:
    printed = io.StringIO()
    if crash:
        result = runner.crashed(task, crash)
    else:
        runner.model(task.case.family)  # load it first, so that its logs are not captured below
        with redirect_stdout(printed), redirect_stderr(printed):
            result = runner.run(task)
    gave_up = runner.has_given_up(task) if result.status == "error" else None
    return WorkerOutcome(result, printed.getvalue()[:200], gave_up)


def _cause_of(exit_status: int) -> BreakdownError:
    if exit_status == -signal.Signals[watchdog.KILL_SIGNAL]:
        return HangError("it hangs, in a call that cannot be interrupted")
    return BreakdownError(f"its process {describe_exit(exit_status)}", "exit")
