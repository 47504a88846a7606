"""GitHub Actions annotations: one workflow command for each finding."""

import os
from collections.abc import Container
from pathlib import Path

from ..core.results import Finding, Result, Run
from ..core.text import one_line
from ..findings.grouping import results_by_finding
from .audit_answer import audit_answers
from .details import details
from .fix_status import FixStatuses
from .wording import finding_facts, headline, problems

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def print_annotations(run: Run) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for line in annotations(run):
            print(line)


def annotations(run: Run) -> list[str]:
    """Worst first, since GitHub shows only the first ten errors and warnings of a step."""
    blocking, fixes = {result.key for result in run.blocking}, FixStatuses(run)
    answers = [
        _command("notice", one_line(" ".join(answer.record.answer)), title=answer.heading)
        for answer in audit_answers(run)
    ]
    found = [
        _annotation(finding, results, blocking, fixes)
        for finding, results in results_by_finding(run)
        if not finding.known
    ]
    others = [_command("error", sentence, title="thinkcheck") for sentence in problems(run)]
    return [*answers, *found, *others]


def _annotation(
    finding: Finding,
    results: list[Result],
    blocking: Container[tuple[str, ...]],
    fixes: FixStatuses,
) -> str:
    """It is an error only if it fails the run."""
    example = min(results, key=lambda result: result.key not in blocking)
    message = f"{headline(results)}\n{details(example, finding_facts(finding, results, fixes))}"
    properties = {"title": finding.title}
    if example.file:
        properties |= {"file": _in_workspace(example.file), "line": str(example.line or 1)}
    return _command("error" if example.key in blocking else "warning", message, **properties)


def _in_workspace(file: str) -> str:
    """GitHub finds a file by its path from the root of the repository."""
    path, workspace = Path.cwd() / file, os.environ.get("GITHUB_WORKSPACE")
    inside = workspace and path.is_relative_to(workspace)
    return path.relative_to(workspace or "").as_posix() if inside else file


def _command(level: str, message: str, **properties: str) -> str:
    pairs = (
        f"{name}={one_line(value).translate(_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
    )
    return f"::{level} {','.join(pairs)}::{message.translate(_MESSAGE_ESCAPES)}"
