"""One model in vLLM, judged by what happens to its requests."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ....errors import UnsupportedError
from ....exchange import Drafting, Observation, Request, Script, Sight
from ..adapter import ModelFolder
from ..openai_wire import response_format
from ..serve_command import Serving
from . import client, harmony
from .server import RefusedError, Server
from .sharing import load_tokenizer
from .writer import Writer, allows

DEFAULT_BACKEND = "xgrammar"
# Room for the tokens that the model adds to its script.
_SPARE_TOKENS = 4


class Deployments:
    """A server for each way in which the model is served."""

    def __init__(self, model: ModelFolder) -> None:
        self.model = model
        self.tokenizer = load_tokenizer(model.path)
        self.markers = frozenset(self.tokenizer.added_tokens_decoder)
        self._harmony = harmony.is_spoken_by(self.tokenizer)
        self._servers: dict[str, Server] = {}
        if self._harmony:
            harmony.provide_vocabulary(self.tokenizer)

    def server(self, serving: Serving) -> Server:
        if serving.reasoning_parser == harmony.PARSER and not self._harmony:
            raise UnsupportedError("vLLM needs the real tokenizer of a harmony model")
        if serving.reasoning_parser == "mistral":
            raise UnsupportedError("vLLM serves Mistral models with Mistral's own tokenizer files")
        key = repr(serving)
        if key in self._servers and self._servers[key].crashed:
            self._servers.pop(key).close()
        if key not in self._servers:
            overrides = harmony.CONFIG if self._harmony else {}
            self._servers[key] = Server(self.model.path, serving, overrides)
        return self._servers[key]

    def post(
        self,
        serving: Serving,
        request: Request,
        script: Script,
        fields: dict[str, Any],
    ) -> tuple[Writer, list[Any]]:
        """What the model met, and the choices in the response."""
        if not script.ids:
            raise UnsupportedError("vLLM has no request that ends before its first token")
        detour = harmony.detour if self._harmony else None
        writer = Writer(script, self.model.stop_ids[0], detour)
        body = client.body(request) | {"max_tokens": len(script.ids)} | fields
        server = self.server(serving)
        try:
            choices = server.post(body, writer, script.chunking)
        except Exception as error:
            if isinstance(error, RefusedError) and error.status == 400 and writer.prompt is None:
                if "response_format" not in fields:
                    raise UnsupportedError(f"vLLM refuses this request: {error}") from None
                self.post(
                    serving, request, script.drafted(Drafting()), {}
                )  # if it passes, the schema alone was refused
            if server.crashed or not (writer.constrained and writer.finished):
                raise
            choices = []  # what a model writes once it has left its script proves nothing
        self._require_same_prompt(writer.prompt or (), script.prompt_ids)
        return writer, choices

    def sample(self, serving: Serving, request: Request, script: Script) -> Observation:
        room = {"max_tokens": len(script.ids) + _SPARE_TOKENS}
        fields = response_format(request.schema or {}) | room
        return Observation(tokens=tuple(self.post(serving, request, script, fields)[0].records))

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()
        gc.unfreeze()  # each engine core freezes the heap

    def _require_same_prompt(self, rendered: Sequence[int], assumed: Sequence[int]) -> None:
        """The script suits a prompt with the same end and the same markers."""

        def shape(prompt: Sequence[int]) -> list[int]:
            markers = [] if self._harmony else [t for t in prompt if t in self.markers]
            return [*markers, *prompt[-2:]]

        if shape(rendered) != shape(assumed):
            tail = self.tokenizer.decode(list(rendered[-6:]))
            raise UnsupportedError(f"vLLM renders another prompt than the case's; it ends {tail!r}")


@dataclass(frozen=True)
class VllmSubject:
    deployments: Deployments
    serving: Serving

    def observe(
        self, sight: Sight, request: Request, script: Script, backend: str | None
    ) -> Observation:
        if sight == "prompt":
            return Observation(ended_at=0 if self._starts_constrained(request, script) else None)
        if sight == "masks":
            drafts, backend = script.drafting.size, backend or DEFAULT_BACKEND
            serving = replace(self.serving, backend=backend, drafts=drafts)
            return self.deployments.sample(serving, request, script)
        fields = {"stream": True} if sight == "stream" else {}
        return client.received(self.deployments.post(self.serving, request, script, fields)[1])

    def _starts_constrained(self, request: Request, script: Script) -> bool:
        """Whether the first mask admits JSON, and neither prose nor the script's opening marker."""
        tokenizer = self.deployments.tokenizer
        brace, word = map(tokenizer.convert_tokens_to_ids, "{A")
        probe = replace(script, output_ids=(brace,), output_texts=("{",), stop_id=None)
        fields = response_format({"type": "object"})
        mask = self.deployments.post(self.serving, request, probe, fields)[0].first_mask
        opening = self.deployments.markers.intersection(script.output_ids[:1])
        others = [token for token in (word, *opening) if tokenizer.decode([token]).strip()]
        return bool(mask and allows(mask, brace) and not any(allows(mask, t) for t in others))
