"""SGLang's scheduler side, for one request at a time: from its grammar to its decoded text."""

from __future__ import annotations

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from sglang.srt.constrained.grammar_manager import GrammarManager
from sglang.srt.managers.detokenizer_manager import DetokenizerManager
from sglang.srt.managers.req import Req
from sglang.srt.managers.scheduler import Scheduler
from sglang.srt.managers.scheduler_components.output_streamer import SchedulerOutputStreamer
from sglang.srt.managers.scheduler_components.request_list import IndexedReqList, ListKind, move
from sglang.srt.runtime_context import get_context
from sglang.srt.speculative.spec_info import SpeculativeAlgorithm

from ....errors import UnsupportedError


class ModellessScheduler(Scheduler):  # type: ignore[misc]
    """Only those parts are set up that need no weights and no other process."""

    dp_tp_group = SimpleNamespace(world_size=1, first_rank=0, is_first_rank=True)
    dp_tp_cpu_group = pp_group = None
    skip_tokenizer_init = False

    def __init__(self, server_args: Any) -> None:
        self.server_args = server_args
        self.init_model_config()
        self.init_tokenizer()
        self._grammar_managers: dict[str, Any] = {}
        self._detokenizer = _Detokenizer(server_args, self.tokenizer)
        self._streamer = SchedulerOutputStreamer(
            send_to_detokenizer=self._detokenizer,
            tree_cache=None,
            server_args=server_args,
            is_generation=True,
            spec_algorithm=SpeculativeAlgorithm.NONE,
            skip_tokenizer_init=False,
            enable_hicache_storage=lambda: False,
        )

    def receive(self, tokenized: Any) -> Any:
        """The `Req` for a `TokenizedGenerateReqInput`."""
        req = Req(
            tokenized.rid,
            tokenized.input_text,
            tokenized.input_ids,
            tokenized.sampling_params,
            stream=tokenized.stream,
            require_reasoning=tokenized.require_reasoning,
            eos_token_ids=self.model_config.hf_eos_token_id,
            vocab_size=self.model_config.token_id_vocab_size,
        )
        req.tokenizer = self.tokenizer
        return req

    def grammar_manager_for(self, backend: str) -> Any:
        if backend not in self._grammar_managers:
            get_context().override("thinkcheck", grammar_backend=backend)
            self._grammar_managers[backend] = GrammarManager(self)
        return self._grammar_managers[backend]

    def attach_grammar(self, req: Any, backend: str) -> None:
        manager = self.grammar_manager_for(backend)
        if manager.process_req_with_grammar(req):
            req.grammar.exception()  # waits for the compiler
            move(manager.get_ready_grammar_requests(), IndexedReqList(ListKind.WAITING))
        if req.to_finish:
            raise UnsupportedError(f"SGLang refuses the request: {req.to_finish.message}")

    def emit(self, req: Any, token_ids: Sequence[int]) -> list[Any]:
        """Add one step's tokens, and return the `BatchStrOutput` if SGLang sends one now."""
        req.output_ids.extend(token_ids)
        req.update_finish_state(len(token_ids))
        self._streamer.stream_output([req], return_logprob=False)
        sent, self._detokenizer.sent = self._detokenizer.sent, []
        return sent


class _Detokenizer(DetokenizerManager):  # type: ignore[misc]
    """The real one, reached by a call instead of a socket."""

    def __init__(self, server_args: Any, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.vocab_size = len(tokenizer)
        self.init_running_status(server_args)
        self.sent: list[Any] = []

    def send_output(self, output: Any) -> None:
        self.sent.append(self.handle_batch_token_id_out(output))
