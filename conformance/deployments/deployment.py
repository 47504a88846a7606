"""One engine as an operator starts it. It holds no secret, so any part of it may be shown."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from packaging.version import Version

from ..errors import InputError


@dataclass(frozen=True)
class Mount:
    """What a container finds at a path: a path of the host, or a text such as a ConfigMap's."""

    target: PurePosixPath
    # None where it is out of reach, as a named volume or a claim is.
    source: Path | str | None = field(repr=False)


@dataclass(frozen=True)
class Container:
    image: str
    mounts: tuple[Mount, ...] = ()
    working_directory: PurePosixPath = field(default_factory=lambda: PurePosixPath("/"))


@dataclass(frozen=True)
class Deployment:
    # The service, workload or container; else the engine.
    name: str
    # `FILE:LINE`, or "the command".
    place: str
    engine: str
    # As it was written: `vllm`, or `/opt/venv/bin/python`.
    program: str
    # What follows `vllm serve` or `-m MODULE`.
    arguments: tuple[str, ...]
    # Those that an engine or its libraries read.
    variables: Mapping[str, str] = field(default_factory=dict)
    # The release that the image's tag names.
    version: Version | None = None
    container: Container | None = None
    # Outside a container, the folder that relative paths start from.
    directory: Path = field(default_factory=Path)
    # What was left out and might matter, each as a sentence for the audit's last lines.
    notes: tuple[str, ...] = ()

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def release(self) -> str | None:
        """As `vllm==0.19.0`. None outside a container, where the program's own is the one."""
        if self.version:
            return f"{self.engine}=={self.version}"
        if self.container:
            raise self.error(
                f"the image {self.container.image} does not say which release of {self.engine} "
                "it holds; give that with --release X.Y.Z, or its environment with --python"
            )
        return None

    def on_host(self, path: str, scratch: Path) -> Path | None:
        """The file or folder that the engine finds at `path`, if this machine has it.

        Texts that are mounted there are written below `scratch`.
        """
        if not self.container:
            found = self.directory / path
            return found if found.exists() else None
        inside = self.container.working_directory / path
        above = [m for m in self.container.mounts if inside.is_relative_to(m.target)]
        mount = max(reversed(above), key=lambda m: len(m.target.parts), default=None)
        if mount and isinstance(mount.source, Path):
            found = mount.source / inside.relative_to(mount.target)
            return found if found.exists() else None
        return None

    def missing(self, path: str, option: str | None = None) -> InputError:
        """The error for a path that `on_host` did not find. `option` gives it directly."""
        other = f", or with {option}" if option else ""
        if not self.container:
            return self.error(f"{path}: no such file or folder on this machine")
        inside = self.container.working_directory / path
        return self.error(
            f"{path} is a path inside the container; give a copy with --volume COPY:{inside}{other}"
        )
