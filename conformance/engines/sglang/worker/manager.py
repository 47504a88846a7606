"""SGLang's tokenizer manager, with the scheduler on its own event loop.

SGLang merges a stream's outputs if they pile up. Here, exactly those of one chunk pile up: they are
handed over together, and the next chunk is written only when the route asks for more output. A
scheduler in another process could not know when that is.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any
from unittest.mock import patch

from sglang.srt.managers import io_struct, tokenizer_manager

from ...worker.script_store import ScriptStore
from .choice_order import put_the_last_choice_first
from .launch import LoadedModel
from .scheduler import ScriptedScheduler
from .versions import installed


class Manager(tokenizer_manager.TokenizerManager):  # type: ignore[misc]
    tokenizer_ipc_name = None

    def __init__(
        self,
        server_args: Any,
        port_args: None,
        *,
        model: LoadedModel,
        script_store: ScriptStore,
        drafts: int,
        exact_steps: bool = False,
    ) -> None:
        put_the_last_choice_first()
        self._model = model
        self._scheduler = ScriptedScheduler(server_args, model, script_store, drafts, exact_steps)
        self._inbox: list[Any] = []
        self._work = asyncio.Event()
        with patch.object(
            tokenizer_manager, installed.TOKENIZER_LOADER, return_value=model.tokenizer
        ):
            super().__init__(server_args, port_args)
        # A scheduler reports these once it has measured its memory.
        self.max_req_len = self.max_req_input_len = self.model_config.context_len

    def init_model_config(self) -> None:
        super().init_model_config()
        self._model.declare_type(self.model_config)

    def init_ipc_channels(self, port_args: None) -> None:
        """No sockets are needed, because messages are passed by direct calls."""

    async def handle_loop(self) -> None:
        """SGLang ends the server if this raises, as it does when a scheduler crashes."""
        while await self._work.wait():
            self._work.clear()
            while self._inbox:
                self._receive(self._inbox.pop(0))
            for output in self._scheduler.step():
                await self._handle_batch_output(output)
                self.last_receive_tstamp = time.time()  # for /health
            if self._scheduler.busy:
                self._work.set()
                await asyncio.sleep(0)

    def _receive(self, message: Any) -> None:
        match message:
            case io_struct.TokenizedGenerateReqInput():
                self._scheduler.admit(message)
            case io_struct.BatchTokenizedGenerateReqInput():
                self._inbox += message.batch
            case io_struct.AbortReq():
                self._scheduler.abort(message)
            case io_struct.GetInternalStateReq():  # for /server_info
                self._result_dispatcher(io_struct.GetInternalStateReqOutput(internal_state={}))

    def _dispatch_to_scheduler(self, obj: Any) -> None:
        self._inbox.append(obj)
        self._work.set()

    async def _async_dispatch_to_scheduler(self, obj: Any) -> None:
        self._dispatch_to_scheduler(obj)

    async def _stream_one_response(self, obj: Any, **others: Any) -> AsyncIterator[Any]:
        async for output in super()._stream_one_response(obj, **others):
            yield output
            self._scheduler.resume(obj.rid)
            self._work.set()
