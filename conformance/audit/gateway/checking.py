"""An audit's second pass, which makes its checks again through the gateway."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...checks import CHECKS
from ...checks.judging.tokenized_case import TokenizedCase
from ...core.errors import SubjectError
from ...core.exchange import Observation, Script
from ...core.results import Result
from ...core.text import counted
from ...formats.case_renderer import CaseRenderer
from ...formats.model import Model
from ...suite.case_file import Reply
from ...suite.cases import first_turn
from ..auditor import Auditor
from ..failures import check_key
from ..options import AuditOptions
from .attribution import is_worth_sending, of_the_gateway
from .gateway import Gateway, MissingApiError, plain_request
from .model_names import served_names

_WORD = "periwinkle"  # no model would answer a greeting with this
_MOST_REASONS = 3


class GatewayAuditor:
    """Raises InputError, at once, if the gateway does not forward a plain request as it should."""

    def __init__(
        self, gateway: Gateway, auditor: Auditor, arguments: Sequence[str], options: AuditOptions
    ) -> None:
        self._gateway, self._auditor, self._options = gateway, auditor, options
        self._served = served_names(arguments, auditor.command.model)
        self._missing_apis: dict[str, MissingApiError] = {}
        gateway.choose_model(self._served, options.via_model)
        script = _script_with_the_word(auditor.served.model)
        for api in auditor.apis:
            try:
                self._greet(api, script)
            except MissingApiError as error:
                self._missing_apis[api] = error
                if "all" not in options.apis:
                    raise
        if len(self._missing_apis) == len(auditor.apis):
            raise self._missing_apis[auditor.apis[0]]

    @property
    def url(self) -> str:
        return self._gateway.url

    def run_checks(self, direct: Sequence[Result]) -> list[Result]:
        """The gateway's own results, given those of the engine alone."""
        auditor = self._auditor
        apis = [api for api in auditor.apis if api not in self._missing_apis]
        offered = auditor.check_keys(apis)
        direct = [
            r for r in direct if CHECKS[r.check].about == "parser" and check_key(r) in offered
        ]
        keys = {check_key(result) for result in direct if is_worth_sending(result)}
        with auditor.engine.behind(self._gateway.send):
            title = f"Through {self._gateway.url}"
            results = auditor.run_checks(auditor.config, title, keys, keys_passed=True)
        via = {result.key: self._with_command(result) for result in results}
        return [of_the_gateway(result, via.get(result.key)) for result in direct]

    def warnings(self) -> Iterator[str]:
        if others := sorted(self._gateway.names_sent_on - set(self._served)):
            yield (
                f"The gateway asks the engine for the model {', '.join(others)}, but the command "
                f"serves {', '.join(self._served)}. The audit takes any name; your engine may not."
            )
        if self._missing_apis:
            yield f"Not checked: the APIs that the gateway lacks ({', '.join(self._missing_apis)})."

    def remarks(self, results: Sequence[Result]) -> Iterator[str]:
        gateway = self._gateway
        for path, sent_on in gateway.paths_sent_on.items():
            if path != sent_on:
                yield (
                    f"The gateway sends {path} on to {sent_on}. "
                    "A bug of the engine on that route counts as the gateway's."
                )
        if repeated := gateway.repeated_requests:
            yield f"The gateway retried {counted(repeated, 'request')}; its last reply was judged."
        skips = Counter(result.message for result in results if result.status == "skip")
        most = skips.most_common(_MOST_REASONS)
        reasons = [f"{why} ({counted(count, 'check')})" for why, count in most]
        if rest := skips.total() - sum(count for _, count in most):
            reasons.append(f"{counted(rest, 'check')} for other reasons, which --html shows")
        if reasons:
            yield f"Skipped for the gateway: {'; '.join(reasons)}."

    def _greet(self, api: str, script: Script) -> None:
        """A gateway may copy a request to the port, and still answer from somewhere else."""
        engine = self._auditor.engine

        def ask() -> Observation:
            with suppress(SubjectError):  # the checks meet this too, and report it
                subject = engine.subject(self._auditor.config, self._auditor.served.model)
                return subject.observe("reply", plain_request(api), script)
            return Observation()

        direct = ask()
        with engine.behind(self._gateway.send_first):
            via = ask()
        if _WORD in direct.content and via.content and _WORD not in via.content:
            raise self._gateway.error(
                f"its answer is not the engine's: {self._gateway.show(via.content)}. It must "
                "answer from the port, and not only copy requests to it"
            )

    def _with_command(self, result: Result) -> Result:
        if not result.command:
            return result
        words, options = shlex.split(result.command), self._options
        flags = ["--via", self._gateway.url, "--port", str(options.port)]
        if options.via_model:
            flags += ["--via-model", options.via_model]
        end = words.index("--")
        name = ["--served-model-name", self._served[0]]
        return replace(result, command=shlex.join([*words[:end], *flags, *words[end:], *name]))


def _script_with_the_word(model: Model) -> Script:
    reply = Reply(reasoning="A greeting.", content=_WORD)
    empty = TokenizedCase.of(first_turn(model.family, "greeting", "absent", output=""), model)
    layout = CaseRenderer(model).layout.after(empty.prompt)
    output = layout.render(reply, model.family.states.absent).output
    case = first_turn(model.family, "greeting", "absent", output=output)
    return TokenizedCase.of(case, model).script
