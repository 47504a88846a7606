"""Sharing many families between two copies of a real engine. One leaves a core idle."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import groupby
from multiprocessing.connection import Connection

from ..results.run import Result
from .plan import Task
from .runner import Runner
from .side_by_side import run_side_by_side

# With fewer, starting a second engine costs about as much as it saves.
_FEWEST_FAMILIES = 5
# An engine takes up to 3 GB for a large tokenizer, so all of those go through one lane.
_LARGEST_IN_SECOND_LANE = 10_000_000


def run_in_lanes(runner: Runner, tasks: Sequence[Task]) -> Iterator[Result]:
    """One result for each task, in order. Whichever engine is free takes the next family."""
    families = [list(group) for _, group in groupby(tasks, lambda task: task.case.family.name)]
    if len(families) < _FEWEST_FAMILIES or (os.cpu_count() or 1) < 2:
        yield from run_side_by_side(runner, tasks)
        return
    waiting, done = deque(range(len(families))), dict[int, list[Result]]()
    with closing(_SecondLane(runner, families, waiting, done)) as second:
        for number in range(len(families)):
            while number not in done:
                if waiting:
                    done[taken := waiting.popleft()] = []
                    for result in run_side_by_side(runner, families[taken]):
                        done[taken].append(result)
                        second.attend(patience=0)
                else:
                    second.attend(patience=None)
            yield from done.pop(number)


class _SecondLane:
    """A process with an engine of its own. If it fails, its family goes back to the first lane."""

    def __init__(
        self,
        runner: Runner,
        families: list[list[Task]],
        waiting: deque[int],
        done: dict[int, list[Result]],
    ) -> None:
        self._runner, self._families, self._waiting, self._done = runner, families, waiting, done
        self._taken: int | None = None
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = multiprocessing.get_context("fork").Process(
                target=self._serve, args=(theirs,)
            )
            self._process.start()

    def attend(self, patience: float | None) -> None:
        """Take what it has finished, and give it the next family."""
        if self._pipe.closed or not self._pipe.poll(patience):
            return
        try:
            results, sources = self._pipe.recv()
            self._runner.sources |= sources
            if self._taken is not None:
                self._done[self._taken] = results
            self._taken = next(filter(self._is_light, self._waiting), None)
            if self._taken is not None:
                self._waiting.remove(self._taken)
                self._pipe.send(self._taken)
        except (EOFError, OSError):
            self._pipe.close()
            if self._taken is not None:
                self._waiting.appendleft(self._taken)

    def close(self) -> None:
        self._process.terminate()
        self._process.join()
        self._pipe.close()

    def _is_light(self, number: int) -> bool:
        family = self._families[number][0].case.family
        return self._runner.plan.tokenizer_bytes(family) <= _LARGEST_IN_SECOND_LANE

    def _serve(self, pipe: Connection) -> None:
        self._pipe.close()  # so that this process ends once the parent is gone
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # The first lane meets any error again, and reports it.
        with (
            suppress(KeyboardInterrupt, Exception),
            closing(Runner(self._runner.options)) as runner,
        ):
            results: list[Result] = []
            while True:
                pipe.send((results, runner.sources))
                results = list(run_side_by_side(runner, self._families[pipe.recv()]))
