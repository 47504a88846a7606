"""`thinkcheck run`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from ...core.errors import InputError, OwnError
from ...core.text import counted, quoted
from ...suite.options import Options
from ..option_values import ReportOptions
from ..planning import start_plan
from ..reporting import report_and_exit
from ..typer_options import with_report_options, with_run_options

if TYPE_CHECKING:
    from ...core.results import Run
    from ...runner.forked_worker import WorkerOutcome
    from ...runner.tasks import Task


@with_run_options("run")
@with_report_options("run")
def command(options: Options, reports: ReportOptions) -> None:
    """Check that parsers tell a model's reasoning from its answer.

    Exits 0 if the checks pass, 1 if a fault was found, and 2 if there is no verdict.
    """
    publication = reports.prepare()
    report_and_exit(publication, _run(options), verbose=reports.verbose)


def _run(options: Options) -> Run:
    from ...reports.terminal import Terminal

    stderr = Terminal(stderr=True)
    results = []
    first_prints: dict[str, str] = {}  # for each parser that prints: where, and what
    errors: list[InputError] = []
    with closing(start_plan(options)) as plan, closing(plan.executor()) as executor:
        with stderr.waiting("Preparing the cases"):
            tasks, is_real = plan.tasks(), plan.engine.id.is_real
        with stderr.progress(len(tasks), tasks[0].case.family.name) as update_progress:
            outcomes = executor.run(tasks)
            if is_real:
                outcomes = _until_stopped(outcomes, tasks, errors.append)
            for done, (result, printed, _) in enumerate(outcomes, start=1):
                results.append(result)
                if printed and result.parser not in first_prints:
                    case = f"{result.family}/{result.case}"
                    first_prints[result.parser] = f"{case}: {quoted(printed)}"
                next_family = tasks[min(done, len(tasks) - 1)].case.family.name
                update_progress(done, next_family)
                if next_family != result.family and is_real and not stderr.is_interactive:
                    stderr.line(f"thinkcheck: {done} of {len(tasks)} done; next is {next_family}")
        if errors and isinstance(errors[0], OwnError):
            # Our failure may have caused this family's earlier failures too, so none is reported.
            stopped_at = tasks[len(results)].case.family.name
            results = [result for result in results if result.family != stopped_at]
        with stderr.waiting("Grouping the results"):
            run = plan.summarize(results)
    for parser, text in first_prints.items():
        stderr.line(f"thinkcheck: {parser} prints, first on {text} (`explain` shows all of it)")
    if errors:
        missing = counted(len(tasks) - len(results), "planned check")
        return run.stopped_by(errors[0], f"{missing} gave no result: {errors[0]}")
    return run


def _until_stopped(
    outcomes: Iterator[WorkerOutcome], tasks: Sequence[Task], on_error: Callable[[InputError], None]
) -> Iterator[WorkerOutcome]:
    """If a real engine cannot serve a later family, stop and keep the results so far."""
    done = 0
    try:
        for outcome in outcomes:
            yield outcome
            done += 1
    except InputError as error:
        if tasks[done].case.family is tasks[0].case.family:
            raise
        on_error(error)
