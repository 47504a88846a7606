"""From a `llama-server` deployment to a runner: its program, its flags and its model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from ..deployments.deployment import Deployment
from ..suite.family import Family
from .bearing import variables_of
from .choices import Choices
from .gguf_model import Header, load_gguf_model, read_file, read_from_hub
from .llama_engine import DeployedLlama
from .local_files import LocalFiles
from .progress import tell
from .runner import AuditRunner
from .served_model import load_model, stated_template


@contextmanager
def opened_llama(
    local: LocalFiles, choices: Choices, families: Mapping[str, Family]
) -> Iterator[AuditRunner]:

    deployment = local.deployment
    choices = replace(choices, python=None, release=None, program=_program(deployment, choices))
    with closing(DeployedLlama(choices.program, local, variables_of(deployment))) as engine:
        tell(f"Starting {engine.label} with a scripted model")
        name, (file, header) = engine.command.model, _header(engine, local, choices)
        stated = stated_template(engine.command, engine.files)
        header = replace(header, template=stated or header.template)
        engine.controls = header.controls
        if choices.model_path:
            served = load_model(name, str(choices.model_path), header.template, families)
            unread = (f"Not checked: {name} itself, whose template and tokens may differ.",)
            served = replace(served, notes=served.notes + unread * (file is None))
        else:
            served = load_gguf_model(name, header, families, local.scratch)
        yield AuditRunner(engine, replace(served, file=file), choices)


def _header(
    engine: DeployedLlama, local: LocalFiles, choices: Choices
) -> tuple[Path | None, Header]:

    name, is_on_the_hub = engine.command.model, engine.command.is_on_the_hub
    if not is_on_the_hub and (file := local.deployment.on_host(name, local.scratch)):
        return file, read_file(file)
    if choices.model_path:
        return None, Header(None)
    if not is_on_the_hub:
        raise local.deployment.missing(name, "--model-path DIR")
    return None, read_from_hub(name)


def _program(deployment: Deployment, choices: Choices) -> Path | None:
    """None is the one on PATH. A path that only a file names is not run."""
    if choices.program:
        return choices.program
    if choices.release or choices.python:
        raise deployment.error("llama.cpp is not built here; name llama-server with --program")
    if deployment.container or "/" not in deployment.program:
        return None
    if not choices.run_plugins:
        raise deployment.error(f"to have {deployment.program} run, name it with --program")
    return deployment.directory / deployment.program
