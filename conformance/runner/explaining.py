"""Replaying cases for `explain`: their results, and what happens to each token."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from ..checks.judging.adapt_case import for_api
from ..checks.judging.checked_subject import CheckedSubject, OtherPromptError, RequestRefusedError
from ..checks.judging.scripts import closer_in_slot
from ..checks.judging.violation import sampled_tokens
from ..core.errors import SubjectError, UnsupportedError
from ..core.results import Result, Walkthrough
from .runner import Runner
from .tasks import BackendTask, Task

_DRAFTS = 3


def walk_through(runner: Runner, tasks: Sequence[Task]) -> list[Walkthrough]:
    groups: dict[tuple[str, str, str], list[Task]] = defaultdict(list)
    for task in tasks:
        groups[task.case.name, task.parser, task.api].append(task)
    return [_walk(runner, group) for group in groups.values()]


def _walk(runner: Runner, tasks: list[Task]) -> Walkthrough:
    results = tuple(map(runner.run, tasks))
    first = tasks[0]
    if isinstance(first, BackendTask):
        return Walkthrough(results, first.case.entry.why)
    case = for_api(first.api, runner.tokenize(first.case))
    script, tokens = case.script, case.tokens
    # A crash is already among the results. The table of tokens then shows only their phases.
    with suppress(SubjectError, UnsupportedError, OtherPromptError, RequestRefusedError):
        gated = [r for r in results if r.check == "gate" and r.status not in ("error", "skip")]
        gated.sort(key=lambda result: not result.at_fault)
        if gated and gated[0].backend and _is_about_the_gate(results):
            config = runner.engine.with_backend(first.config, gated[0].backend)
            subject = CheckedSubject(runner.engine.subject(config, case.model), case)
            request = case.request_with_schema
            drafted = script.drafted(closer_in_slot(case, _DRAFTS, 1))
            records = subject.observe("masks", request, drafted).tokens
            tokens = sampled_tokens(case, script, records, case.boundary)
    why = first.case.entry.why
    return Walkthrough(results, why, case.prompt, tokens, script.ids, case.boundary)


def _is_about_the_gate(results: Sequence[Result]) -> bool:
    """The gate's steps would mislead a reader who looks for another check's failure."""
    at_fault = {result.check for result in results if result.at_fault}
    return not at_fault or "gate" in at_fault
