"""Finding on this machine the files that a deployment names."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ..core.errors import InputError
from ..engines.environments.cache import cache_folder
from ..engines.environments.example_templates import EXAMPLES, example_templates
from ..engines.environments.releases import Release
from ..engines.registry import launches
from .deployments.deployment import Deployment
from .deployments.patches import TOKENIZER_FILE


@dataclass(frozen=True)
class LocalFiles:
    deployment: Deployment
    scratch: Path

    def arguments(self) -> list[str]:
        """The engine's parser opens `--config` itself."""
        words: list[str] = []
        for word in self.deployment.arguments:
            words += word.split("=", 1) if word.startswith("--config=") else [word]
        return [
            str(self._find(word)) if before == "--config" else word
            for before, word in zip(["", *words], words, strict=False)
        ]

    def file(self, path: str) -> Path:
        """A mounted text is kept in the cache, so that a failure's command can name it."""
        found = self._find(path)
        if found.is_file() and (found.is_relative_to(self.scratch) or _is_in_a_process(found)):
            return _cached_copy({found.name: found}) / found.name
        return found

    def template(self, path: str, release: Release | None) -> Path:
        """Recipes name a template in the engine's `examples/`, which only its image holds."""
        if release and not self.deployment.on_host(path, self.scratch):
            for name in self._names_in_the_source(path):
                try:
                    templates = example_templates(release)
                except InputError as error:
                    raise InputError(f"{self.deployment.missing(path)}\nAlso, {error}.") from None
                if name in templates:
                    return templates[name]
        return self.file(path)

    def _names_in_the_source(self, path: str) -> list[str]:
        """A volume hides the image's own files."""
        container = self.deployment.container
        wanted = container.absolute(path) if container else PurePosixPath(path)
        if container and any(target in container.mounts for target in (wanted, *wanted.parents)):
            return []
        images = launches()[self.deployment.engine].images
        roots = {".", *(image.working_directory for image in images)}
        examples = (root for root in roots if wanted.is_relative_to(f"{root}/{EXAMPLES}"))
        return [str(wanted.relative_to(root)) for root in examples]

    def model_with_mounts(self, name: str, model_path: Path | None) -> Path | None:
        """A folder with the model's files as the container sees them, if mounts change any.

        `model_path` stands in for the model's folder, and mounted files still go on top of it.
        """
        if not (container := self.deployment.container):
            return None
        folder = container.absolute(name)
        below = (mount.target for mount in container.all_mounts() if folder in mount.target.parents)
        mounted = [
            str(path)
            for path in sorted(target.relative_to(folder) for target in below)
            if TOKENIZER_FILE.fullmatch(path.parts[0])
        ]
        base = model_path or self.deployment.on_host(name, self.scratch)
        if not (mounted or (base and _is_in_a_process(base))):
            return None
        files = _tokenizer_files(base) if base else {}
        for path in mounted:
            found = self._find(str(folder / path))
            if found.is_dir():
                files = {
                    each: file for each, file in files.items() if not each.startswith(f"{path}/")
                }
                files |= {f"{path}/{file.name}": file for file in found.iterdir() if file.is_file()}
            else:
                files[path] = found
        if not any(path.startswith("tokenizer") for path in files):
            raise self.deployment.missing(name, "--model-path DIR")
        return (
            _cached_copy({f"{folder.name}/{path}": file for path, file in files.items()})
            / folder.name
        )

    def model(self, name: str, revision: str | None) -> str:
        """A folder, or ORG/NAME[@REVISION]."""
        if found := self.deployment.on_host(name, self.scratch):
            return str(found)
        if not is_hub_name(name):
            raise self.deployment.missing(name, "--model-path DIR")
        return f"{name}@{revision}" if revision else name

    def _find(self, path: str) -> Path:
        if found := self.deployment.on_host(path, self.scratch):
            return found
        raise self.deployment.missing(path)


def is_hub_name(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", name))


def _is_in_a_process(path: Path) -> bool:
    """Such a path, below /proc/PID/root, leads elsewhere once its links are resolved."""
    return path.is_relative_to("/proc")


def _tokenizer_files(folder: Path) -> dict[str, Path]:
    entries = [entry for entry in folder.glob("*") if TOKENIZER_FILE.fullmatch(entry.name)]
    files = (file for entry in entries for file in (entry, *entry.glob("*")) if file.is_file())
    return {str(file.relative_to(folder)): file for file in files}


def _cached_copy(files: Mapping[str, Path]) -> Path:
    """A folder in the cache that holds each file under its name. It appears whole or not at all."""
    try:
        contents = {name: file.read_bytes() for name, file in sorted(files.items())}
        digest = hashlib.sha256()
        for name, content in contents.items():
            digest.update(f"{name}:{len(content)}:".encode() + content)
        folder = cache_folder() / "files" / digest.hexdigest()[:16]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as temporary:
            for name, content in contents.items():
                (copy := Path(temporary, "copy", name)).parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
            if not folder.exists():
                Path(temporary, "copy").rename(folder)
    except OSError as error:
        raise InputError(
            f"{error.filename}: cannot copy it to the cache: {error.strerror}"
        ) from None
    return folder
