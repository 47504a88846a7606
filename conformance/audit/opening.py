"""From a deployment to a runner: its engine's environment, its flags and its model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ..deployments.deployment import Deployment
from ..deployments.interpreter import interpreter_beside
from ..environments.cache import cached
from ..environments.releases import Release
from ..suite.family import find_family, load_families
from ..tokenizing.template import Template
from .bearing import variables_of
from .choices import Choices
from .engine import DeployedEngine
from .local_files import LocalFiles
from .progress import tell
from .runner import AuditRunner
from .served_model import ServedModel, load_model


@contextmanager
def opened(
    deployment: Deployment, choices: Choices, served: ServedModel | None = None
) -> Iterator[AuditRunner]:
    """`served` spares loading the model again, for another release."""
    families = load_families(choices.family_paths)
    if choices.family:
        families = {choices.family: find_family(choices.family, families)}
    choices = _with_engine(deployment, choices)
    python = choices.python
    if choices.release:
        python = cached(Release.parse(f"{deployment.engine}=={choices.release}"))
    named = " ".join(filter(None, (deployment.engine, choices.release)))
    tell(f"Starting {named} with a scripted model")
    engine = DeployedEngine(deployment.engine, python, variables_of(deployment))
    with closing(engine), TemporaryDirectory(prefix="thinkcheck-") as scratch:
        local = LocalFiles(deployment, Path(scratch))
        engine.read(local, run_plugins=choices.run_plugins)
        if served is None:
            name = engine.command.model
            source = str(choices.model_path or local.model(name, engine.command.revision))
            served = load_model(name, source, _template(engine), families)
        engine.settle_parsers(served.model)
        yield AuditRunner(engine, served, choices)


def _with_engine(deployment: Deployment, choices: Choices) -> Choices:
    if choices.python or choices.release:
        return choices
    if release := deployment.release():
        return replace(choices, release=release.partition("==")[2])
    python = interpreter_beside(deployment.program)
    if python is None and find_spec(deployment.engine) is None:
        raise deployment.error(
            f"{deployment.program} is not installed here; give the release of {deployment.engine} "
            "with --release X.Y.Z, or its environment with --python"
        )
    return replace(choices, python=python)


def _template(engine: DeployedEngine) -> Template | None:
    if file := engine.files.get("chat_template"):
        return Template.read(file)
    text = engine.command.chat_template
    return Template(text, "--chat-template") if text else None
