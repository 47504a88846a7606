"""Running a real engine's tasks at once, as its clients would send them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import cast

from ..checks import CHECKS
from ..engines.remote.servers import SIDE_BY_SIDE
from ..results.run import Result
from ..suite.cases import Case
from .plan import Task
from .runner import Runner


def run_side_by_side(runner: Runner, tasks: Sequence[Task]) -> Iterator[Result]:
    """One result for each task, in order. Only the tasks of one family run together."""
    for (_, sends_requests), group in groupby(tasks, _batch):
        batch = list(group)
        if not sends_requests:
            yield from map(runner.run, batch)
            continue
        for task in batch:  # a template's time limit holds only in this thread
            runner.trial(cast(Case, task.case))
        pool = ThreadPoolExecutor(SIDE_BY_SIDE)
        try:
            yield from pool.map(runner.run, batch)
        finally:  # after Ctrl-C, requests under way end when the engine is closed
            pool.shutdown(wait=False, cancel_futures=True)


def _batch(task: Task) -> tuple[str, bool]:
    return task.case.family.name, CHECKS[task.check].about == "parser"
