"""What `vllm serve` starts, short of its socket and its model."""

from __future__ import annotations

import asyncio
import json
from typing import Any
from unittest import mock

from starlette.datastructures import State
from vllm.engine.arg_utils import AsyncEngineArgs
from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
from vllm.entrypoints.openai.completion.protocol import CompletionRequest
from vllm.usage.usage_lib import UsageContext
from vllm.v1.engine.async_llm import AsyncLLM
from vllm.v1.engine.core_client import EngineCoreClient

from ....errors import SubjectError
from ....exchange import Chunking
from ..serve_command import Serving
from . import flags, versions
from .core import LocalCore
from .runner import ScriptedExecutor, register_weightless
from .writer import Writer

_LOOP = asyncio.new_event_loop()
_MAX_TOKENS = "131072"
_FIXED_FLAGS = (
    *("--max-model-len", _MAX_TOKENS, "--max-num-batched-tokens", _MAX_TOKENS),
    *("--max-num-seqs", "1", "--enforce-eager", "--disable-log-stats"),
    "--no-enable-prefix-caching",
)


class RefusedError(SubjectError):
    """The server answered with an HTTP error."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(f"HTTP {error['code']}: {error['message']}")
        self.status: int = error["code"]


def configure(folder: str, serving: Serving, overrides: dict[str, Any]) -> tuple[Any, Any]:
    """The parsed command line, and the engine's configuration."""
    arguments = flags.parse([folder, *_FIXED_FLAGS, *flags.write(serving)])
    arguments.model, arguments.hf_overrides = folder, overrides
    arguments.distributed_executor_backend = ScriptedExecutor
    for architecture in overrides.get("architectures", ["LlamaForCausalLM"]):
        register_weightless(architecture)
    engine_arguments = AsyncEngineArgs.from_cli_args(arguments)
    return arguments, engine_arguments.create_engine_config(UsageContext.OPENAI_API_SERVER)


class Server:
    def __init__(self, folder: str, serving: Serving, overrides: dict[str, Any]) -> None:
        self._state = State()
        _LOOP.run_until_complete(self._start(*configure(folder, serving, overrides)))

    @property
    def crashed(self) -> bool:
        return bool(self._core.crash or self._engine.errored)

    def post(self, body: dict[str, Any], writer: Writer, chunking: Chunking = ()) -> list[Any]:
        """Send a request, and return its choice, or that of each streamed event."""
        self._core.expect(writer, chunking)
        try:
            events = _LOOP.run_until_complete(self._post(body))
        except Exception as error:
            events = [versions.find("create_error_response")(error).model_dump()]
            if not self._core.crash and not self._is_verdict(error, events[0], writer):
                raise
        if self._core.crash:
            raise self._core.crash
        for event in events:
            if "error" in event:
                raise RefusedError(event["error"])
        return [choice for event in events for choice in event["choices"]]

    def close(self) -> None:
        self._engine.shutdown()
        _LOOP.run_until_complete(asyncio.sleep(0))  # lets its cancelled tasks end

    @staticmethod
    def _is_verdict(error: Exception, event: dict[str, Any], writer: Writer) -> bool:
        """Whether vLLM raised this to turn the request down or to end it, and did not break."""
        turned_down = writer.prompt is None and event["error"]["code"] == 400
        return type(error).__name__ == "GenerationError" or (
            turned_down and type(error) not in (TypeError, OverflowError)
        )

    async def _start(self, arguments: Any, config: Any) -> None:
        self._core = LocalCore(config)
        with mock.patch.object(EngineCoreClient, "make_async_mp_client", lambda **_: self._core):
            self._engine = AsyncLLM.from_vllm_config(config, disable_log_stats=True)
        self._core.front_end = self._engine.output_processor
        await versions.find("init_app_state")(self._engine, self._state, arguments, ("generate",))

    async def _post(self, body: dict[str, Any]) -> list[dict[str, Any]]:
        if "prompt" in body:
            handler = self._state.openai_serving_completion.create_completion
            response = await handler(CompletionRequest.model_validate(body))
        else:
            handler = self._state.openai_serving_chat.create_chat_completion
            response = await handler(ChatCompletionRequest.model_validate(body))
        if hasattr(response, "model_dump"):
            return [response.model_dump()]
        lines = [line.removeprefix("data: ") async for line in response]
        return [json.loads(line) for line in lines if line.startswith("{")]
