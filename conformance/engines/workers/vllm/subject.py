"""One way of serving one model, judged by what happens to its requests."""

from __future__ import annotations

import copy
import gc
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....errors import UnsupportedError
from ..adapter import ModelFolder
from ..messages import Chunking, Drafting, Sampled, Scenario, Split
from . import harmony
from .server import RefusedError, Server
from .writer import Writer, allows

DEFAULT_BACKEND = "xgrammar"
MOST_DRAFTS = 8
# Room for the tokens that the model adds to its script.
_SPARE_TOKENS = 4


class Deployment:
    exhaustive = False

    def __init__(self, model: ModelFolder, flags: Sequence[str]) -> None:
        self._model = model
        self._flags = tuple(flags)
        self._servers: dict[tuple[str, ...], Server] = {}
        self._harmony = harmony.is_spoken_by(model.path)
        if self._harmony:
            harmony.provide_vocabulary(model.path)
            self._flags += ("--hf-overrides", json.dumps(harmony.CONFIG))
        elif harmony.PARSER in flags:
            raise UnsupportedError("vLLM needs the real tokenizer of a harmony model")
        self._tokenizer = self._server(()).tokenizer
        self._markers = frozenset(self._tokenizer.added_tokens_decoder)

    def ended_at_prompt(self, scenario: Scenario) -> bool:
        """Whether the first mask admits JSON and nothing else that the model might start with."""
        brace, word = (self._tokenizer.convert_tokens_to_ids(text) for text in "{A")
        probe = replace(scenario, output_ids=(brace,), output_texts=("{",), stop_id=None)
        writer = self._writer(probe, Drafting())
        self._post(probe, writer, _constraint({"type": "object"}))
        mask = writer.first_mask
        others = {word, *self._markers.intersection(scenario.output_ids[:1])}
        others = {token for token in others if self._tokenizer.decode([token]).strip()}
        return bool(mask and allows(mask, brace) and not any(allows(mask, t) for t in others))

    def split(self, scenario: Scenario) -> Split:
        [choice] = self._post(scenario, self._writer(scenario, Drafting()), {})
        return _added_up([choice.get("message", choice)])

    def stream(self, scenario: Scenario, chunking: Chunking) -> Split:
        writer = self._writer(scenario, Drafting())
        choices = self._post(scenario, writer, {"stream": True}, chunking=chunking)
        return _added_up([choice.get("delta", choice) for choice in choices])

    def decode(self, scenario: Scenario, drafting: Drafting, backend: str) -> list[Sampled]:
        flags: tuple[str, ...] = ()
        if backend != DEFAULT_BACKEND:
            flags += ("--structured-outputs-config", json.dumps({"backend": backend}))
        if drafting.size:
            flags += speculation_flags(MOST_DRAFTS, "ngram_gpu")
        return self.sample(scenario, drafting, flags)

    def sample(
        self, scenario: Scenario, drafting: Drafting, flags: Sequence[str] = ()
    ) -> list[Sampled]:
        writer = self._writer(scenario, drafting)
        fields = _constraint(scenario.schema) | {"max_tokens": len(scenario.script) + _SPARE_TOKENS}
        try:
            self._post(scenario, writer, fields, flags=tuple(flags))
        except Exception:
            if not writer.finished or self._server_crashed(flags):
                raise
        return writer.records

    def _server_crashed(self, flags: Sequence[str]) -> bool:
        return self._servers[tuple(flags)].crashed

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
        gc.unfreeze()  # each engine core freezes the heap

    def _writer(self, scenario: Scenario, drafting: Drafting) -> Writer:
        detour = harmony.detour if self._harmony else None
        return Writer(scenario, drafting, self._model.stop_ids[0], detour)

    def _server(self, flags: tuple[str, ...]) -> Server:
        if flags in self._servers and self._servers[flags].crashed:
            self._servers.pop(flags).close()
        if flags not in self._servers:
            self._servers[flags] = Server(self._model.path, self._flags + flags)
        return self._servers[flags]

    def _post(
        self,
        scenario: Scenario,
        writer: Writer,
        fields: dict[str, Any],
        chunking: Chunking = (),
        flags: tuple[str, ...] = (),
    ) -> list[Any]:
        if not scenario.script:
            raise UnsupportedError("vLLM has no request that ends before its first token")
        try:
            choices = self._server(flags).post(_body(scenario) | fields, writer, chunking)
        except RefusedError as error:
            if writer.prompt is None and error.status == 400:
                raise UnsupportedError(f"vLLM refuses this request: {error}") from None
            raise
        if self._shape(writer.prompt or ()) != self._shape(scenario.prompt_ids):
            tail = self._tokenizer.decode(list(writer.prompt or ())[-8:])
            raise UnsupportedError(
                f"vLLM renders another prompt, so the model would answer differently. It ends {tail!r}"
            )
        return choices

    def _shape(self, prompt: Sequence[int]) -> tuple[list[int], list[int]]:
        """What decides how a model starts: the prompt's end, and its markers."""
        markers = [] if self._harmony else [token for token in prompt if token in self._markers]
        return list(prompt[-2:]), markers


def speculation_flags(size: int, method: str) -> tuple[str, str]:
    """The script drafts, so the method decides only whether scheduling is asynchronous."""
    return "--speculative-config", json.dumps({"method": method, "num_speculative_tokens": size})


def _constraint(schema: dict[str, Any]) -> dict[str, Any]:
    json_schema = {"name": "answer", "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}}


def _body(scenario: Scenario) -> dict[str, Any]:
    request = scenario.request
    body: dict[str, Any] = {"max_tokens": len(scenario.script)}
    if request.prompt is not None:
        return body | {"prompt": request.prompt, "add_special_tokens": False}
    body |= {
        "messages": [_as_sent(message) for message in request.messages],
        "chat_template_kwargs": request.chat_template_kwargs,
        "continue_final_message": request.continue_final_message,
        "add_generation_prompt": not request.continue_final_message,
    }
    if request.tools:  # "none" puts the tools in the prompt and needs no tool parser
        body |= {"tools": request.tools, "tool_choice": "none"}
    return body


def _as_sent(message: dict[str, Any]) -> dict[str, Any]:
    """A template's message as a client of vLLM writes it."""
    message = copy.deepcopy(message)
    if "reasoning_content" in message:
        message.setdefault("reasoning", message["reasoning_content"])
    if message["role"] == "tool":
        message.setdefault("tool_call_id", "call")
    for call in message.get("tool_calls") or ():
        call.setdefault("id", "call")
        call.setdefault("type", "function")
        if not isinstance(call["function"].get("arguments"), str):
            call["function"]["arguments"] = json.dumps(call["function"].get("arguments", {}))
    return message


def _added_up(parts: list[dict[str, Any]]) -> Split:
    reasoning = "".join(part.get("reasoning") or "" for part in parts)
    content = "".join(part.get("content") or part.get("text") or "" for part in parts)
    return Split(reasoning or None, content or None)
