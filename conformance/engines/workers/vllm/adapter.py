"""What the worker may ask of vLLM."""

from __future__ import annotations

from . import platform  # noqa: F401

# isort: split
from pathlib import Path

import vllm
from vllm.reasoning import ReasoningParserManager
from vllm.utils.import_utils import import_from_path

from ....exchange import Observation, Request, Script
from ..adapter import Description, ModelFolder
from ..serve_command import ServeCommand, Serving
from . import flags, rehearsal, versions
from .grammars import VllmBackend
from .sharing import share_vocabularies
from .subject import DEFAULT_BACKEND, Deployments, VllmSubject


class Adapter:
    def __init__(self) -> None:
        share_vocabularies()
        rehearsal.rehearse()
        self._latest: Deployments | None = None

    def describe(self) -> Description:
        backends = versions.backend_names()
        return Description(
            version=vllm.__version__,
            parsers=tuple(_registered()),
            backends=backends,
            default_backends={"gate": (DEFAULT_BACKEND,), "termination": backends},
        )

    def load_plugin(self, path: str) -> list[str]:
        before = _registered()
        # vLLM's own loader calls this, but logs a failure and goes on without the parser.
        import_from_path(Path(path).stem, path)
        return [name for name, parser in _registered().items() if parser != before.get(name)]

    def subject(self, parser: str, model: ModelFolder) -> VllmSubject:
        deployments, serving = self._deployments(model), Serving(parser, backend=DEFAULT_BACKEND)
        deployments.server(serving)
        return VllmSubject(deployments, serving)

    def backend(self, name: str, model: ModelFolder) -> VllmBackend:
        return VllmBackend(name, model)

    def read_command(self, words: list[str]) -> ServeCommand:
        return flags.read(words)

    def sample(
        self, model: ModelFolder, serving: Serving, request: Request, script: Script
    ) -> Observation:
        return self._deployments(model).sample(serving, request, script)

    def _deployments(self, model: ModelFolder) -> Deployments:
        if self._latest and self._latest.model != model:
            self._latest.close()
            self._latest = None
        self._latest = self._latest or Deployments(model)
        return self._latest


def _registered() -> dict[str, object]:
    lazy, loaded = ReasoningParserManager.lazy_parsers, ReasoningParserManager.reasoning_parsers
    return {name: (lazy.get(name), loaded.get(name)) for name in (*lazy, *loaded)}
