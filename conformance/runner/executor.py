"""Running many tasks: which process gets which, and what happens if a process dies."""

from __future__ import annotations

import os
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from multiprocessing.connection import wait

from ..core.errors import HangError, InputError
from ..suite.family import Family
from .forked_worker import ForkedWorker, WorkerDiedError, WorkerOutcome
from .runner import Runner
from .tasks import Task
from .threads import run_in_threads

# Each process holds a tokenizer of its own, which can take most of a gigabyte.
_MOST_PROCESSES = 2
# With fewer families, starting a second engine costs about as much as it saves.
_FAMILIES_FOR_A_SECOND_ENGINE = 5
_IDS_OF_A_LARGE_STAND_IN = 100_000


class Executor:
    """Parser classes run in child processes. A real engine's requests are sent from threads.

    `fits_a_second_engine` says which families may run on a second copy of a real engine.
    """

    def __init__(
        self,
        runner: Runner,
        *,
        processes: int = _MOST_PROCESSES,
        fits_a_second_engine: Callable[[Family], bool] = lambda family: True,
    ) -> None:
        self._runner, self._fits_a_second_engine = runner, fits_a_second_engine
        self._processes = min(processes, os.cpu_count() or 1)
        self._workers: dict[int, ForkedWorker] = {}

    def run(self, tasks: Sequence[Task], timeout: float | None = None) -> Iterator[WorkerOutcome]:
        """One outcome for each task, in order. Outcomes do not depend on which process ran them.

        With `timeout`, a parser class counts as hung once no result has come for that many seconds.
        """
        self._runner.reset()
        if self._runner.engine.runs_in_process:
            return self._in_child_processes(tasks, timeout)
        families = [list(own) for _, own in groupby(tasks, lambda task: task.case.family.name)]
        if len(families) >= _FAMILIES_FOR_A_SECOND_ENGINE and self._processes > 1:
            return self._on_two_engines(families)
        return map(WorkerOutcome, run_in_threads(self._runner, tasks))

    def close(self) -> None:
        """Stop the child processes. A later `run` starts new ones."""
        while self._workers:
            self._workers.popitem()[1].close()

    def _in_child_processes(
        self, tasks: Sequence[Task], timeout: float | None
    ) -> Iterator[WorkerOutcome]:
        runner, owners = self._runner, _owners(tasks, self._processes)
        if any(worker.is_busy for worker in self._workers.values()):
            self.close()  # an earlier run was abandoned
        arrived: dict[int, deque[WorkerOutcome | InputError]] = {n: deque() for n in set(owners)}
        for number in arrived:
            own = [task for task, owner in zip(tasks, owners, strict=True) if owner == number]
            if number in self._workers:
                self._workers[number].submit(own)
            else:
                self._workers[number] = ForkedWorker(runner, own)
        for task, owner in zip(tasks, owners, strict=True):
            while not arrived[owner]:
                self._collect(arrived, timeout)
            outcome = arrived[owner].popleft()
            if isinstance(outcome, InputError):
                raise outcome
            if runner.has_given_up(task):  # the parser hung or exited in another process
                outcome = WorkerOutcome(runner.run(task))
            elif outcome.gave_up:
                runner.given_up[task.parser, task.backend] = outcome.gave_up
            yield outcome
        while any(worker.is_busy for worker in self._workers.values()):
            self._collect(arrived, None)  # the message that ends a batch may still be on its way

    def _collect(
        self, arrived: dict[int, deque[WorkerOutcome | InputError]], timeout: float | None
    ) -> None:
        busy = {w.fileno(): number for number, w in self._workers.items() if w.is_busy}
        ready = wait(list(busy), timeout)
        for descriptor, number in busy.items():
            worker = self._workers[number]
            if not ready:
                worker.restart(HangError("it hangs"))
            elif descriptor in ready:
                try:
                    arrived[number] += worker.receive()
                except WorkerDiedError as error:
                    worker.restart(error.cause)

    def _on_two_engines(self, families: list[list[Task]]) -> Iterator[WorkerOutcome]:
        """One engine leaves a core idle, so start a second. A free engine takes the next family."""
        waiting, done = deque(range(len(families))), dict[int, list[WorkerOutcome]]()

        def fits(number: int) -> bool:
            return self._fits_a_second_engine(families[number][0].case.family)

        with closing(_SecondEngine(self._runner, families, waiting, done, fits)) as second:
            for number in range(len(families)):
                while number not in done:
                    if not waiting:
                        second.poll(timeout=None)
                        continue
                    done[taken := waiting.popleft()] = []
                    for result in run_in_threads(self._runner, families[taken]):
                        done[taken].append(WorkerOutcome(result))
                        second.poll(timeout=0)
                yield from done.pop(number)


class _SecondEngine:
    """If this engine fails, its family goes back to the first engine, which reports any error."""

    def __init__(
        self,
        runner: Runner,
        families: list[list[Task]],
        waiting: deque[int],
        done: dict[int, list[WorkerOutcome]],
        fits: Callable[[int], bool],
    ) -> None:
        self._families, self._waiting, self._done, self._fits = families, waiting, done, fits
        self._taken: int | None = None
        self._outcomes: list[WorkerOutcome] = []
        self._has_failed = False
        self._worker = ForkedWorker(runner, [], own_engine=True)  # it replies once it has started

    def poll(self, timeout: float | None) -> None:
        """Collect the finished outcomes. If the worker is then idle, give it the next family."""
        if self._has_failed or not wait([self._worker.fileno()], timeout):
            return
        try:
            for outcome in self._worker.receive():
                if isinstance(outcome, InputError):
                    raise outcome
                self._outcomes.append(outcome)
        except (WorkerDiedError, InputError):
            self._has_failed = True
            if self._taken is not None:
                self._waiting.appendleft(self._taken)
            return
        if self._worker.is_busy:
            return
        if self._taken is not None:
            self._done[self._taken], self._outcomes = self._outcomes, []
        self._taken = next(filter(self._fits, self._waiting), None)
        if self._taken is not None:
            self._waiting.remove(self._taken)
            self._worker.submit(self._families[self._taken])

    def close(self) -> None:
        self._worker.close()


def _owners(tasks: Sequence[Task], processes: int) -> list[int]:
    """Which process runs each task. Each family, largest first, goes to the least loaded one.

    If there is only one family, its cases are shared out in that way.

    The load is estimated and not measured, so that each run shares its work in the same way.
    """
    names = [task.case.family.name for task in tasks]
    if len(set(names)) == 1:
        names = [task.case.entry.id for task in tasks]
    families = {name: task.case.family for name, task in zip(names, tasks, strict=True)}
    costs = Counter({name: n * _weight(families[name]) for name, n in Counter(names).items()})
    loads, owners = [0] * processes, {}
    for name, cost in costs.most_common():
        owners[name] = loads.index(min(loads))
        loads[owners[name]] += cost
    return [owners[name] for name in names]


def _weight(family: Family) -> int:
    """A closer of several tokens can be split in many more ways, and each way is replayed.

    A stand-in tokenizer that must have high ids is large, and so is slow to build.
    """
    is_whole = family.closer is None or any(token.text == family.closer for token in family.tokens)
    is_large = max(family.fixed_ids.values(), default=0) > _IDS_OF_A_LARGE_STAND_IN
    return (1 if is_whole else 3) + (2 if is_large else 0)
