"""vLLM's model executor and model class, with a `Writer` behind them."""

from __future__ import annotations

from concurrent.futures import Future
from typing import Any

import torch
from vllm.model_executor.models import ModelRegistry
from vllm.v1.executor.abstract import Executor
from vllm.v1.outputs import DraftTokenIds

from . import versions
from .writer import Writer


class Weightless(torch.nn.Module):  # type: ignore[misc]
    """Enough for vLLM to see a text model, without the slow inspection of a real model class."""

    def __init__(self, vllm_config: Any, prefix: str = "") -> None: ...
    def embed_input_ids(self, input_ids: Any) -> None: ...
    def forward(self, input_ids: Any, positions: Any) -> None: ...
    def compute_logits(self, hidden_states: Any) -> None: ...


def register_weightless(architecture: str) -> None:
    ModelRegistry.register_model(architecture, Weightless)


class ScriptedExecutor(Executor):  # type: ignore[misc]
    """Serves one request at a time."""

    writer: Writer
    scheduler: Any

    def _init_executor(self) -> None:
        self._request_id = ""
        self._proposed: list[int] = []
        self._scheduled: Any = None

    @classmethod
    def supports_async_scheduling(cls) -> bool:
        return True

    @property
    def max_concurrent_batches(self) -> int:
        return 2 if self.scheduler_config.async_scheduling else 1

    def check_health(self) -> None: ...

    def collective_rpc(self, method: str, *_: Any, **__: Any) -> Any:
        return versions.RUNNER_ANSWERS.get(method, [])

    def execute_model(self, scheduler_output: Any, non_block: bool = False) -> Any:
        if not scheduler_output.num_scheduled_tokens:
            return _deliver(versions.runner_output({}), non_block)
        self._scheduled = scheduler_output
        [self._request_id] = scheduler_output.num_scheduled_tokens
        if scheduler_output.scheduled_new_reqs:
            request = self.scheduler.requests[self._request_id]
            self.writer.begin(request.prompt_token_ids, request.structured_output_request)
        return _deliver(None, non_block)

    def sample_tokens(self, grammar_output: Any, non_block: bool = False) -> Any:
        slots = len(self._scheduled.scheduled_spec_decode_tokens.get(self._request_id, ()))
        rows = grammar_output.grammar_bitmask if grammar_output else ()
        tokens = self.writer.step(self._proposed[:slots], [row.tobytes() for row in rows])
        self._proposed = self.writer.propose()
        return _deliver(versions.runner_output({self._request_id: tokens}), non_block)

    def take_draft_token_ids(self) -> Any:
        return DraftTokenIds([self._request_id], [list(self._proposed)])


class _InFlight(Future[Any]):
    """A step that runs until it is waited for, so the scheduler works ahead as with a GPU."""

    def __init__(self, value: Any) -> None:
        super().__init__()
        self._value = value

    def result(self, timeout: float | None = None) -> Any:
        return self._value


def _deliver(value: Any, non_block: bool) -> Any:
    return _InFlight(value) if non_block else value
