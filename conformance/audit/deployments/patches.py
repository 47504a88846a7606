"""Files that a deployment puts in place of an engine's or a model's own.

The audit honours a file that is mounted into the model's folder. For a change to the engine's
code it has no verdict, as it would be judging the stock code.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from .context import History
from .deployment import Deployment, Mount
from .files import exists

# The files of a model's folder that decide its prompts and its tokens.
TOKENIZER_FILE = re.compile(
    r"(tokenizer|chat_template|vocab|merges|tekken|special_tokens_map|added_tokens)[\w.-]*"
    r"|(generation_)?config\.json|additional_chat_templates"
)
INSTALLED_PACKAGES = re.compile(r"/(site|dist)-packages(/|$)|/lib/python3[\d.]*$")
_SETTINGS_FILE = re.compile(r"\.(jinja2?|j2|ya?ml|json|py|txt|tmpl)$")
_AUDIT_THE_PATCH = (
    "so the stock engine would say nothing about it; install the changed engine in an "
    "environment, and give that with --python and the server's command after `--`"
)


def refuse_patches(deployment: Deployment, history: History) -> None:
    if history.patched_at:
        cause = f"the command at {history.patched_at} changes an installed package"
        raise deployment.error(f"{cause}, {_AUDIT_THE_PATCH}")
    named = {word.rpartition("=")[2].rpartition("/")[2] for word in deployment.arguments}
    for name in sorted(filter(_SETTINGS_FILE.search, named)):
        if name in history.written:
            raise _written_earlier(deployment, name, history.written[name])
    if history.tokenizer_file_written:
        name = history.tokenizer_file_written
        raise _written_earlier(deployment, name, history.written[name])
    for mount in deployment.container.all_mounts() if deployment.container else ():
        if mount.target.name not in named and _is_engines_code(mount, deployment):
            cause = f"the volume at {mount.target} replaces installed code"
            raise deployment.error(f"{cause}, {_AUDIT_THE_PATCH}")
        if "/snapshots/" in str(mount.target) and TOKENIZER_FILE.fullmatch(mount.target.name):
            raise deployment.error(
                f"the volume at {mount.target} replaces a file in the hub's cache; give the "
                "server's command after `--`, and a folder with the changed file with --model-path"
            )
    for folder in python_path(deployment):
        if any(
            exists(folder / name)
            for name in (f"{deployment.engine}/__init__.py", "sitecustomize.py")
        ):
            raise deployment.error(f"PYTHONPATH replaces installed code, {_AUDIT_THE_PATCH}")


def _written_earlier(deployment: Deployment, name: str, place: str) -> Exception:
    return deployment.error(
        f"the command at {place} writes {name} before the server starts, and thinkcheck does not "
        "run it; write the file, and give the server's command after `--`"
    )


def _is_engines_code(mount: Mount, deployment: Deployment) -> bool:
    target, engine = mount.target, deployment.engine
    if INSTALLED_PACKAGES.search(str(target)):
        return "configs" not in target.parts or target.suffix == ".py"  # kernel tuning is harmless
    if engine not in target.parts or ".cache" in target.parts:
        return False
    # An image may run the engine from a checkout of its source, which is its working directory.
    image = deployment.container.image if deployment.container else None
    is_checkout = image is not None and target == PurePosixPath(image.working_directory)
    is_package = isinstance(mount.source, Path) and exists(mount.source / "__init__.py")
    return target.suffix == ".py" or "python" in target.parts or is_checkout or is_package


def python_path(deployment: Deployment) -> Iterator[Path]:
    for entry in filter(None, deployment.variables.get("PYTHONPATH", "").split(":")):
        container = deployment.container
        found = container.find(entry) if container else deployment.directory / entry
        if isinstance(found, Path):
            yield found


def record_write(history: History, path: str, place: str) -> None:
    """`path` is the known part of a path that a command writes to."""
    name = path.rpartition("/")[2]
    history.written[name] = place
    if TOKENIZER_FILE.fullmatch(name) and _SETTINGS_FILE.search(name) and name != "config.json":
        history.tokenizer_file_written = name
    if INSTALLED_PACKAGES.search(path) and "/configs/" not in path:
        history.patched_at = place
