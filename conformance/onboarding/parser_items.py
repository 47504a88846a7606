"""The checklist's items on which parsers fit."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.results import Result
from ..reports.markdown_text import code
from ..suite.family import Family
from .deployment_items import deployment_items
from .engine_fit import EngineFit, Failures, fitting
from .item import Item
from .parser_file import base_classes
from .parser_results import TRIED_CHECKS, ParserResults


def parser_items(family: Family, parser_results: ParserResults) -> Iterator[Item]:
    base = code(base_classes(family)[-1])
    if parser_results.own:
        action = f"{base} does not cover this format. Extend parser.py, or correct the case."
        yield Item("hazard", "The generated parser fails", _failure(parser_results.own), action)
    else:
        scope = f"{parser_results.cases} cases, checks {', '.join(TRIED_CHECKS)}"
        yield Item("passed", "The generated parser passes", f"It is a {base}; {scope}.")
    details = _rejected(parser_results.registered)
    details += tuple(
        f"Not {code(name)}: {code(why)}" for name, why in parser_results.broken.items()
    )
    if names := fitting(parser_results.registered):
        evidence = f"These pass every generated case: {_listed(names)}."
        action = "You may use one of them in place of parser.py."
        yield Item("passed", "A registered parser fits", evidence, action, details)
    else:
        evidence, action = "Each fails a generated case.", "Start from parser.py."
        yield Item("hazard", "No registered parser fits", evidence, action, details)
    if deployment := parser_results.deployment:
        yield from deployment_items(deployment)
    if parser_results.engine:
        has_plugin = bool(deployment and deployment.audited and deployment.audited.uses_plugin)
        yield _engine_parsers(family, parser_results.engine, has_plugin=has_plugin)
        yield _tool_parsers(parser_results.engine)


def _engine_parsers(family: Family, fit: EngineFit, *, has_plugin: bool) -> Item:
    if family.closer is None:
        return Item("passed", f"{fit.label} needs no reasoning parser", "None was tried.")
    details, names = _rejected(fit.parsers), _listed(fit.usable)
    if has_plugin and not fitting(fit.parsers):
        title, evidence = f"The plugin replaces the parsers of {fit.label}", "None of them fits."
        return Item(
            "passed", title, evidence, "Deploy the folder `plugin` with the model.", details
        )
    if not fit.usable:
        evidence, action = "None splits a plain reply.", "Port parser.py to the engine."
        return Item("hazard", f"No parser of {fit.label} fits", evidence, action, details)
    action = "This rests on the simplest cases. `run --parser NAME` makes every check on one."
    if fitting(fit.parsers):
        evidence = f"These split a reply, and start a schema where they should: {names}."
        return Item("passed", f"A parser of {fit.label} fits", evidence, action, details)
    evidence = f"These split a reply, but misread a prompt when there is a schema: {names}."
    return Item("hazard", f"No parser of {fit.label} fits", evidence, action, details)


def _tool_parsers(fit: EngineFit) -> Item:
    if not fit.tool_parsers:
        evidence = "That needs the tool call syntax, and a reasoning parser that splits a reply."
        return Item("person", f"No tool parser of {fit.label} was tried", evidence, "Try yours.")
    details = _rejected(fit.tool_parsers)
    if names := fitting(fit.tool_parsers):
        evidence = f"These read a call, whole and streamed: {_listed(names)}."
        action = "`run --tool-parser NAME` makes every check on one."
        return Item("passed", f"A tool parser of {fit.label} fits", evidence, action, details)
    evidence, action = "None reads a plain call.", "Serve no tools, or write a tool parser."
    return Item("hazard", f"No tool parser of {fit.label} fits", evidence, action, details)


def _rejected(failures: Failures) -> tuple[str, ...]:
    alike: dict[tuple[str, str], list[str]] = {}
    for name, result in failures.items():
        if result:
            verdict = "Not" if result.failed else "Unknown for"
            alike.setdefault((verdict, _failure(result)), []).append(name)
    return tuple(f"{verdict} {_listed(names)}: {why}" for (verdict, why), names in alike.items())


def _listed(names: list[str]) -> str:
    return ", ".join(map(code, names))


def _failure(result: Result) -> str:
    effect = result.fault.effect if result.fault and result.status != "error" else None
    return f"{effect or code(result.message)}, first in {code(result.case)} (`{result.check}`)."
