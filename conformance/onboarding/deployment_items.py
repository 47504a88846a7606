"""What the checklist says of the serve command."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.faults import Fault
from ..core.results import Result
from ..core.text import counted
from ..engines.worker.serve_command import ServerConfig
from ..findings.request_features import TOOLS
from ..formats.inference.facts import Facts
from ..reports.markdown_text import code
from .deployment import ANY_MODEL, PLUGIN, Recommendation
from .item import Item


def summary(deployment: Recommendation, facts: Facts) -> str:
    """The sentences that lead to the serve command."""
    audited, label = deployment.audited, deployment.label
    if audited is None:
        return f"There is no command for {label}. The hazards below say why."
    parser = code(audited.config.reasoning_parser) if audited.config.reasoning_parser else None
    using = f"its own parser {parser}" if parser else "no reasoning parser"
    if audited.uses_plugin:
        using = f"the plugin {code(PLUGIN)}"
    if audited.run.unfinished:
        text = f"On {label}, the audit of this command, with {using}, gives no verdict."
    elif not audited.passes:
        left = counted(len(deployment.findings), "finding")
        text = f"No command passes on {label}. This one, with {using}, is nearest, with {left}."
    elif deployment.assumed:
        text = (
            f"On {label}, this passes with {using} if the assumed facts hold. Until they are "
            "settled, `audit` gives no verdict."
        )
    else:
        text = f"On {label}, this passes the audit for the default clients, with {using}."
    if not audited.config.tool_parser:
        text += " It serves no tool calls."
    if facts.probe.template_only:
        text += f" A stand-in tokenizer was used, so put the model in place of {code(ANY_MODEL)}."
    return text


def deployment_items(deployment: Recommendation) -> Iterator[Item]:
    audited, label = deployment.audited, deployment.label
    if audited and audited.passes:
        checks = counted(sum(one.status != "skip" for one in audited.run.results), "check")
        evidence = f"Of its {checks}, none fails on a request that the default clients send."
        action = "The audit also lists what other requests would meet."
        yield Item("passed", f"A serve command passes on {label}", evidence, action)
        return
    details = [code(reason) for reason in deployment.obstacles]
    if audited is None:
        evidence, action = "No command could be audited.", "Port parser.py to the engine."
    else:
        evidence = f"The nearest command fails {counted(len(audited.failures), 'check')}."
        action = "Run the audit, which shows each failure and tries other flags and templates."
        details[:0] = (
            f"{code(finding.title)}, first in {code(result.case)} (`{result.check}`). "
            f"That is the job of {_responsible(result, audited.config)}."
            for finding, result in deployment.findings
        )
    yield Item("hazard", f"No serve command passes on {label}", evidence, action, tuple(details))


def _responsible(failure: Result, config: ServerConfig) -> str:
    if failure.fault in (Fault.REFUSED, Fault.NOT_SHOWN):
        return "the chat template, or of the server's code that fills it in"
    if failure.check == "calls" and config.tool_parser:
        return f"the tool parser {code(config.tool_parser)}"
    if TOOLS in failure.needs and config.tool_parser and failure.check in ("split", "stream"):
        return f"the tool parser {code(config.tool_parser)}, or of the server's hand-over to it"
    if failure.check == "protocol" or not config.reasoning_parser:
        return "the server"
    return f"the reasoning parser {code(config.reasoning_parser)}, or of the server that calls it"
