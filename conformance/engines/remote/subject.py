"""A parser in a real engine, tested through the engine's own HTTP routes as a client would."""

from __future__ import annotations

import threading
from dataclasses import replace
from functools import cache, partial

from ...apis.client import Client
from ...apis.codecs import CODECS, codec_for
from ...core.errors import Skip, UnsupportedError
from ...core.exchange import NEUTRAL_FIELDS, Capability, Observation, Request, Sampled, Script
from ...formats.model import Model
from ..worker.script_store import DecodeTrace, ScriptedRequest, ScriptStore
from ..worker.serve_command import ServerConfig
from ..worker.server_log import without_folders
from .servers import Servers

REPLY_CAPABILITIES: frozenset[Capability] = frozenset(
    ("reply", "tool_calls", "stream", "deltas", "protocol", "rendering")
)
MASK_CAPABILITIES: frozenset[Capability] = frozenset(("prompt", "masks"))

_SERVED_NAME = "scripted"
# Room for the tokens that the model adds to its script.
_SPARE_TOKENS = 8
# A validation error can repeat the request hundreds of times.
_LONGEST_ERROR = 4000
_STEERED = Skip("grammar-refused-script", "a grammar steers the model to another message header")
# Every engine accepts these fields. For any other field, the adapter is asked first.
_COMMON_FIELDS = {
    *("messages", "prompt", "tools", "tool_choice", "response_format", "stream", "stop"),
    *("chat_template_kwargs", "continue_final_message", *NEUTRAL_FIELDS),
}


class RemoteSubject:
    exhaustive = False
    diagnostics = ""

    def __init__(self, servers: Servers, config: ServerConfig, model: Model) -> None:
        self._servers, self._config, self._model = servers, config, model
        self._send = cache(self._send_once)  # several checks ask for the same reply
        self._requests: dict[str, Request] = {}
        self._locks: dict[tuple[str, ScriptedRequest], threading.Lock] = {}

    def unsupported_reason(self, capability: Capability, request: Request) -> Skip | None:
        if capability not in REPLY_CAPABILITIES | MASK_CAPABILITIES:
            return Skip("not-observable", "a real engine does not expose its parser's own answers")
        if capability in REPLY_CAPABILITIES and (
            request.prompt is not None or request.api == "offline"
        ):
            return Skip("not-observable", "a plain completion does not separate the reasoning")
        of_tools = capability == "masks" and request.tools and request.schema is None
        about_calls = capability == "tool_calls" or request.forces_a_call or of_tools
        # `_admitted` cannot turn the tools off in a body that is sent as it is.
        about_calls = about_calls or (request.tools and request.body is not None)
        if about_calls and not self._config.tool_parser:
            return Skip(
                "no-tool-parser", "the server has no tool parser; name one with --tool-parser"
            )
        if request.api == "offline":
            return (
                Skip("unsupported-request", "the offline API has no `tool_choice`")
                if request.forces_a_call
                else None
            )
        return codec_for(request).unsupported_reason(request)

    def observe(self, capability: Capability, request: Request, script: Script) -> Observation:
        try:
            if capability == "prompt":
                return self._first_mask(request, script)
            if capability in ("stream", "deltas"):
                request |= {"stream": True}
            return self._exchange(
                request, ScriptedRequest(script, resume_at=self._after_closer(script))
            )[0]
        except UnsupportedError as error:
            return Observation(skip=error.skip)

    def _first_mask(self, request: Request, script: Script) -> Observation:
        """Tell from the first token's mask whether the prompt has ended reasoning.

        It has if the mask allows `{`, and allows neither prose nor the script's opener.
        """
        model = self._model
        brace, word = map(model.tokenizer.convert_tokens_to_ids, "{A")
        opening = set(model.encode(model.family.opener or "")[:1]) & set(script.output_ids[:1])
        scripted_request = ScriptedRequest(
            Script(script.prompt_ids, (brace,), ("{",), None), (brace, word, *opening)
        )
        seen, trace = self._exchange(request.with_schema({"type": "object"}), scripted_request)
        if trace is None or not trace.allowed:
            return seen
        ended = trace.allowed[0] and not any(trace.allowed[1:])
        # The one-token reply need not be valid in the format, so an HTTP error is ignored.
        return Observation(prompt_ids=trace.prompt_ids, ended_at=0 if ended else None)

    def _exchange(
        self, request: Request, scripted_request: ScriptedRequest
    ) -> tuple[Observation, DecodeTrace | None]:
        key = repr(request)
        self._requests[key] = request
        # If another thread is sending the same request, wait for its reply.
        with self._locks.setdefault((key, scripted_request), threading.Lock()):
            return self._send(key, scripted_request)

    def _send_once(
        self, key: str, scripted_request: ScriptedRequest
    ) -> tuple[Observation, DecodeTrace | None]:
        script = scripted_request.script
        config, request = self._admitted(self._requests[key], script)
        limit = len(script.ids)
        if script.stop_id is not None:
            limit += _SPARE_TOKENS
        elif scripted_request.probes:
            limit += 2  # the grammar may require whitespace before the probe
        runs_to_the_limit = script.stop_id is None or request.fields.get("ignore_eos")
        if runs_to_the_limit or not request.token_limit:
            request = request.with_token_limit(limit)
        request |= {"model": _SERVED_NAME}
        if request.api == "offline":
            sent = request if request.prompt is not None else Request(CODECS["chat"].body(request))
            seen, trace = self._servers.generate(config, sent, scripted_request)
        else:
            seen, trace = self._servers.ask(config, partial(_post, request, scripted_request))
        if trace is None:
            return seen, None
        seen = replace(seen, prompt_ids=trace.prompt_ids, tokens=trace.tokens)
        # Steering is how the grammar forces the call.
        if trace.steered and request.forces_a_call:
            refusal = Sampled(len(trace.written), None, masked=True, advanced=False, refused=True)
            return replace(seen, tokens=(*trace.tokens, refusal)), trace
        return replace(seen, skip=_STEERED if trace.steered else None), trace

    def _admitted(self, request: Request, script: Script) -> tuple[ServerConfig, Request]:
        """The flags and the fields that this engine needs for the request."""
        config = replace(self._config, drafts=script.drafting.size or self._config.drafts)
        further = {key: value for key, value in request.fields.items() if key not in _COMMON_FIELDS}
        if request.body is not None:
            further = {}
        if request.tools and not config.tool_parser:
            request |= {"tool_choice": "none"}  # the tools are still rendered into the prompt
        if not further and request.api == "chat":
            return config, request
        config, admitted = self._servers.admit(config, Request(further, request.api))
        common = {key: value for key, value in request.fields.items() if key not in further}
        return config, replace(request, fields=common | admitted.fields)

    def _after_closer(self, script: Script) -> int | None:
        """The position in the script from which the model resumes if the engine forces a closer."""
        text, closer = "", self._model.family.closer
        for count, piece in enumerate(script.output_texts if closer else (), start=1):
            text = text[-len(closer or "") :] + piece
            if closer and closer in text:
                return count
        return None


def _post(
    request: Request, scripted_request: ScriptedRequest, client: Client, script_store: ScriptStore
) -> tuple[Observation, DecodeTrace | None]:
    with script_store.post(scripted_request) as temperature:
        seen = client.send(request | {"temperature": temperature})
        if error := seen.error:
            error = replace(error, message=without_folders(error.message)[:_LONGEST_ERROR])
        return replace(seen, error=error), script_store.read_trace(temperature)
