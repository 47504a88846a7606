"""The options of an audit, apart from the deployment itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ..core.errors import InputError
from ..suite.clients import find_clients
from ..suite.options import APIS
from .probe.server import split_url
from .traffic.request_log import RequestLog

# A server has no offline API. A case with a raw prompt goes to completions.
SERVED_APIS = (*(api for api in APIS if api != "offline"), "completions")


@dataclass(frozen=True)
class AuditOptions:
    python: Path | None = None
    release: str | None = None  # X.Y.Z
    program: Path | None = None  # llama-server
    model_path: Path | None = None
    family: str | None = None
    no_reasoning: bool = False  # the user states that the model never reasons
    family_paths: Sequence[Path] = ()
    apis: Sequence[str] = ()
    clients: Sequence[str] = ()
    case_paths: Sequence[Path] = ()
    log: RequestLog | None = None  # of `--requests`
    keyword: str = ""
    strict: bool = False
    find_fix: bool = False
    fix: Path | None = None  # the folder for the remedies that worked
    run_plugins: bool = False
    via: str | None = None  # a gateway's URL
    port: int | None = None  # the loopback port to which it forwards
    via_model: str | None = None

    def __post_init__(self) -> None:
        for api in self.apis:
            if api not in (*SERVED_APIS, "all"):
                raise InputError(f"api must be one of {', '.join(SERVED_APIS)} or all, not `{api}`")
        if self.python and self.release:
            raise InputError("--python and --release both name the engine; give one of them")
        if self.model_path and not self.model_path.is_dir():
            raise InputError(f"--model-path {self.model_path}: no such folder")
        if self.fix and self.keyword:
            raise InputError(
                "--fix needs a whole audit to show that a remedy does no harm; drop -k"
            )
        find_clients(self.clients)
        self._check_gateway()

    @property
    def gateway_url(self) -> str:
        """The gateway's root, without `/v1`."""
        try:
            return split_url(self.via or "")[0]
        except InputError as error:
            raise InputError(f"--via: {error}") from None

    def _check_gateway(self) -> None:
        if self.via is None:
            if self.port is not None or self.via_model:
                raise InputError(
                    "--port and --via-model need --via URL, the gateway's address. "
                    "The engine's own flags go after `--`"
                )
            return
        url = urlsplit(self.gateway_url)
        if self.port is None:
            raise InputError("--via needs --port N, the port to which the gateway forwards")
        if not 0 < self.port < 2**16:
            raise InputError("--port must be from 1 to 65535")
        if url.hostname in ("127.0.0.1", "localhost", "0.0.0.0") and url.port == self.port:
            raise InputError("--via is the gateway and --port is the engine; they cannot be one")
