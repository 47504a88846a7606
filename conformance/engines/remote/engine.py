"""An engine that is a Python package, driven through a worker in its own interpreter."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
import threading
import weakref
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from ...core.engine_id import EngineId
from ...core.errors import InputError, SubjectError, UnsupportedError
from ...core.exchange import Capability, Request
from ...core.scratch import ScratchFolder
from ..engine import Engine, EngineSetup
from ..gateway import SendVia
from ..releases import supported_releases, untried_warning
from ..remedies import Remedy
from ..worker.adapter import Description, ModelFolder
from ..worker.serve_command import ServeCommand, ServerConfig, as_flags
from .backend import RemoteBackend
from .model_folder import write_model_folder
from .parser_remedies import AvailableParsers, parser_remedies
from .process import WorkerProcess
from .servers import Servers
from .subject import MASK_CAPABILITIES, REPLY_CAPABILITIES, RemoteSubject

if TYPE_CHECKING:
    from ...formats.model import Model
    from ...suite.family import Family


class RemoteEngine(Engine):
    """A subclass adds the engine's own flags. The `worker` package beside it has the adapter."""

    # The only variables of a deployment that reach the worker. Others may hold a network address.
    passed_variables: ClassVar[frozenset[str]] = frozenset()
    unaudited_backends: ClassVar[tuple[str, ...]] = ()
    needs_auto_tool_choice: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def command_start(config: ServerConfig, model: str) -> list[str]:
        """The serve command, up to and including the model."""

    @staticmethod
    @abstractmethod
    def own_options(config: ServerConfig) -> dict[str, Any]:
        """The config as options, under the engine's names for them. None means the default."""

    @staticmethod
    @abstractmethod
    def flag_remedies(config: ServerConfig) -> Iterator[Remedy]:
        """Changes to flags other than the parsers and the template's arguments."""

    def __init__(self, setup: EngineSetup) -> None:
        super().__init__(setup)
        self._product = setup.spec.product
        self._scratch = ScratchFolder()
        self._latest: tuple[Model, Servers, dict[str, RemoteSubject]] | None = None
        self._gateway: SendVia | None = None
        self._lock = threading.RLock()
        self._plugins: dict[Path, list[str]] = {}
        interpreter = _interpreter(setup.python)
        self.worker = WorkerProcess(
            self._product, interpreter, self._scratch.path, self.worker_environment(setup)
        )
        self._clean_up = weakref.finalize(self, _clean_up, self.worker, self._scratch)
        try:
            self._description: Description = self.worker.call_and_repeat_on_restart(
                "adapter", "describe"
            )
        except SubjectError as error:
            raise InputError(
                f"{interpreter}: cannot start {setup.spec.name} there: {error}\n"
                + supported_releases(self._product)
            ) from error
        self._use_front_end(setup.spec.name.removeprefix(self._product).lstrip("-") or "python")
        if setup.tool_parser and setup.tool_parser != "none":
            self.require_one_of(setup.tool_parser, "tool parser", self.registered_tool_parsers())

    @property
    def id(self) -> EngineId:
        is_usual = self._front_end == "python"
        name = self._product if is_usual else f"{self._product}-{self._front_end}"
        return EngineId(name, self._description.version)

    @property
    def apis(self) -> tuple[str, ...]:
        # A case with a raw `prompt` always goes to the completions API, so that is not a choice.
        return tuple(api for api in self._description.apis[self._front_end] if api != "completions")

    @property
    def served_apis(self) -> list[str]:
        return [*(api for api in self.apis if api != "offline"), "completions"]

    @property
    def commits(self) -> dict[str, str]:
        return {str(self.id): commit} if (commit := self._description.commit) else {}

    def remarks(self) -> list[str]:
        warning = untried_warning(self._product, self._description.version)
        return [warning] if warning else []

    def copy(self) -> Engine:
        second = super().copy()
        for file in self._plugins:
            second.load_plugin(file)
        return second

    def close(self) -> None:
        self._clean_up()

    def registered_parsers(self) -> list[str]:
        return sorted(self._description.parsers)

    def registered_tool_parsers(self) -> list[str]:
        return sorted(self._description.tool_parsers)

    def resolve_parser(self, spec: str) -> str:
        """A name that the engine registers, or a plugin as `file.py` or `file.py:NAME`."""
        file, colon, name = spec.rpartition(":")
        if spec.endswith(".py"):
            return self._plugin_parser(Path(spec), None)
        if colon and file.endswith(".py"):
            return self._plugin_parser(Path(file), name)
        return super().resolve_parser(spec)

    def load_plugin(self, file: Path) -> list[str]:
        if not file.is_file():
            raise InputError(f"{file}: no such file")
        path = file.resolve()
        if path not in self._plugins:
            try:
                self._plugins[path] = self.worker.call_and_repeat_on_restart(
                    "adapter", "load_plugin", str(path)
                )
            except (SubjectError, UnsupportedError) as error:
                raise InputError(f"{file}: {self.id} cannot load it: {error}") from error
            self._description = self.worker.call("adapter", "describe")
        return self._plugins[path]

    def default_backends(self, check: str) -> list[str]:
        named = self._description.default_backends
        return list(named.get(check, named["gate"]))

    def resolve_backend(self, spec: str) -> str:
        return self.require_one_of(spec, "backend", self._description.backends)

    def backend(self, name: str, model: Model) -> RemoteBackend:
        return RemoteBackend(self.worker, name, self.folder(model))

    def capabilities(
        self, api: str, parser: str = "", *, closed: bool = False
    ) -> frozenset[Capability]:
        return MASK_CAPABILITIES if api == "offline" else MASK_CAPABILITIES | REPLY_CAPABILITIES

    def config_for(self, parser: str, family: Family) -> ServerConfig:
        tool_parser = self.setup.tool_parser or family.tool_parsers.get(self._product, "")
        return ServerConfig(
            reasoning_parser=parser,
            tool_parser=tool_parser if tool_parser in self._description.tool_parsers else "",
            backend=self._default_backend,
            front_end=self._front_end,
        )

    def with_backend(self, config: ServerConfig, backend: str) -> ServerConfig:
        if config.backend == "auto" and backend == self._default_backend:
            # `auto` may fall back to another backend, and the deployment may rely on that.
            return config
        return super().with_backend(config, backend)

    def subject(self, config: ServerConfig, model: Model) -> RemoteSubject:
        with self._lock:
            _, servers, subjects = self._switch_to(model)
            if (key := repr(config)) not in subjects:
                subjects[key] = RemoteSubject(servers, config, model)
            return subjects[key]

    def folder(self, model: Model) -> ModelFolder:
        return self._switch_to(model)[1].folder

    def serve_command(self, config: ServerConfig, model: Model, request: Request) -> str:
        config = replace(config, strict_thinking="thinking_token_budget" in request.fields)
        if config.backend == self._default_backend:
            config = replace(config, backend="auto")
        files = [path for path, names in self._plugins.items() if config.reasoning_parser in names]
        plugins = {"reasoning_parser_plugin": files[0].name} if files else {}
        command = ServeCommand(model.public_name, config, plugins=plugins)
        return shlex.join(self.write_command(command))

    def read_command(self, arguments: Sequence[str]) -> ServeCommand:
        variables = dict(self.setup.variables or {})
        try:
            command: ServeCommand = self.worker.call(
                "adapter", "read_command", list(arguments), variables
            )
        except SubjectError as error:
            raise InputError(str(error)) from None
        self._use_front_end(command.config.front_end)
        backends = [b for b in self._description.backends if b not in self.unaudited_backends]
        if command.config.backend not in ("auto", *backends):
            raise InputError(
                f"the backend {command.config.backend} cannot be checked; "
                f"{' and '.join(backends)} can"
            )
        return command

    def write_command(self, command: ServeCommand) -> list[str]:
        variables = [f"{name}={value}" for name, value in self._passed_on(self.setup).items()]
        return [*variables, *self.command_words(command)]

    @classmethod
    def command_words(cls, command: ServeCommand) -> list[str]:
        """The command with only the flags that differ from the engine's defaults."""
        config = command.config
        options = {
            "reasoning_parser": config.reasoning_parser,
            **cls.own_options(config),
            "default_chat_template_kwargs": config.template_defaults,
            **(config.further or {}),
            "chat_template": command.chat_template,
            "revision": command.revision,
            **command.plugins,
        }
        stated = {name: value for name, value in options.items() if value not in (None, "", {})}
        return [*cls.command_start(config, command.model), *as_flags(stated)]

    @contextmanager
    def behind(self, gateway: SendVia) -> Iterator[None]:
        self._send_via(gateway)
        try:
            yield
        finally:
            self._send_via(None)

    def detect_parsers(self, config: ServerConfig, model: Model) -> ServerConfig:
        question = ("adapter", "detect_parsers", self.folder(model), config)
        detected: ServerConfig = self.worker.call(*question, set_up=True)
        if detected.reasoning_parser:
            self.require_one_of(detected.reasoning_parser, "parser", self.registered_parsers())
        if detected.tool_parser:
            self.require_one_of(detected.tool_parser, "tool parser", self.registered_tool_parsers())
        return detected

    def remedies(
        self, config: ServerConfig, family: Family, *, fails_by_default: bool
    ) -> list[list[Remedy]]:
        available = AvailableParsers(
            self._product,
            self.registered_parsers(),
            self.registered_tool_parsers(),
            self.setup.families.values(),
            self.needs_auto_tool_choice,
        )
        groups = parser_remedies(config, family, available, fails_by_default=fails_by_default)
        return groups + [[remedy] for remedy in self.flag_remedies(config)]

    @property
    def _default_backend(self) -> str:
        return self.default_backends("gate")[0]

    @classmethod
    def _passed_on(cls, setup: EngineSetup) -> dict[str, str]:
        variables = setup.variables or {}
        return {name: value for name, value in variables.items() if name in cls.passed_variables}

    @classmethod
    def worker_environment(cls, setup: EngineSetup) -> dict[str, str]:
        launch = setup.spec.launch
        if setup.variables is None or launch is None:
            return dict(os.environ)
        prefixes = launch.variable_prefixes
        others = {
            name: value for name, value in os.environ.items() if not name.startswith(prefixes)
        }
        return others | cls._passed_on(setup)

    def _switch_to(self, model: Model) -> tuple[Model, Servers, dict[str, RemoteSubject]]:
        """The worker keeps the servers of one model at a time."""
        with self._lock:
            if self._latest is None or self._latest[0] is not model:
                folder = write_model_folder(model, Path(tempfile.mkdtemp(dir=self._scratch.path)))
                self._latest = model, Servers(self.worker, folder, self._gateway), {}
            return self._latest

    def _send_via(self, gateway: SendVia | None) -> None:
        """The worker's servers keep running. Subjects remember their replies, so they go."""
        with self._lock:
            self._gateway = gateway
            if self._latest:
                model, servers, _ = self._latest
                self._latest = model, Servers(self.worker, servers.folder, gateway), {}

    def _use_front_end(self, front_end: str) -> None:
        if front_end not in self._description.apis:
            raise InputError(
                f"this {self._product} has no {front_end} front end that can be checked"
            )
        self._front_end = front_end

    def _plugin_parser(self, file: Path, name: str | None) -> str:
        names = self.load_plugin(file)
        if name is None and len(names) == 1:
            return names[0]
        if name not in names:
            found = ", ".join(names) or "no parser"
            raise InputError(f"{file}: name one of its parsers as FILE:NAME. It registers {found}")
        return name


def _interpreter(python: Path | None) -> str:
    if python is None:
        return sys.executable
    return str(Path(python, "bin", "python") if Path(python).is_dir() else python)


def _clean_up(worker: WorkerProcess, scratch: ScratchFolder) -> None:
    worker.close()
    scratch.remove()
