"""The report files that a run was asked for."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..guards.files import require_writable, write_atomically
from ..results.run import Run
from .html import to_html
from .junit import to_junit
from .markdown import to_markdown
from .results_file import to_json

_FORMATS = {"json": to_json, "junit": to_junit, "markdown": to_markdown, "html": to_html}


@dataclass(frozen=True)
class Outputs:
    json: Path | None = None
    junit: Path | None = None
    markdown: Path | None = None
    html: Path | None = None

    @property
    def paths(self) -> dict[str, Path]:
        """The path of each format that was asked for."""
        return {name: path for name in _FORMATS if (path := getattr(self, name))}

    def require_writable(self) -> None:
        """Call this before the run, so that a bad path costs no work."""
        taken: dict[Path, str] = {}
        for name, path in self.paths.items():
            require_writable(path)
            if (first := taken.setdefault(path.resolve(), name)) != name:
                raise InputError(f"{path}: named for both the {first} and the {name} report")

    def require_apart_from(self, source: Path) -> None:
        """Refuse to write a report over a file that the run reads."""
        for name, path in self.paths.items():
            if path.resolve() == source.resolve():
                raise InputError(f"{path}: the {name} report would overwrite this input")

    def write(self, run: Run) -> None:
        for name, path in self.paths.items():
            write_atomically(path, _FORMATS[name](run))
