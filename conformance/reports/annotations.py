"""GitHub Actions annotations: one workflow command for each cause."""

import os
from pathlib import Path

from ..guards.text import one_line
from ..results.run import Run
from .causes import Cause, group_by_cause
from .details import details
from .wording import headline, problems

_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def print_annotations(run: Run) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for line in annotations(run):
            print(line)


def annotations(run: Run) -> list[str]:
    """Worst first, since GitHub shows only the first ten errors and warnings of a step."""
    causes = [cause for cause in group_by_cause(run.results) if not cause.example.known]
    others = [_command("error", sentence, title="thinkcheck") for sentence in problems(run)]
    return [*map(_annotation, causes), *others]


def _annotation(cause: Cause) -> str:
    example = cause.example
    properties = {"title": headline(cause)}
    if example.file:
        properties |= {"file": _in_workspace(example.file), "line": str(example.line or 1)}
    return _command("error" if example.failed else "warning", details(example), **properties)


def _in_workspace(file: str) -> str:
    """GitHub finds a file by its path from the root of the repository."""
    path, workspace = Path.cwd() / file, os.environ.get("GITHUB_WORKSPACE")
    inside = workspace and path.is_relative_to(workspace)
    return path.relative_to(workspace or "").as_posix() if inside else file


def _command(level: str, message: str, **properties: str) -> str:
    pairs = (f"{name}={one_line(value).translate(_PROPERTY)}" for name, value in properties.items())
    return f"::{level} {','.join(pairs)}::{message.translate(_MESSAGE)}"
