"""One of SGLang's reasoning parsers, as its clients meet it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ....errors import SubjectError, UnsupportedError
from ....exchange import Observation, Request, Script, Sight
from ..adapter import ModelFolder
from ..openai_wire import response_format
from . import gate
from .frontend import Call, Frontend
from .grammars import SglangMatcher
from .launch import Launch
from .scheduler import ModellessScheduler


class SglangSubject:
    def __init__(self, parser: str, model: ModelFolder) -> None:
        self._launch = Launch(model, reasoning_parser=parser)
        # SGLang keeps special tokens in the text for some model types, which it spells as it does
        # their parsers. The folder describes no real model, so take it for the parser's own.
        model_type = parser.replace("-", "_")
        with self._launch.active():
            self._frontend = Frontend(self._launch.server_args, model_type)
            self._scheduler = ModellessScheduler(self._launch.server_args)
        self._tokenizer = self._scheduler.tokenizer
        self._added_ids = set(self._tokenizer.added_tokens_decoder)
        self._try_wiring()

    def observe(
        self, sight: Sight, request: Request, script: Script, backend: str | None
    ) -> Observation:
        if sight == "prompt":
            return Observation(ended_at=0 if self._starts_constrained(request, script) else None)
        if sight == "masks":
            matcher = self._matcher(self._grammar(request, script, backend or "xgrammar"))
            return Observation(tokens=tuple(gate.decode(matcher, script)))
        if request.prompt is not None:
            raise UnsupportedError("SGLang does not split a plain completion")
        return self._generate(request, script, stream=sight == "stream")

    def _starts_constrained(self, request: Request, script: Script) -> bool:
        grammar = self._grammar(request.with_schema({"type": "object"}), script, "xgrammar")
        mask = self._matcher(grammar).mask()
        if not gate.constrains(mask):
            return False
        if hasattr(grammar, "grammar") and mask == self._matcher(grammar.grammar).mask():
            return True
        raise UnsupportedError("SGLang lets the first token decide; the gate check judges that")

    def _try_wiring(self) -> None:
        """SGLang turns any exception into HTTP 500. Where no parser is involved, that is ours."""
        try:
            completion = Script((1,), (1,), ("",), None)
            for stream in (True, False):
                self._generate(Request({"prompt": ""}), completion, stream=stream)
        except (SubjectError, UnsupportedError) as error:
            raise RuntimeError(error) from error

    def _generate(self, request: Request, script: Script, *, stream: bool) -> Observation:
        with self._call(request, script, stream=stream) as call:
            req = self._scheduler.receive(call.tokenized)
            tokens, outputs = iter(script.ids), []
            for width in (*script.steps, 1):  # the stop token has a step of its own
                if not req.finished():
                    outputs += self._scheduler.emit(req, list(islice(tokens, width)))
            return self._frontend.answer(call, outputs)

    def _grammar(self, request: Request, script: Script, backend: str) -> Any:
        with self._call(request, script, **response_format(request.schema or {})) as call:
            req = self._scheduler.receive(call.tokenized)
            self._scheduler.attach_grammar(req, backend)
            return req.grammar

    def _matcher(self, grammar: Any) -> SglangMatcher:
        return SglangMatcher(grammar, self._scheduler.model_config.vocab_size)

    @contextmanager
    def _call(self, request: Request, script: Script, **fields: Any) -> Iterator[Call]:
        if not script.ids:
            raise UnsupportedError("SGLang always generates at least one token")
        with self._launch.active(), self._frontend.call(request, script, **fields) as call:
            prompt_ids = list(call.tokenized.input_ids)
            if self._outline(prompt_ids) != self._outline(script.prompt_ids):
                raise UnsupportedError(
                    "SGLang builds another prompt than the template alone does; it ends "
                    f"{self._tokenizer.decode(prompt_ids[-12:])!r}"
                )
            yield call

    def _outline(self, prompt_ids: Sequence[int]) -> tuple[list[int], str]:
        """The markers, and the text after them. Dates and tools' JSON may differ harmlessly."""
        places = [place for place, token_id in enumerate(prompt_ids) if token_id in self._added_ids]
        ending = self._tokenizer.decode(prompt_ids[max(places, default=0) :])
        return [prompt_ids[place] for place in places], ending
