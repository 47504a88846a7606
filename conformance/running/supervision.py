"""Running tasks in child processes, so that a parser that kills its process loses no result."""

from __future__ import annotations

import gc
import io
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

from ..errors import InputError
from ..guards import watchdog
from ..results.run import Result, TokenizerSource
from .lanes import run_in_lanes
from .plan import Task
from .runner import Runner

# Each holds a tokenizer of its own, which can take most of a gigabyte.
_MOST_CHILDREN = 2


class Outcome(NamedTuple):
    result: Result
    printed: str = ""
    fatal: bool = False  # the parser hung, or ended the process


def run_supervised(runner: Runner, tasks: Sequence[Task]) -> Iterator[Outcome]:
    """One outcome for each task, in order, and the same however the work is shared."""
    if runner.options.engine != "builtin":  # it has its own worker
        yield from map(Outcome, run_in_lanes(runner, tasks))
        return
    if not hasattr(os, "fork"):
        yield from (_run_quietly(runner, task) for task in tasks)
        return
    gc.freeze()  # or a child's collector would touch, and so copy, every page of its parent
    shares = _shares(tasks, min(os.cpu_count() or 1, _MOST_CHILDREN))
    with ExitStack() as stack:
        children = {
            share: stack.enter_context(closing(_Child(runner, tasks, shares, share)))
            for share in set(shares)
        }
        for task, share in zip(tasks, shares, strict=True):
            while not children[share].arrived:
                busy = {child.reader: child for child in children.values() if child.waiting}
                for reader in wait(list(busy)):
                    busy[reader].receive()  # type: ignore[index]
            outcome = children[share].arrived.popleft()
            if isinstance(outcome, InputError):
                raise outcome
            if runner.has_given_up(task):  # the other child could not know
                outcome = Outcome(runner.run(task))
            elif outcome.fatal:
                runner.give_up(task, outcome.result.message)
            yield outcome


def _shares(tasks: Sequence[Task], count: int) -> list[int]:
    """Which child runs each task. They take turns by family, or by case if there is one family."""
    names = [task.case.family.name for task in tasks]
    if len(set(names)) == 1:
        names = [task.case.entry.id for task in tasks]
    turns = {name: number % count for number, name in enumerate(dict.fromkeys(names))}
    return [turns[name] for name in names]


class _Child:
    """A process that works through its share, and is replaced if it dies."""

    def __init__(
        self, runner: Runner, tasks: Sequence[Task], shares: list[int], share: int
    ) -> None:
        self._runner = runner
        self.waiting = deque(t for t, owner in zip(tasks, shares, strict=True) if owner == share)
        self.arrived: deque[Outcome | InputError] = deque()
        self._deaths: list[tuple[Task, str]] = []
        self._start()

    def receive(self) -> None:
        try:
            message = self.reader.recv()
        except EOFError:
            self._process.join()
            death = self.waiting.popleft(), _ending(self._process.exitcode or 0)
            self._deaths.append(death)
            self.arrived.append(Outcome(self._runner.crashed(*death), fatal=True))
            self.close()
            self._start()
            return
        if isinstance(message, dict):
            self._runner.sources |= message
            return
        self.arrived.append(message)
        self.waiting.popleft()
        if isinstance(message, InputError):
            self.waiting.clear()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.reader.close()

    def _start(self) -> None:
        self.reader, writer = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=(writer,)
        )
        self._process.start()
        writer.close()

    def _serve(self, writer: Connection) -> None:
        self.reader.close()  # so that sending fails, and this process ends, once the parent is gone
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
        runner, sent = self._runner, dict[str, TokenizerSource]()
        for death in self._deaths:
            runner.give_up(*death)
        try:
            for task in self.waiting:
                if task.case.family.name not in sent:
                    runner.model(task.case.family)
                    writer.send(sent := dict(runner.sources))
                writer.send(_run_quietly(runner, task))
        except InputError as error:
            writer.send(error)
        except BrokenPipeError:
            pass


def _run_quietly(runner: Runner, task: Task) -> Outcome:
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        result = runner.run(task)
    fatal = result.status == "error" and bool(runner.has_given_up(task))
    return Outcome(result, printed.getvalue()[:200], fatal)


def _ending(exit_code: int) -> str:
    if exit_code == -signal.Signals[watchdog.VERDICT]:
        return "it hangs, in a call that cannot be interrupted"
    if exit_code < 0:
        return f"the process was killed by {signal.Signals(-exit_code).name}"
    return f"it exits the process, with status {exit_code}"
