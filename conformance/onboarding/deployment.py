"""`onboard --engine`: from the engine's parsers to a serve command, and the audit of it."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.files import user_path, write_atomically
from ..core.results import Finding, Result
from ..core.scratch import ScratchFolder
from ..core.text import one_line
from ..engines.engine import Engine
from ..engines.plugins.writing import DEFAULT_FILE
from ..engines.registry import find_spec, require_options, start_engine
from ..engines.worker.serve_command import ServeCommand
from ..formats.inference.facts import Facts
from ..formats.model import Model
from ..reports.shell_text import as_shell
from ..suite.cases import Case
from ..suite.family import load_families, load_family
from .command_search import AuditFactory, CommandSearch, TriedCommand
from .engine_fit import EngineFit, try_engine
from .family_file import family_file

PLUGIN = f"plugin/{DEFAULT_FILE}"  # SGLang needs a folder that holds nothing else
ANY_MODEL = "MODEL"


@dataclass(frozen=True)
class EngineChoice:
    name: str
    python: Path | None
    audit: AuditFactory

    def __post_init__(self) -> None:
        require_options(find_spec(self.name), python=self.python)


@dataclass(frozen=True)
class Recommendation:
    label: str  # the engine and its release
    audited: TriedCommand | None = None  # None if there is no command to offer
    serve: str | None = None
    audit: str | None = None  # the command that confirms it
    obstacles: Sequence[str] = ()  # why there is no plugin, or no verdict
    assumed: Sequence[str] = ()  # the facts on which `audit` gives no verdict

    @property
    def passes(self) -> bool:
        return bool(self.audited and self.audited.passes and not self.assumed)

    @property
    def findings(self) -> list[tuple[Finding, Result]]:
        """What the default clients still meet, worst first, each with one of its failures."""
        if self.audited is None:
            return []
        examples = {result.finding: result for result in reversed(self.audited.failures)}
        return [(one, examples[one.id]) for one in self.audited.run.findings if one.id in examples]

    def as_json(self) -> dict[str, Any]:
        config = self.audited.config if self.audited else None
        return {
            "serve_command": self.serve,
            "audit_command": self.audit,
            "passes": self.passes,
            "reasoning_parser": (config and config.reasoning_parser) or None,
            "tool_parser": (config and config.tool_parser) or None,
            "findings": [finding.title for finding, _ in self.findings],
            "obstacles": list(self.obstacles),
        }


def try_deployment(
    choice: EngineChoice, facts: Facts, model: Model, cases: Sequence[Case], out: Path
) -> tuple[EngineFit, Recommendation | None]:
    """The commands name files in `out`, which the caller writes."""
    name, product = model.family.name, find_spec(choice.name).product
    families = load_families() | {name: model.family}
    with (
        ScratchFolder() as scratch,
        closing(start_engine(choice.name, families, python=choice.python)) as engine,
    ):
        fit = try_engine(engine, model, cases)
        if not find_spec(product).plugin_target:
            return fit, None
        audit = choice.audit(engine, _as_the_audit_loads_it(model, facts, scratch))
        search = CommandSearch(engine, model, cases, fit, audit)
        search.search(scratch / PLUGIN)
        if (best := search.best) is None:
            return search.fit, Recommendation(fit.label, obstacles=search.obstacles)
        words = _serve_words(engine, facts, best, out, name)
    options: list[object] = ["--python", choice.python] if choice.python else []
    options += ["--families", out / "families", "--family", name]
    return search.fit, Recommendation(
        fit.label,
        best,
        serve=one_line(as_shell(words)),
        audit=one_line(shlex.join(["thinkcheck", "audit", *map(str, options), "--", *words])),
        obstacles=() if best.passes else (*search.obstacles, *best.run.unfinished),
        assumed=[fact for fact in facts.assumed if fact != "tool_call" or best.config.tool_parser],
    )


def _as_the_audit_loads_it(model: Model, facts: Facts, folder: Path) -> Model:
    """The model with its family read from a file, and with every assumed fact taken as true."""
    path = folder / f"{model.family.name}.yaml"
    write_atomically(path, family_file(model.family, facts, folder))
    write_atomically(path.with_suffix(".jinja"), model.template.text)
    return replace(model, family=load_family(path).model_copy(update={"assumed": {}}))


def _serve_words(
    engine: Engine, facts: Facts, best: TriedCommand, out: Path, name: str
) -> list[str]:
    probe, out = facts.probe, out.absolute()
    command = ServeCommand(ANY_MODEL, best.config)
    if not probe.template_only and probe.kind == "hub":
        repository, _, revision = probe.source.partition("@")
        command = replace(command, model=repository, revision=revision or None)
    elif not probe.template_only:
        command = replace(command, model=str(user_path(probe.source)))
    if probe.needs_tools or probe.template_only:
        command = replace(command, chat_template=str(out / "families" / f"{name}.jinja"))
    if best.uses_plugin:
        command = replace(command, plugins={"reasoning_parser_plugin": str(out / PLUGIN)})
    return engine.write_command(command)
