"""One of SGLang's reasoning parsers, as its clients meet it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ....errors import SubjectError, UnsupportedError
from ....exchange import Chunking, Drafting, Request, Sampled, Scenario, Split
from ..adapter import ModelFolder
from ..openai_wire import response_format
from . import gate
from .frontend import Call, Frontend
from .grammars import SglangMatcher
from .launch import Launch
from .scheduler import ModellessScheduler


class SglangSubject:
    exhaustive = False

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

    def ended_at_prompt(self, scenario: Scenario) -> bool:
        grammar = self._grammar(scenario, "xgrammar")
        mask = self._matcher(grammar).mask()
        if not gate.constrains(mask):
            return False
        if hasattr(grammar, "grammar") and mask == self._matcher(grammar.grammar).mask():
            return True
        raise UnsupportedError("SGLang lets the first token decide; the gate check judges that")

    def split(self, scenario: Scenario) -> Split:
        return self._chat(scenario, (1,) * len(scenario.output_ids), stream=False)

    def stream(self, scenario: Scenario, chunking: Chunking) -> Split:
        return self._chat(scenario, chunking, stream=True)

    def decode(self, scenario: Scenario, drafting: Drafting, backend: str) -> list[Sampled]:
        return gate.decode(self._matcher(self._grammar(scenario, backend)), scenario, drafting)

    def _try_wiring(self) -> None:
        """SGLang turns any exception into HTTP 500. Where no parser is involved, that is ours."""
        try:
            completion = Scenario(Request(prompt=""), (1,), (1,), ("",), None, {})
            for stream in (True, False):
                self._generate(completion, (1,), stream=stream)
        except (SubjectError, UnsupportedError) as error:
            raise RuntimeError(error) from error

    def _chat(self, scenario: Scenario, chunking: Chunking, *, stream: bool) -> Split:
        if scenario.request.prompt is not None:
            raise UnsupportedError("SGLang does not split a plain completion")
        return self._generate(scenario, chunking, stream=stream)

    def _generate(self, scenario: Scenario, chunking: Chunking, *, stream: bool) -> Split:
        with self._call(scenario, stream=stream) as call:
            req = self._scheduler.receive(call.tokenized)
            script, outputs = iter(scenario.script), []
            for width in (*chunking, 1):  # the stop token has a step of its own
                if not req.finished():
                    outputs += self._scheduler.emit(req, list(islice(script, width)))
            return self._frontend.answer(call, outputs)

    def _grammar(self, scenario: Scenario, backend: str) -> Any:
        with self._call(scenario, **response_format(scenario.schema)) as call:
            req = self._scheduler.receive(call.tokenized)
            self._scheduler.attach_grammar(req, backend)
            return req.grammar

    def _matcher(self, grammar: Any) -> SglangMatcher:
        return SglangMatcher(grammar, self._scheduler.model_config.vocab_size)

    @contextmanager
    def _call(self, scenario: Scenario, **fields: Any) -> Iterator[Call]:
        if not scenario.script:
            raise UnsupportedError("SGLang always generates at least one token")
        with self._launch.active(), self._frontend.call(scenario, **fields) as call:
            prompt_ids = list(call.tokenized.input_ids)
            if self._outline(prompt_ids) != self._outline(scenario.prompt_ids):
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
