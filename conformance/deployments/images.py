"""What an image's name says: its engine, its release and how it starts."""

from __future__ import annotations

import re
from dataclasses import dataclass

from packaging.version import Version

from .deployment import LLAMA_CPP


@dataclass(frozen=True)
class _Published:
    """An engine's own images. A mirror keeps the last part of their names."""

    engine: str
    name: str
    entry_point: tuple[str, ...]
    working_directory: str
    tag: str = ""  # how the tags of its server's images start


_PUBLISHED = (
    _Published("vllm", r"(.*-)?vllm-openai(-\w+)?", ("vllm", "serve"), "/vllm-workspace"),
    _Published("vllm", r"vllm(-\w+)*-release-repo", ("vllm", "serve"), "/vllm-workspace"),
    _Published("sglang", r"(.*-)?sglang", (), "/sgl-workspace/sglang"),
    _Published(LLAMA_CPP, r"llama\.cpp", ("/app/llama-server",), "/app", "server"),
)
# These tag their builds of an engine with version numbers of their own.
_OWN_NUMBERS = {"lmcache", "nvidia"}
_NUMBER = r"(\d+\.\d+\.\d+(?:\.?(?:post|rc)\d+)?)"


@dataclass(frozen=True)
class Image:
    reference: str

    @property
    def _path(self) -> list[str]:
        return re.sub(r":[^/]*$", "", self.reference.partition("@")[0]).split("/")

    @property
    def _tag(self) -> str:
        return self.reference.partition("@")[0].rpartition("/")[2].partition(":")[2]

    @property
    def _published(self) -> _Published | None:
        named = (kind for kind in _PUBLISHED if re.fullmatch(kind.name, self._path[-1]))
        return next((kind for kind in named if self._tag.startswith(kind.tag)), None)

    @property
    def engine(self) -> str | None:
        return next((kind.engine for kind in _PUBLISHED if kind.engine in self._path[-1]), None)

    @property
    def entry_point(self) -> tuple[str, ...] | None:
        """None if the image is not one that we know."""
        return self._published.entry_point if self._published else None

    @property
    def working_directory(self) -> str:
        return self._published.working_directory if self._published else "/"

    def version(self, engine: str) -> Version | None:
        if re.search("nightly|dev", self._tag):
            return None
        if engine == LLAMA_CPP:
            build = re.search(r"\bb(\d+)$", self._tag) if self.engine == engine else None
            return Version(build[1]) if build else None
        found = re.search(rf"{engine}[-_]v?{_NUMBER}", self._tag)
        is_engines = self.engine == engine and (self._published or self._path[-1] == engine)
        if not found and is_engines and _OWN_NUMBERS.isdisjoint(self._path):
            found = re.fullmatch(rf"v?{_NUMBER}([-_].*)?", self._tag)
        return Version(found[1]) if found else None
