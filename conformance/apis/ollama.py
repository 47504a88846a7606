"""Ollama's own chat API."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ..core.exchange import Json, Observation, Request, TextDelta
from .chat_fields import (
    json_schema_format,
    nested_fields,
)
from .codec import Codec, observation
from .history import HistoryTurn
from .translation import Translation, present

_EFFORTS = ("low", "medium", "high")
_SAMPLING_AND_RUNTIME_OPTIONS = {
    *("temperature", "top_p", "top_k", "min_p", "typical_p", "tfs_z", "seed", "num_predict"),
    *("repeat_last_n", "repeat_penalty", "presence_penalty", "frequency_penalty"),
    *("mirostat", "mirostat_tau", "mirostat_eta", "penalize_newline", "num_keep", "num_ctx"),
    *("num_batch", "num_gpu", "num_thread", "main_gpu", "numa", "use_mmap", "use_mlock"),
}


class OllamaCodec(Codec):
    name = "ollama"
    path = "/api/chat"

    def translate(self, request: Request) -> Json:
        fields = Translation(self.name, request)
        turns = fields.turns()
        fields.continue_last(turns)
        options = fields.same("temperature", "top_p", "top_k", "seed")
        options |= {"num_predict": fields.max_tokens(), "stop": fields.stop()}
        return fields.finish(
            {
                "model": fields.take("model"),
                "messages": [_message(fields, turn) for turn in turns],
                "stream": bool(fields.take("stream")),  # Ollama streams by default
                "options": present(options) or None,
                "think": _think(fields, request.thinking),
                "format": _format(fields, request),
                "tools": [_tool(fields, function) for function in fields.functions()] or None,
            }
        )

    def split(self, stream: str) -> list[str]:
        # Not splitlines: it also cuts at separators that a JSON string may hold.
        return [line for line in stream.split("\n") if line.strip()]

    def parse_request(self, body: Json) -> Request:
        fields = present(body)
        think, wanted = fields.pop("think", None), fields.pop("format", None)
        options = fields.pop("options", {})
        fields |= nested_fields("options", options, {"stop", *_SAMPLING_AND_RUNTIME_OPTIONS})
        messages = [m | present({"name": m.get("tool_name")}) for m in fields["messages"]]
        translated = {
            "messages": [{key: v for key, v in m.items() if key != "tool_name"} for m in messages],
            "continue_final_message": messages[-1]["role"] == "assistant",
            "stop": options.get("stop"),
            "reasoning_effort": think if isinstance(think, str) else None,
            "response_format": {"type": "json_object"}
            if wanted == "json"
            else json_schema_format(wanted if isinstance(wanted, dict) else None),
        }
        is_on = think if isinstance(think, bool) else None
        return Request(fields | present(translated), "ollama", is_on)

    def assemble(self, events: list[Json]) -> Json:
        deltas = [event.get("message") or {} for event in events]
        message = {
            "thinking": "".join(delta.get("thinking") or "" for delta in deltas),
            "content": "".join(delta.get("content") or "" for delta in deltas),
            "tool_calls": [call for delta in deltas for call in delta.get("tool_calls") or ()],
        }
        return events[-1] | {"message": message}

    def deltas(self, events: list[Json]) -> Iterator[TextDelta]:
        for delta in (event.get("message") or {} for event in events):
            yield TextDelta(delta.get("thinking") or "", delta.get("content") or "")

    def observe(self, reply: Json) -> Observation:
        message = reply["message"]
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        reason = (reply.get("done_reason") or "stop") if reply["done"] else None
        return observation(
            [message.get("thinking") or ""],
            [message.get("content") or ""],
            [(f["name"], json.dumps(f["arguments"], ensure_ascii=False)) for f in functions],
            "tool_calls" if functions and reason == "stop" else reason,
            reply.get("prompt_eval_count"),
        )


def _message(fields: Translation, turn: HistoryTurn) -> Json:
    calls = [{"function": {"name": c.name, "arguments": fields.arguments(c)}} for c in turn.calls]
    return present(
        {
            "role": turn.role,
            "content": turn.text,
            "thinking": turn.reasoning or None,
            "tool_calls": calls or None,
            "tool_name": turn.result_of.name if turn.result_of else None,
        }
    )


def _think(fields: Translation, thinking: bool | None) -> bool | str | None:
    effort: str | None = fields.take("reasoning_effort")
    if effort is None:
        return thinking
    if thinking == (effort == "none"):
        fields.refuse("a `reasoning_effort` that contradicts the switch: they are one field")
    if effort not in ("none", *_EFFORTS):
        fields.refuse(f"`reasoning_effort: {effort}`")
    return effort if effort in _EFFORTS else False


def _format(fields: Translation, request: Request) -> Json | str | None:
    if request.fields.get("response_format") == {"type": "json_object"}:
        fields.take("response_format")
        return "json"
    if request.schema is not None:
        fields.take("response_format")
    return request.schema


def _tool(fields: Translation, function: Json) -> Json:
    if function.get("strict"):
        fields.refuse("`tools` that are `strict`")
    return {"type": "function", "function": function}
