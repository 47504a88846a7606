"""The batching loop, in which a writer plays the model for each request."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from sglang.srt.managers.req_types import FINISH_ABORT

from ..mailbox import Notes
from .constraint import Constraint
from .launch import Model
from .orders import Orders, Report
from .parts import Detokenizer, ModellessScheduler
from .vocabulary import Vocabulary
from .writer import Writer


@dataclass
class Job:
    req: Any
    prompt_ids: tuple[int, ...]  # the `Req` drops its own when it is refused
    writer: Writer
    report_to: Report | None
    waiting: bool = False  # its stream has yet to deal with the last output

    def report(self) -> None:
        if self.report_to:
            writer, written = self.writer, tuple(self.req.output_ids_through_stop)
            self.report_to(Notes(self.prompt_ids, tuple(writer.records), writer.probed, written))


class ScriptedScheduler:
    def __init__(self, server_args: Any, model: Model, orders: Orders, drafts: int) -> None:
        self._vocabulary = Vocabulary(model.tokenizer, model.folder.stop_ids)
        self._orders = orders
        self._drafts = drafts
        self._sglang = ModellessScheduler(server_args, model)
        self._detokenizer = Detokenizer(server_args, model.tokenizer)
        self._jobs: dict[str, Job] = {}

    @property
    def busy(self) -> bool:
        return not all(job.waiting for job in self._jobs.values())

    def admit(self, tokenized: Any) -> None:
        order, report = self._orders.find(tokenized.sampling_params.temperature)
        prompt_ids = tuple(tokenized.input_ids)
        report(Notes(prompt_ids, (), (), ()))  # a route may fail before the model has finished
        req = self._sglang.make_req(tokenized)
        constraint = Constraint(req, self._sglang.model_config.vocab_size)
        writer = Writer(order, constraint, self._vocabulary, self._drafts)
        self._jobs[req.rid] = Job(req, prompt_ids, writer, report)

    def abort(self, message: Any) -> None:
        for rid, job in self._jobs.items():
            if message.matches(rid):
                job.req.request_finish(FINISH_ABORT())
                job.waiting, job.report_to = False, None  # its client has gone

    def resume(self, rid: str) -> None:
        if rid in self._jobs:
            self._jobs[rid].waiting = False

    def step(self) -> list[Any]:
        """Move each request on by one chunk, and return what the detokenizer sends."""
        jobs = [job for job in self._jobs.values() if not job.waiting]
        for job in jobs:
            self._write_chunk(job)
            if job.req.finished():
                self._jobs.pop(job.req.rid).report()
        outputs = self._detokenizer.outputs([job.req for job in jobs])
        sent = {rid for output in outputs for rid in output.rids}
        for job in jobs:
            job.waiting = job.req.stream and job.req.rid in sent
        return outputs

    def _write_chunk(self, job: Job) -> None:
        if job.req.to_finish:  # refused or aborted
            job.req.update_finish_state()
        while not job.req.finished():
            self._sglang.commit(job.req, job.writer.step())
            if not job.writer.inside_chunk:
                return
