"""Running tasks in a child process, so that a parser that kills its process loses no result."""

from __future__ import annotations

import io
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from multiprocessing.connection import Connection
from typing import NamedTuple

from ..errors import InputError
from ..results.run import Result, TokenizerSource
from .plan import Task
from .runner import Runner
from .side_by_side import run_side_by_side


class Outcome(NamedTuple):
    result: Result
    printed: str = ""


def run_supervised(runner: Runner, tasks: Sequence[Task]) -> Iterator[Outcome]:
    """One outcome for each task, in order."""
    if runner.options.engine != "builtin":  # it has its own worker
        yield from map(Outcome, run_side_by_side(runner, tasks))
        return
    if not hasattr(os, "fork"):
        yield from (_run_quietly(runner, task) for task in tasks)
        return
    done = 0
    while done < len(tasks):
        reader, writer = multiprocessing.Pipe(duplex=False)
        context = multiprocessing.get_context("fork")
        child = context.Process(target=_serve, args=(runner, tasks[done:], reader, writer))
        child.start()
        writer.close()
        try:
            while done < len(tasks):
                message = reader.recv()
                if isinstance(message, InputError):
                    raise message
                if isinstance(message, dict):
                    runner.sources |= message
                else:
                    done += 1
                    yield message
        except EOFError:
            child.join()
            yield Outcome(runner.give_up(tasks[done], _ending(child.exitcode or 0)))
            done += 1
        finally:
            child.kill()
            child.join()
            reader.close()


def _serve(runner: Runner, tasks: Sequence[Task], reader: Connection, writer: Connection) -> None:
    reader.close()  # so that sending fails, and this process ends, once the parent is gone
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    sent: dict[str, TokenizerSource] = {}
    try:
        for task in tasks:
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
    return Outcome(result, printed.getvalue()[:200])


def _ending(exit_code: int) -> str:
    if exit_code < 0:
        return f"the process was killed by {signal.Signals(-exit_code).name}"
    return f"it exits the process, with status {exit_code}"
