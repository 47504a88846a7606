"""SGLang's OpenAI endpoints and its tokenizer manager, between a client and the scheduler."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sglang.srt.entrypoints.engine import init_tokenizer_manager
from sglang.srt.entrypoints.openai.protocol import ChatCompletionRequest, CompletionRequest
from sglang.srt.entrypoints.openai.serving_chat import OpenAIServingChat
from sglang.srt.entrypoints.openai.serving_completions import OpenAIServingCompletion
from sglang.srt.managers.io_struct import TokenizedGenerateReqInput
from sglang.srt.managers.tokenizer_manager import TokenizerManager

from ....errors import SubjectError, UnsupportedError
from ....exchange import Observation, Request, Script
from ..openai_wire import sent_message

# SGLang leaves tasks behind that wait on their loop, so there is one loop and it stays open.
_LOOP = asyncio.new_event_loop()


@dataclass(frozen=True)
class Call:
    """A request that has reached the scheduler, and the client that waits for it."""

    tokenized: Any
    client: asyncio.Task[Observation]


class Frontend:
    def __init__(self, server_args: Any, model_type: str) -> None:
        self._manager, templates = init_tokenizer_manager(server_args, None, _Socketless)
        self._manager.model_config.hf_config.model_type = model_type
        limit = self._manager.model_config.context_len
        # A scheduler reports these once it has measured its memory.
        self._manager.max_req_len = self._manager.max_req_input_len = limit
        self._chat = OpenAIServingChat(self._manager, templates)
        self._completion = OpenAIServingCompletion(self._manager, templates)

    @contextmanager
    def call(self, request: Request, script: Script, **fields: Any) -> Iterator[Call]:
        """Send the request. The client hangs up at the end of the block."""
        dispatched = self._manager.dispatched = _LOOP.create_future()
        client = _LOOP.create_task(self._ask(request, script, fields))
        try:
            _LOOP.run_until_complete(
                asyncio.wait([client, dispatched], return_when="FIRST_COMPLETED")
            )
            if client.done():
                client.result()  # raises SGLang's reason
            yield Call(dispatched.result(), client)
        finally:
            client.cancel()
            _LOOP.run_until_complete(asyncio.wait([client]))
            self._manager.rid_to_state.clear()

    def answer(self, call: Call, outputs: Iterable[Any]) -> Observation:
        """What the client receives when the detokenizer sends these outputs."""
        return _LOOP.run_until_complete(self._deliver(call, outputs))

    async def _deliver(self, call: Call, outputs: Iterable[Any]) -> Observation:
        state = self._manager.rid_to_state[call.tokenized.rid]
        for output in outputs:
            await self._manager._handle_batch_output(output)
            while state.out_list and not call.client.done():  # or SGLang would merge two steps
                await asyncio.sleep(0)
        return await call.client

    async def _ask(self, request: Request, script: Script, fields: dict[str, Any]) -> Observation:
        endpoint = self._chat if request.prompt is None else self._completion
        response = await endpoint.handle_request(_request(request, script, fields), None)
        if hasattr(response, "body_iterator"):
            events = [event.removeprefix("data:").strip() async for event in response.body_iterator]
            messages = [each for data in events if data != "[DONE]" for each in _messages(data)]
        elif hasattr(response, "body"):  # an error
            messages = _messages(response.body)
        else:
            messages = _messages(response.model_dump_json())
        return Observation(
            reasoning="".join(message.get("reasoning_content") or "" for message in messages),
            content="".join(message.get("content") or "" for message in messages),
        )


def _request(asked: Request, script: Script, fields: dict[str, Any]) -> Any:
    fields = {"model": "default", "max_tokens": len(script.ids), **fields}
    try:
        if asked.prompt is not None:
            return CompletionRequest(prompt=list(script.prompt_ids), **fields)
        return ChatCompletionRequest(
            messages=[sent_message(message, "reasoning_content") for message in asked.messages],
            tools=asked.tools,
            chat_template_kwargs=asked.chat_template_kwargs or None,
            continue_final_message=asked.continue_final_message,
            **fields,
        )
    except ValueError as error:
        raise UnsupportedError(f"SGLang refuses the request: {error}") from error


def _messages(data: str | bytes) -> list[Any]:
    body = json.loads(data)
    if "choices" in body:
        return [choice.get("message") or choice.get("delta") or {} for choice in body["choices"]]
    error = body.get("error", body)
    if error["code"] == 400:
        raise UnsupportedError(f"SGLang refuses the request: {error['message']}")
    raise SubjectError(f"SGLang answered with HTTP {error['code']}: {error['message']}")


class _Socketless(TokenizerManager):  # type: ignore[misc]
    """It hands a request over by a call, and is handed the outputs likewise."""

    dispatched: asyncio.Future[Any]
    tokenizer_ipc_name = None

    def init_ipc_channels(self, port_args: None) -> None:
        pass

    def auto_create_handle_loop(self) -> None:
        pass

    def _dispatch_to_scheduler(self, message: Any) -> None:
        if isinstance(message, TokenizedGenerateReqInput):
            self.dispatched.set_result(message)
