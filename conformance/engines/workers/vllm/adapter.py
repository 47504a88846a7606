"""What the worker may ask of vLLM."""

from __future__ import annotations

from . import platform  # noqa: F401

# isort: split
from pathlib import Path

import vllm
from vllm.reasoning import ReasoningParserManager
from vllm.utils.import_utils import import_from_path

from ..adapter import Description, ModelFolder
from . import versions
from .grammars import VllmBackend
from .sharing import share_tokenizers
from .subject import DEFAULT_BACKEND, Deployment


class Adapter:
    def __init__(self) -> None:
        share_tokenizers()
        self._deployment: Deployment | None = None

    def describe(self) -> Description:
        backends = versions.backend_names()
        return Description(
            version=vllm.__version__,
            checks=("template", "prompt", "split", "stream", "gate", "termination"),
            parsers=tuple(ReasoningParserManager.list_registered()),
            backends=backends,
            default_backends={"gate": (DEFAULT_BACKEND,), "termination": backends},
        )

    def load_plugin(self, path: str) -> list[str]:
        before = _registered()
        # vLLM's own loader calls this, then logs any failure and goes on without the parser.
        import_from_path(Path(path).stem, path)
        return [name for name, parser in _registered().items() if parser != before.get(name)]

    def backend(self, name: str, model: ModelFolder) -> VllmBackend:
        return VllmBackend(name, model)

    def subject(self, parser: str, model: ModelFolder) -> Deployment:
        if self._deployment:
            self._deployment.close()
        self._deployment = Deployment(model, ("--reasoning-parser", parser))
        return self._deployment


def _registered() -> dict[str, object]:
    lazy, loaded = ReasoningParserManager.lazy_parsers, ReasoningParserManager.reasoning_parsers
    return {name: (lazy.get(name), loaded.get(name)) for name in (*lazy, *loaded)}
