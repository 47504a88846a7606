"""vLLM's model executor, with a scripted generation for each request in place of a model."""

from __future__ import annotations

import os
from concurrent.futures import Future
from typing import Any

from vllm.v1.executor.abstract import Executor
from vllm.v1.outputs import DraftTokenIds

from . import versions
from .scripted_generation import GENERATIONS

# A step with no model is so quick that the engine core would run most steps for a single request.
# At a lower priority it waits for the front end, and so makes fewer steps with larger batches.
_NICENESS = 10


class ScriptedExecutor(Executor):  # type: ignore[misc]
    def _init_executor(self) -> None:
        os.nice(_NICENESS)
        speculation = self.vllm_config.speculative_config
        self._most_rows = 1 + (speculation.num_speculative_tokens if speculation else 0)
        self._slots: dict[str, int] = {}  # for each request of this step, how many drafts it has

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
        names = scheduler_output.num_scheduled_tokens
        drafts = scheduler_output.scheduled_spec_decode_tokens
        self._slots = {name: len(drafts.get(name, ())) for name in names}
        return _deliver(None if names else versions.runner_output({}), non_block)

    def sample_tokens(self, grammar_output: Any, non_block: bool = False) -> Any:
        rows = self._rows(grammar_output) if grammar_output else {}
        sampled = {
            name: GENERATIONS[name].step(slots, rows.get(name, {}))
            for name, slots in self._slots.items()
        }
        return _deliver(versions.runner_output(sampled), non_block)

    def take_draft_token_ids(self) -> Any:
        return DraftTokenIds([*GENERATIONS], [list(each.drafts) for each in GENERATIONS.values()])

    def _rows(self, grammar_output: Any) -> dict[str, dict[int, memoryview]]:
        """Each request's mask rows: one per draft, plus one. Newer releases pad to the maximum."""
        names, mask = grammar_output.structured_output_request_ids, grammar_output.grammar_bitmask
        padded = len(mask) == len(names) * self._most_rows
        rows, first = {}, 0
        for name in names:
            numbers = range(first, first + 1 + self._slots[name])
            rows[name] = {number: memoryview(mask[number]).cast("B") for number in numbers}
            first += self._most_rows if padded else len(numbers)
        return rows


class _InFlight(Future[Any]):
    """A step that is pending until it is awaited, so the scheduler works ahead as with a GPU."""

    def __init__(self, value: Any) -> None:
        super().__init__()
        self._value = value

    def result(self, timeout: float | None = None) -> Any:
        return self._value


def _deliver(value: Any, non_block: bool) -> Any:
    return _InFlight(value) if non_block else value
