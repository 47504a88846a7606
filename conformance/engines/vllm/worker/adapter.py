"""The worker's adapter for vLLM."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import vllm
from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
from vllm.reasoning import ReasoningParserManager
from vllm.tool_parsers import ToolParserManager
from vllm.utils.import_utils import import_from_path

from ....core.errors import UnsupportedError
from ....core.exchange import HttpError, Request
from ...worker import harmony, server_log
from ...worker.adapter import Address, Description, ModelFolder, require_fields
from ...worker.checkout import commit_of
from ...worker.script_store import DecodeTrace, ScriptedRequest
from ...worker.serve_command import ServeCommand, ServerConfig
from ...worker.start_up import start_server
from . import flags, harmony_models, sharing, smoke_test, stub_model, versions
from .grammars import VllmBackend
from .offline import SAMPLING_FIELDS, Offline
from .server import Server

EngineT = TypeVar("EngineT", Server, Offline)


class Adapter:
    def __init__(self) -> None:
        self._model: ModelFolder | None = None
        # Both are keyed by the repr of their ServerConfig.
        self._servers: dict[str, Server] = {}
        self._offline_engines: dict[str, Offline] = {}
        sharing.share_vocabularies()
        versions.import_ahead()
        flags.parse([])  # builds vLLM's argument parser, once for all servers
        gc.freeze()  # these objects are never freed, and scanning them takes a second
        smoke_test.check_hooks()

    def describe(self) -> Description:
        backends = versions.backend_names()
        return Description(
            version=vllm.__version__,
            parsers=tuple(_registered()),
            tool_parsers=tuple(ToolParserManager.list_registered()),
            backends=backends,
            default_backends={"gate": ("xgrammar",), "termination": backends},
            apis=versions.apis(),
            commit=commit_of("vllm"),
        )

    def load_plugin(self, path: str) -> list[str]:
        self._stop_engines()  # they were forked without it
        before = _registered()
        # vLLM's own loader calls this, but logs a failure and goes on without the parser.
        import_from_path(Path(path).stem, path)
        return [name for name, parser in _registered().items() if parser != before.get(name)]

    def serve(self, model: ModelFolder, server_config: ServerConfig) -> Address:
        if server_config.front_end not in versions.apis():
            raise UnsupportedError(
                "unsupported-setup",
                f"this vLLM has no {server_config.front_end} front end to check",
            )
        is_harmony_in_rust = (
            server_config.front_end == "rust" and model.model_type == harmony.MODEL_TYPE
        )
        if is_harmony_in_rust and versions.RUST_REFUSES_HARMONY_PARSERS:
            server_config = harmony_models.without_harmony_parsers(server_config)
        return self._engine(self._servers, smoke_test.checked_server, model, server_config).address

    def admit(
        self, model: ModelFolder, server_config: ServerConfig, request: Request
    ) -> tuple[ServerConfig, Request]:
        offline = request.api == "offline"
        require_fields(request, SAMPLING_FIELDS if offline else ChatCompletionRequest.model_fields)
        return server_config, request

    def log_tail(self, address: Address) -> str:
        for server in self._servers.values():
            server.healthy()  # waits for the log: a server may log an error only after its reply
        return server_log.cause_of_crash(server_log.log_of(address))

    def generate(
        self,
        model: ModelFolder,
        server_config: ServerConfig,
        request: Request,
        scripted_request: ScriptedRequest,
    ) -> DecodeTrace | HttpError:
        engine = self._engine(self._offline_engines, Offline, model, server_config)
        return engine.generate(request, scripted_request)

    def backend(self, name: str, model: ModelFolder) -> VllmBackend:
        self._switch_to(model)
        return VllmBackend(name, model)

    def read_command(self, words: list[str], variables: dict[str, str]) -> ServeCommand:
        return flags.read(words, variables)

    def detect_parsers(self, model: ModelFolder, server_config: ServerConfig) -> ServerConfig:
        return harmony_models.with_implied_parser(model, server_config)

    def _engine(
        self,
        running: dict[str, EngineT],
        start: Callable[[ModelFolder, ServerConfig], EngineT],
        model: ModelFolder,
        server_config: ServerConfig,
    ) -> EngineT:
        """The engine in `running` with this config. It is started if it is missing or unhealthy."""
        self._switch_to(model)
        key = repr(server_config)
        if key in running and not running[key].healthy():
            running.pop(key).stop()
        if key not in running:
            if server_config.reasoning_parser == "mistral":
                raise UnsupportedError(
                    "unsupported-setup",
                    "vLLM serves Mistral models with Mistral's own tokenizer files",
                )
            if harmony_models.is_needed(model, server_config):
                harmony_models.provide_vocabulary(model.path)
            sharing.fill_cache(model)
            running[key] = start_server(partial(start, model), server_config)
        return running[key]

    def _switch_to(self, model: ModelFolder) -> None:
        if model != self._model:
            self._stop_engines()
            sharing.clear_caches()
            stub_model.register(model)
            self._model = model

    def _stop_engines(self) -> None:
        for running in (self._servers, self._offline_engines):
            while running:
                running.popitem()[1].stop()


def _registered() -> dict[str, object]:
    """Where each registered parser comes from. Lazily loading one of vLLM's does not change it."""
    lazy, loaded = ReasoningParserManager.lazy_parsers, ReasoningParserManager.reasoning_parsers
    added = {name: kind for name, kind in loaded.items() if not kind.__module__.startswith("vllm.")}
    for name, (module, class_name) in lazy.items():
        if not module.startswith("vllm."):  # two plugin files may have one name
            added.setdefault(name, getattr(sys.modules.get(module), class_name, None))
    return {name: (lazy.get(name), added.get(name)) for name in (*lazy, *loaded)}
