"""SGLang's HTTP server, in a fork of the worker, which has done the imports."""

from __future__ import annotations

import multiprocessing
import os
import socket
import tempfile
from functools import partial
from multiprocessing.connection import wait

from sglang.srt.constrained.llguidance_backend import _get_or_init_mask_executor
from sglang.srt.entrypoints.engine import init_tokenizer_manager
from sglang.srt.runtime_context import publish
from sglang.srt.utils import configure_logger

from ....core.process import fork
from ...worker import harmony
from ...worker.adapter import Address
from ...worker.script_store import ScriptStore
from ...worker.serve_command import ServerConfig
from ...worker.server_log import log_of
from ...worker.start_up import answers
from .launch import HOST, PLACEMENT, LoadedModel, server_args
from .manager import Manager
from .versions import installed


class Server:
    def __init__(self, model: LoadedModel, server_config: ServerConfig) -> None:
        self._ready, self._ready_sender = multiprocessing.Pipe(duplex=False)
        with socket.create_server((HOST, 0)) as listener:
            self.address = Address(f"http://{HOST}:{listener.getsockname()[1]}", tempfile.mkdtemp())
            log_of(self.address).touch()
            work = partial(self._run, model, server_config, listener)
            self._process = fork(work, log_of(self.address))

    def answers(self) -> bool:
        return self._process.is_running and answers(self.address, "/v1/models")

    def started(self) -> bool:
        """Wait until the server is ready or has died, and return whether it is ready."""
        return self._ready in wait([self._ready, self._process.leader.sentinel])

    def stop(self) -> None:
        self._process.stop()

    def _run(
        self, model: LoadedModel, server_config: ServerConfig, listener: socket.socket
    ) -> None:
        """Replaces `launch_server`, whose subprocesses would each import SGLang again."""
        _reset_after_fork()
        harmony.look_only_in(model.harmony_folder)
        args = server_args(model, server_config, port=listener.getsockname()[1])
        configure_logger(args)
        args.resolve_once()
        publish(args, **PLACEMENT)
        script_store = ScriptStore(self.address.script_store)
        manager, templates = init_tokenizer_manager(
            args,
            None,
            partial(
                Manager,
                model=model,
                script_store=script_store,
                drafts=server_config.drafts,
                exact_steps=server_config.exact_steps,
            ),
        )
        installed.run_http_server(
            listener,
            args,
            manager,
            templates,
            port_args=None,
            scheduler_infos=[{}],
            subprocess_watchdog=None,
            launch_callback=partial(self._ready_sender.send, "ready"),
        )


def _reset_after_fork() -> None:
    _get_or_init_mask_executor.cache_clear()  # a thread pool does not survive a fork
    os.environ["no_proxy"] = HOST  # the server calls itself once it is up
    os.environ.pop("EXA_API_KEY", None)  # with it, the Responses API would search the web
