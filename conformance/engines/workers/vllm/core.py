"""vLLM's engine core, in the front end's own process rather than behind a socket."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from vllm.v1.engine import EngineCoreOutputs
from vllm.v1.engine.core import EngineCore

from ....exchange import Chunking
from .runner import ScriptedExecutor
from .writer import Writer


class LocalCore:
    """Takes the place of the client through which `AsyncLLM` reaches the core."""

    engine_ranks_managed = (0,)
    resources = SimpleNamespace(engine_dead=False, stop_requested=False)

    def __init__(self, config: Any) -> None:
        self._core = EngineCore(config, ScriptedExecutor, False)
        self._executor = self._core.model_executor
        self._executor.scheduler = self._core.scheduler
        self._arrived = asyncio.Event()
        self._widths: Iterator[int] = iter(())
        self._watch_updates(self._core.scheduler)
        self.front_end: Any = None
        self.crash: Exception | None = None

    def expect(self, writer: Writer, chunking: Chunking) -> None:
        self._executor.writer = writer
        self._widths = itertools.chain(chunking, itertools.repeat(1))

    async def get_supported_tasks_async(self) -> Any:
        return self._core.get_supported_tasks()

    async def add_request_async(self, request: Any) -> None:
        self._core.add_request(*self._core.preprocess_add_request(request))
        self._arrived.set()

    async def abort_requests_async(self, request_ids: list[str]) -> None:
        self._core.abort_requests(request_ids)

    async def get_output_async(self) -> Any:
        """Outputs that arrive together become one delta, as they do in a busy server."""
        while not self._core.scheduler.has_unfinished_requests():
            self._arrived.clear()
            await self._arrived.wait()
        while any(state.queue.output for state in self.front_end.request_states.values()):
            await asyncio.sleep(0)
        try:
            return EngineCoreOutputs(outputs=self._run(next(self._widths)))
        except Exception as error:
            self.crash = error
            raise

    def shutdown(self, *_: Any, **__: Any) -> None: ...

    def _run(self, width: int) -> list[Any]:
        outputs: list[Any] = []
        while self._core.scheduler.has_unfinished_requests() and len(outputs) < width:
            outputs += self._step()
        if not self._core.scheduler.has_unfinished_requests():
            while self._core.batch_queue:  # steps that were scheduled ahead
                self._step()
        return outputs

    def _step(self) -> list[Any]:
        by_client, executed = self._core.step_fn()
        self._core.post_step(executed)
        return [output for each in (by_client or {}).values() for output in each.outputs]

    def _watch_updates(self, scheduler: Any) -> None:
        update = scheduler.update_from_output

        def update_from_output(*arguments: Any) -> Any:
            writer = self._executor.writer
            for request in scheduler.requests.values():
                writer.kept = request.output_token_ids.__len__
            try:
                return update(*arguments)
            finally:
                writer.kept = None

        scheduler.update_from_output = update_from_output
