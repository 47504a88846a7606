"""From a deployment to a runner: its engine's environment, its flags and its model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ..deployments.deployment import LLAMA_CPP, Deployment
from ..deployments.interpreter import interpreter_beside
from ..environments.cache import cached
from ..environments.releases import Release
from ..suite.family import Family, find_family, load_families
from .bearing import variables_of
from .choices import Choices
from .engine import DeployedEngine
from .llama_opening import opened_llama
from .local_files import LocalFiles
from .progress import tell
from .runner import AuditRunner
from .served_model import ServedModel, load_model, stated_template


@contextmanager
def opened(
    deployment: Deployment, choices: Choices, served: ServedModel | None = None
) -> Iterator[AuditRunner]:
    """`served` spares loading the model again, for another release."""
    families = load_families(choices.family_paths)
    if choices.family:
        families = {choices.family: find_family(choices.family, families)}
    with TemporaryDirectory(prefix="thinkcheck-") as scratch:
        local = LocalFiles(deployment, Path(scratch))
        with (
            opened_llama(local, choices, families)
            if deployment.engine == LLAMA_CPP
            else _python_engine(local, choices, families, served)
        ) as runner:
            yield runner


@contextmanager
def _python_engine(
    local: LocalFiles, choices: Choices, families: Mapping[str, Family], served: ServedModel | None
) -> Iterator[AuditRunner]:
    deployment = local.deployment
    choices = _with_engine(deployment, choices)
    python = choices.python
    if choices.release:
        python = cached(Release.parse(f"{deployment.engine}=={choices.release}"))
    named = " ".join(filter(None, (deployment.engine, choices.release)))
    tell(f"Starting {named} with a scripted model")
    engine = DeployedEngine(deployment.engine, python, variables_of(deployment))
    with closing(engine):
        engine.read(local, run_plugins=choices.run_plugins)
        if served is None:
            name = engine.command.model
            source = str(choices.model_path or local.model(name, engine.command.revision))
            served = load_model(
                name, source, stated_template(engine.command, engine.files), families
            )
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
