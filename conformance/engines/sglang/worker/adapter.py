"""The worker's adapter for SGLang."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from sglang import __version__
from sglang.srt.entrypoints.openai.protocol import ChatCompletionRequest
from sglang.srt.function_call.function_call_parser import FunctionCallParser
from sglang.srt.parser.reasoning_parser import ReasoningParser

from ....core.errors import InputError, UnsupportedError
from ....core.exchange import Request
from ...worker import harmony
from ...worker.adapter import Address, Description, ModelFolder, require_fields
from ...worker.checkout import commit_of
from ...worker.serve_command import ServeCommand, ServerConfig
from ...worker.server_log import cause_of_crash, log_of
from ...worker.start_up import StartError, start_server, without_parsers
from . import flags, plugins
from .backends import SglangBackend
from .launch import LoadedModel
from .server import Server
from .smoke_test import run_smoke_test

# SGLang's outlines backend can neither stop nor roll back, so the termination contract cannot
# apply.
BACKENDS = ("xgrammar", "llguidance")


class Adapter:
    def __init__(self) -> None:
        self._model: LoadedModel | None = None
        self._servers: dict[str, Server] = {}
        self._has_plugin = False

    def describe(self) -> Description:
        return Description(
            version=__version__,
            commit=commit_of("sglang"),
            parsers=tuple(ReasoningParser.DetectorMap),
            tool_parsers=tuple(FunctionCallParser.ToolCallParserEnum),
            backends=BACKENDS,
            default_backends={"gate": BACKENDS[:1], "termination": BACKENDS},
            apis={"python": ("chat", "completions", "responses", "messages", "ollama")},
        )

    def load_plugin(self, path: str) -> list[str]:
        if self._has_plugin:  # SGLang applies hooks to a function only once
            raise InputError(f"{path}: only one plugin can be checked in a run on SGLang")
        self._stop_servers()  # they were forked without it
        before = dict(ReasoningParser.DetectorMap)
        plugins.load(Path(path))
        self._has_plugin = True
        flags.forget_choices()
        parsers = ReasoningParser.DetectorMap.items()
        return [name for name, parser in parsers if parser is not before.get(name)]

    def serve(self, model: ModelFolder, server_config: ServerConfig) -> Address:
        if server_config.front_end != "python":
            raise UnsupportedError(
                "unsupported-setup", "only SGLang's Python front end can serve a scripted model"
            )
        if server_config.enable_in_reasoning or server_config.content_format != "auto":
            raise UnsupportedError("unsupported-setup", "SGLang has no flag for that setting")
        if server_config.backend == "auto":
            server_config = replace(server_config, backend=BACKENDS[0])
        loaded = self._load(model)
        key = repr(server_config)  # it may hold a dictionary
        if key in self._servers and not self._servers[key].answers():
            self._servers.pop(key).stop()
        if key not in self._servers:
            self._servers[key] = start_server(partial(_checked_server, loaded), server_config)
        return self._servers[key].address

    def admit(
        self, model: ModelFolder, server_config: ServerConfig, request: Request
    ) -> tuple[ServerConfig, Request]:
        fields = dict(request.fields)
        if (budget := fields.pop("thinking_token_budget", None)) is not None:
            if server_config.backend == "llguidance":
                raise UnsupportedError(
                    "unsupported-request",
                    "SGLang keeps no thinking budget on its llguidance backend",
                )
            fields["custom_params"] = {"thinking_budget": budget}
            server_config = replace(server_config, strict_thinking=True)
        admitted = Request(fields, request.api)
        require_fields(admitted, ChatCompletionRequest.model_fields)
        needs_harmony = request.api == "responses" and model.model_type == harmony.MODEL_TYPE
        if needs_harmony and not harmony.is_harmony_tokenizer(self._load(model).tokenizer):
            raise UnsupportedError(
                "unsupported-setup", "SGLang's Responses API needs a harmony model's real tokenizer"
            )
        return server_config, admitted

    def log_tail(self, address: Address) -> str:
        for server in self._servers.values():
            if server.address == address:
                # Waits for the log: SGLang logs an exception only after its HTTP 500.
                server.answers()
        return cause_of_crash(log_of(address))

    def backend(self, name: str, model: ModelFolder) -> SglangBackend:
        return SglangBackend(name, self._load(model))

    def read_command(self, words: list[str], variables: dict[str, str]) -> ServeCommand:
        return flags.read(words, variables)

    def detect_parsers(self, model: ModelFolder, server_config: ServerConfig) -> ServerConfig:
        if "auto" not in (server_config.reasoning_parser, server_config.tool_parser):
            return server_config
        return flags.with_detected_parsers(self._load(model), server_config)

    def _load(self, folder: ModelFolder) -> LoadedModel:
        """A vocabulary takes hundreds of megabytes, so only the latest model is kept."""
        if self._model is None or self._model.folder != folder:
            self._stop_servers()
            self._model = None
            self._model = LoadedModel.load(folder)
        return self._model

    def _stop_servers(self) -> None:
        while self._servers:
            self._servers.popitem()[1].stop()


def _checked_server(model: LoadedModel, server_config: ServerConfig) -> Server:
    server = Server(model, server_config)
    try:
        if not run_smoke_test(server, model):
            if not server_config.reasoning_parser:
                what = "A completion with a regex and no parser was not seen to be constrained."
                raise StartError(what, log_of(server.address))
            # Some parsers keep the grammar off in a completion too, so ask a server without one.
            start_server(partial(_checked_server, model), without_parsers(server_config)).stop()
    except BaseException:
        server.stop()
        raise
    return server
