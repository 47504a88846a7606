"""The runner's view of vLLM or SGLang."""

from __future__ import annotations

import shutil
import sys
import tempfile
import weakref
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError, SubjectError, UnsupportedError
from ...exchange import Sight
from ..workers.adapter import Description, ModelFolder
from .process import WorkerProcess
from .proxies import SIGHTS, RemoteBackend, RemoteSubject

if TYPE_CHECKING:
    from ...suite.family import Family
    from ...tokenizing.model import Model


class RemoteEngine:
    """`python` is an interpreter that has the engine, or its environment's folder."""

    apis = ("chat",)

    def sights(self, api: str) -> frozenset[Sight]:
        return SIGHTS

    def __init__(self, name: str, python: str | Path | None = None) -> None:
        self._name = name
        self._scratch = Path(tempfile.mkdtemp(prefix="thinkcheck-"))
        self._latest: tuple[Model, ModelFolder] | None = None
        self._subjects: dict[tuple[str, ModelFolder, str | None], RemoteSubject] = {}
        self._plugins: dict[Path, list[str]] = {}
        interpreter = _interpreter(python)
        self.worker = WorkerProcess(name, interpreter, self._scratch)
        self._clean_up = weakref.finalize(self, _clean_up, self.worker, self._scratch)
        try:
            self._description: Description = self.worker.remember("adapter", "describe")
        except SubjectError as error:
            raise InputError(f"{interpreter}: cannot start {name} there: {error}") from error

    @property
    def label(self) -> str:
        return f"{self._name} {self._description.version}"

    def registered_parsers(self) -> list[str]:
        return sorted(self._description.parsers)

    def resolve_parser(self, spec: str) -> str:
        """A name that the engine registers, or a plugin as `file.py` or `file.py:NAME`."""
        file, colon, name = spec.rpartition(":")
        if spec.endswith(".py"):
            return self._plugin_parser(Path(spec), None)
        if colon and file.endswith(".py"):
            return self._plugin_parser(Path(file), name)
        return self._one_of(spec, "parser", self.registered_parsers())

    def fits(self, parser: str, family: Family) -> bool:
        return parser in family.engines.get(self._name, ())

    def resolve_backend(self, spec: str) -> str:
        return self._one_of(spec, "backend", list(self._description.backends))

    def default_backends(self, check: str) -> list[str]:
        return list(self._description.default_backends.get(check, ()))

    def subject(self, parser: str, model: Model, backend: str | None = None) -> RemoteSubject:
        key = (parser, self.folder(model), backend)
        return self._subjects.setdefault(key, RemoteSubject(self.worker, *key))

    def backend(self, name: str, model: Model) -> RemoteBackend:
        return RemoteBackend(self.worker, name, self.folder(model))

    def folder(self, model: Model) -> ModelFolder:
        if self._latest is None or self._latest[0] is not model:
            path = Path(tempfile.mkdtemp(dir=self._scratch))
            model.save(path)
            vocab_size = max(model.tokenizer.get_vocab().values()) + 1
            self._latest = model, ModelFolder.around(path, vocab_size, tuple(model.stop_ids))
        return self._latest[1]

    def close(self) -> None:
        self._clean_up()

    def _one_of(self, name: str, kind: str, known: list[str]) -> str:
        if name not in known:
            raise InputError(f"{self.label} has no {kind} `{name}`. It has: {', '.join(known)}")
        return name

    def load_plugin(self, file: Path) -> list[str]:
        """The names of the parsers that a plugin file registers."""
        if not file.is_file():
            raise InputError(f"{file}: no such file")
        path = file.resolve()
        if path not in self._plugins:
            try:
                self._plugins[path] = self.worker.remember("adapter", "load_plugin", str(path))
            except (SubjectError, UnsupportedError) as error:
                raise InputError(f"{file}: {self.label} cannot load it: {error}") from error
        return self._plugins[path]

    def _plugin_parser(self, file: Path, name: str | None) -> str:
        names = self.load_plugin(file)
        if name is None and len(names) == 1:
            return names[0]
        if name not in names:
            found = ", ".join(names) or "no parser"
            raise InputError(f"{file}: name one of its parsers as FILE:NAME. It registers {found}")
        return name


def _interpreter(python: str | Path | None) -> str:
    if python is None:
        return sys.executable
    return str(Path(python, "bin", "python") if Path(python).is_dir() else python)


def _clean_up(worker: WorkerProcess, scratch: Path) -> None:
    worker.stop()
    shutil.rmtree(scratch, ignore_errors=True)
