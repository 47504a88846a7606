"""Finding the plugins of thinkcheck that a deployment gives its engine through PYTHONPATH."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ..engines.registry import find_spec, load_class
from .deployments.deployment import Deployment
from .deployments.patches import python_path

_OPTION = "reasoning_parser_plugin"


def plugins_on_the_path(deployment: Deployment, *, run_plugins: bool) -> dict[str, str]:
    """As `ServeCommand.plugins`. Empty for an engine that takes its plugins from a flag."""
    spec = find_spec(deployment.engine)
    if not spec.plugin_target:
        return {}
    target = load_class(spec, spec.plugin_target)()
    for folder in python_path(deployment):
        for file in filter(_is_a_module, sorted(folder.absolute().glob("*.py"))):
            companions = target.usage(file).companions
            if companions and all(_holds(path, text) for path, text in companions.items()):
                if not (run_plugins or deployment.is_typed):
                    raise deployment.error(
                        f"{file} is a plugin on PYTHONPATH, which the audit would have to run; "
                        "if you trust it, add --run-plugins"
                    )
                return {_OPTION: str(file)}
    return {}


def holds_only_plugins(deployment: Deployment, plugins: Iterable[str]) -> bool:
    """Whether PYTHONPATH gives the engine no Python code but these plugins."""
    entries = list(filter(None, deployment.variables.get("PYTHONPATH", "").split(":")))
    folders = [folder.absolute() for folder in python_path(deployment)]
    files = set(map(Path, plugins))
    if len(folders) != len(entries) or not set(folders) <= {file.parent for file in files}:
        return False
    return all(module in files for folder in folders for module in folder.rglob("*.py"))


def _is_a_module(file: Path) -> bool:
    return file.stem.isascii() and file.stem.isidentifier()


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()
