"""From a deployment to an auditor: its engine, its command and its model."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec as find_module
from pathlib import Path

from ..core.errors import InputError, OwnError
from ..core.scratch import ScratchFolder
from ..engines.engine import Engine
from ..engines.environments.cache import cached
from ..engines.environments.releases import Release
from ..engines.registry import find_spec, launches, recipes, start_engine
from ..engines.worker.serve_command import ServeCommand, flag_of
from ..reports.terminal import Terminal
from ..runner.preloading import preloading
from ..suite.family import Family, find_family, load_families
from .auditor import Auditor
from .deployments.deployment import Deployment
from .deployments.interpreter import interpreter_beside
from .flag_relevance import variables_of
from .gguf_model import load_gguf_model
from .local_files import LocalFiles
from .options import AuditOptions
from .path_plugins import plugins_on_the_path
from .served_model import ServedModel, load_model, stated_template


@contextmanager
def opened(
    deployment: Deployment, choices: AuditOptions, served: ServedModel | None = None
) -> Iterator[Auditor]:
    """Give `served` to reuse a model that was loaded for another release."""
    families = candidates = load_families(choices.family_paths)
    if choices.family:
        candidates = {choices.family: find_family(choices.family, families)}
    choices = _with_engine_location(deployment, choices)
    with (
        ScratchFolder() as scratch,
        closing(_start(deployment, choices, families)) as engine,
    ):
        local = LocalFiles(deployment, scratch)
        command = read_command(engine, local, run_plugins=choices.run_plugins)
        if not command.gguf and (
            folder := local.model_with_mounts(command.model, choices.model_path)
        ):
            choices = replace(choices, model_path=folder)
        with Terminal(stderr=True).waiting("Loading the tokenizer"):
            served = served or _load_model(command, local, choices, candidates)
        gc.freeze()  # the libraries and the tokenizer stay, and scanning them again takes seconds
        with Terminal(stderr=True).waiting("Preparing the cases"):
            auditor = Auditor(engine, command, served, choices)
        yield auditor


def read_command(engine: Engine, local: LocalFiles, *, run_plugins: bool) -> ServeCommand:
    """The command, with the files that it names found on this machine, and its plugins loaded."""
    arguments = local.arguments()
    on_the_path = plugins_on_the_path(local.deployment, run_plugins=run_plugins)
    for file in on_the_path.values():  # first, since the engine's flags take only known parsers
        engine.load_plugin(Path(file))
    try:
        command = engine.read_command(arguments)
    except OwnError:
        raise
    except InputError as error:
        raise local.deployment.error(str(error)) from None
    for option, path in command.plugins.items():
        # The arguments may be typed, and the plugin still come from the file of `--config`.
        is_typed = local.deployment.is_typed and any(
            path in (word, word.partition("=")[2]) or f'"{path}"' in word for word in arguments
        )
        if not (run_plugins or is_typed):
            raise local.deployment.error(
                f"{flag_of(option)} {path} is Python code, which the audit would have to run; "
                "if you trust it, add --run-plugins"
            )
    plugins = {option: str(local.file(path)) for option, path in command.plugins.items()}
    for file in plugins.values():
        engine.load_plugin(Path(file))
    template = command.chat_template
    if template and "{" not in template:  # otherwise it is the template itself, and not its file
        product = engine.setup.spec.product
        release = Release.of(product, engine.id.version) if product in recipes() else None
        template = str(local.template(template, release))
    return replace(command, plugins=plugins | on_the_path, chat_template=template)


def _start(deployment: Deployment, choices: AuditOptions, families: Mapping[str, Family]) -> Engine:
    name, python = deployment.engine, choices.python
    if choices.release:
        python = cached(Release.parse(f"{name}=={choices.release}"))
    Terminal(stderr=True).line(
        f"Starting {' '.join(filter(None, (name, choices.release)))} with a scripted model"
    )
    variables = variables_of(deployment)
    with Terminal(stderr=True).waiting(f"Waiting for {name}"), preloading():
        return start_engine(
            name, families, python=python, program=choices.program, variables=variables
        )


def _load_model(
    command: ServeCommand, local: LocalFiles, choices: AuditOptions, families: Mapping[str, Family]
) -> ServedModel:
    if command.gguf:
        return load_gguf_model(command, local, choices.model_path, families)
    source = str(choices.model_path or local.model(command.model, command.revision))
    return load_model(command.model, source, stated_template(command), families)


def _with_engine_location(deployment: Deployment, choices: AuditOptions) -> AuditOptions:
    """The options, with the program, interpreter or release that the deployment implies."""
    if "program" in find_spec(deployment.engine).options:
        return replace(choices, python=None, release=None, program=_program(deployment, choices))
    choices = replace(choices, program=None)
    if choices.python or choices.release:
        return choices
    if deployment.reinstalled_at:
        raise deployment.error(
            f"the `pip install` at {deployment.reinstalled_at} may change the engine or a library "
            "that it parses with; give the resulting environment with --python, or a stock "
            "release with --release X.Y.Z"
        )
    if release := deployment.release():
        return replace(choices, release=release.partition("==")[2])
    name_it = (
        f"give the release of {deployment.engine} with --release X.Y.Z, or its environment with "
        "--python"
    )
    if not deployment.may_run_program:
        raise deployment.error(
            f"this {deployment.program} need not be the one on your PATH, and thinkcheck runs no "
            f"program that you did not name; {name_it}"
        )
    is_path = "/" in deployment.program
    program = str(deployment.directory / deployment.program) if is_path else deployment.program
    python = interpreter_beside(program)
    if python is None and (is_path or find_module(deployment.engine) is None):
        raise deployment.error(f"{deployment.program} is not installed here; {name_it}")
    return replace(choices, python=python)


def _program(deployment: Deployment, choices: AuditOptions) -> Path | None:
    """None stands for the program on PATH. A path that the user did not type is never run."""
    if choices.program:
        return choices.program
    name = launches()[deployment.engine].commands[0][0]
    if choices.release or choices.python:
        raise deployment.error(f"{deployment.engine} is not built here; name {name} with --program")
    if deployment.container:
        raise deployment.error(
            f"the container's own {name} cannot be run here; name one of the same build with "
            "--program"
        )
    if not deployment.may_run_program:
        raise deployment.error(f"to have {deployment.program} run, name it with --program")
    return deployment.directory / deployment.program if "/" in deployment.program else None
