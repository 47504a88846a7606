"""`thinkcheck onboard`. Nothing is written until every file is ready."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.engine_id import BUILTIN
from ..core.errors import InputError
from ..core.files import require_writable, user_path, write_atomically
from ..core.text import one_line
from ..engines.plugins.writing import write_plugin
from ..engines.registry import find_spec
from ..formats.inference.facts import Facts
from ..formats.inference.facts_json import facts_as_json
from ..formats.inference.infer import FactOverrides, infer_family
from ..formats.inference.sample import Sample, read_sample
from ..formats.inference.sampled_facts import with_samples
from ..formats.inference.template_probe import TemplateProbe
from ..suite.family import Family
from .case_file import case_file, shared_cases
from .checklist import Commands, checklist
from .command_search import TriedCommand
from .deployment import PLUGIN, EngineChoice, try_deployment
from .engine_fit import EngineFit, fitting
from .family_file import family_file
from .parser_file import parser_file
from .parser_results import ParserResults, try_parsers
from .sample_cases import sample_cases
from .sample_commands import FROM_A_SERVER

_MAX_NAME = 100


@dataclass(frozen=True)
class Onboarded:
    name: str
    facts: Facts
    parser_results: ParserResults
    checklist: str

    def as_json(self) -> dict[str, Any]:
        fit, deployment = self.parser_results.engine, self.parser_results.deployment
        return facts_as_json(self.facts) | {
            "name": self.name,
            "fitting_parsers": fitting(self.parser_results.registered),
            "engine": fit
            and {
                "label": fit.label,
                "fitting_parsers": fitting(fit.parsers),
                "fitting_tool_parsers": fitting(fit.tool_parsers),
            },
            "deployment": deployment and deployment.as_json(),
        }


def onboard(
    model: str,
    out: Path,
    name: str | None,
    overrides: FactOverrides,
    *,
    force: bool,
    samples: Sequence[Path] = (),
    engine: EngineChoice | None = None,
) -> Onboarded:
    product = find_spec(engine.name if engine else BUILTIN.name).product
    name = name_of(model) if name is None else name
    if not re.fullmatch(r"\w[\w.+-]*", name) or len(name) > _MAX_NAME:
        rule = f"up to {_MAX_NAME} letters, digits and . _ + -, with a letter or digit first"
        raise InputError(f"`{name}` cannot name a family; give --name, as {rule}")
    family, template = f"families/{name}.yaml", f"families/{name}.jinja"
    cases, parser, summary = f"cases/{name}.yaml", "parser.py", "CHECKLIST.md"
    for path in (family, template, cases, parser, summary, *([PLUGIN] if engine else [])):
        _require_free(out / path, force=force)

    facts, outputs = find_facts(model, overrides, samples)
    probe = facts.probe
    named = facts.family.model_copy(update={"name": name})
    inferred = probe.as_model(named)
    written_cases = [*sample_cases(outputs, inferred), *shared_cases(inferred)]
    files = {
        family: family_file(named, facts, out / "families"),
        template: probe.template.text,
        cases: case_file(name, written_cases),
        parser: parser_file(named),
    }
    parser_results = try_parsers(inferred, written_cases)
    # The model's own template would refuse most cases.
    mended = ["--chat-template", out / template] if probe.needs_tools else []
    commands = [_run_command(out, *mended, "--parser", f"{out / parser}:Parser")]
    has_plugin = False
    if engine:
        fit, deployment = try_deployment(engine, facts, inferred, written_cases, out)
        parser_results = replace(parser_results, engine=fit, deployment=deployment)
        audited = deployment.audited if deployment else None
        has_plugin = bool(audited and audited.uses_plugin)
        named = _with_parsers(named, product, fit, audited)
        files[family] = family_file(named, facts, out / "families")
        if has_plugin or named.engines:
            options: list[object] = ["--python", engine.python] if engine.python else []
            options += ["--parser", out / PLUGIN] if has_plugin else []
            commands.append(_run_command(out, *mended, "--engine", engine.name, *options))
    again = _onboard_command(model, out, name, overrides, samples)
    if engine:
        python = ["--python", str(engine.python)] if engine.python else []
        again += " " + one_line(shlex.join(["--engine", engine.name, *python]))
    files[summary] = checklist(facts, parser_results, name, Commands(again, commands))
    if has_plugin:
        write_plugin(product, named, out / PLUGIN)
    _write(out, files)
    return Onboarded(name, facts, parser_results, files[summary])


def find_facts(
    model: str, overrides: FactOverrides, samples: Sequence[Path] = ()
) -> tuple[Facts, list[Sample]]:
    """Raises UnknownFactError if the markers or the switch cannot be found."""
    facts = infer_family(TemplateProbe(model, mend=True), overrides)
    outputs = [read_sample(path, facts) for path in samples]
    facts = with_samples(facts, overrides, outputs)
    if error := facts.unknown:
        if error.details["fact"] == "markers":
            error.add_advice(f"To save a sample from a vLLM or SGLang server:\n{FROM_A_SERVER}")
        raise error
    return facts, outputs


def name_of(model: str) -> str:
    path = user_path(model)
    if path.name in ("tokenizer_config.json", "chat_template.json") and path.is_file():
        path = path.parent
    last = Path(os.path.normpath(path.absolute())).name if path.is_dir() else path.name
    last = path.stem if path.is_file() else last
    return re.sub(r"[^\w.+-]+", "-", last.partition("@")[0].lower()).strip(".+-")


def _require_free(path: Path, *, force: bool) -> None:
    nearest = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
    if not nearest.is_dir():
        raise InputError(f"{path}: cannot write there: {nearest} is not a folder")
    if os.path.lexists(path):
        if not force:
            raise InputError(f"{path} exists. Give --force to overwrite it, or another --out")
        require_writable(path)


def _write(folder: Path, files: dict[str, str]) -> None:
    for path in files:
        require_writable(folder / path)
    for path, text in files.items():
        write_atomically(folder / path, text)


def _with_parsers(
    family: Family, engine: str, fit: EngineFit, audited: TriedCommand | None
) -> Family:
    """Name the engine's own parsers that the serve command has or, with no command, that fit."""
    parser, tool_parser = next(iter(fit.usable), ""), next(iter(fitting(fit.tool_parsers)), "")
    if audited:
        parser = "" if audited.uses_plugin else audited.config.reasoning_parser
        tool_parser = audited.config.tool_parser
    elif tool_parser:
        parser = fit.reasoning_parser_for(tool_parser)
    stated: dict[str, object] = {"engines": {engine: [parser]}} if parser else {}
    if tool_parser:
        stated["tool_parsers"] = {engine: tool_parser}
    return family.model_copy(update=stated)


def _onboard_command(
    model: str, out: Path, name: str, overrides: FactOverrides, samples: Sequence[Path]
) -> str:
    words: list[object] = [model, "--out", out, "--force"]
    words += ["--name", name] if name != name_of(model) else []
    for option, value in vars(overrides).items():
        if value:
            words.append(f"--{option.replace('_', '-')}" + ("" if value is True else f"={value}"))
    words += [word for path in samples for word in ("--sample", path)]
    return one_line(shlex.join(["thinkcheck", "onboard", *map(str, words)]))


def _run_command(out: Path, *subject: object) -> str:
    words = ["--families", out / "families", "--cases", out / "cases", *subject]
    return one_line(shlex.join(["thinkcheck", "run", *map(str, words)]))
