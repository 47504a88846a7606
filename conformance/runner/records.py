"""The details that a result stores about its case, so that a report needs only the results file."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ..apis.codecs import codec_for
from ..checks import CHECKS
from ..checks.judging.adapt_case import for_api
from ..checks.judging.tokenized_case import TokenizedCase
from ..core.errors import UnsupportedError
from ..core.exchange import Request
from ..core.faults import Fault
from ..core.files import shown
from ..core.results import CaseFacts, Evidence, Result
from ..engines.engine import Engine
from ..findings.fine_traits import fine_traits_of, termination_traits
from ..findings.request_features import (
    PAST_THE_STOP,
    SCHEMA,
    api_feature,
    backend_feature,
    needed_for,
)
from ..findings.traits import traits_of
from ..suite.cases import BUNDLED, AnyCase, Case
from .tasks import BackendTask, ParserTask, Task


def case_facts(case: Case) -> CaseFacts:
    return CaseFacts(traits_of(case))


def own_file(case: AnyCase) -> str | None:
    """The file of a user's own case. None for a bundled one."""
    return shown(case.path) if case.path and not case.path.is_relative_to(BUNDLED) else None


def with_details(
    result: Result, task: Task, tokenized: TokenizedCase | None, engine: Engine
) -> Result:
    """A failure or a warning, with all that a bug report shows of it."""
    case = task.case
    result = replace(result, why=case.entry.why, rare=case.entry.rare, refs=tuple(case.entry.refs))
    if file := own_file(case):
        result = replace(result, file=file, line=case.line)
    result = replace(result, needs=_needs(result, task, engine))
    if isinstance(task, BackendTask):
        traits = termination_traits(task.case.entry, task.rule)
        return replace(result, facts=CaseFacts(fine_traits=traits))
    return _with_exchange(result, task, tokenized, engine) if tokenized else result


def _needs(result: Result, task: Task, engine: Engine) -> tuple[str, ...]:
    if isinstance(task, BackendTask):
        needs: tuple[str, ...] = (api_feature(task.api), SCHEMA)
        # Any request can meet a grammar that refuses valid text, or accepts invalid text.
        if result.fault is Fault.TERMINATION and task.rule != "refused-token":
            needs += (PAST_THE_STOP,)
    else:
        needs = needed_for(result, task.case, task.case.entry.expect.tool_calls or ())
    is_usual = task.backend is None or task.backend in engine.default_backends("gate")[:1]
    return needs if is_usual else (*needs, backend_feature(task.backend or ""))


def _with_exchange(
    result: Result, task: ParserTask, tokenized: TokenizedCase, engine: Engine
) -> Result:
    case, request = task.case, _request_sent(task, tokenized, result.evidence)
    with suppress(UnsupportedError):
        request = engine.as_sent(request, case.family)
    markers = tuple(case.family.markers)
    facts = CaseFacts(
        traits_of(case), tokenized.prompt, tokenized.output, markers, fine_traits_of(case)
    )
    result = replace(result, facts=facts, request=request.fields)
    if request.api != "offline":
        with suppress(UnsupportedError):  # if the API cannot carry it, keep the chat API's form
            codec = codec_for(request)
            result = replace(result, route=codec.path, request=codec.body(request))
    if CHECKS[task.check].about != "parser":
        return result
    config = replace(task.config, drafts=result.evidence.drafts if result.evidence else 0)
    tool_parser = (config.tool_parser or "none") if engine.registered_tool_parsers() else None
    served = engine.serve_command(config, tokenized.model, request)
    return replace(result, served=served, tool_parser=tool_parser)


def _request_sent(task: ParserTask, case: TokenizedCase, found: Evidence | None) -> Request:
    """The case's own request, with what the check adds to it."""
    case, capability = for_api(task.api, case), CHECKS[task.check].needs
    request = case.request
    if capability in ("prompt", "masks") and not request.forces_a_call:
        request = case.request_with_schema
    in_steps = found and any(token.step is not None for token in found.tokens)
    if capability in ("stream", "deltas") or (
        capability in ("tool_calls", "protocol") and in_steps
    ):
        request |= {"stream": True}
    return request.with_token_limit(len(case.script.ids)) if case.is_cut_off else request
