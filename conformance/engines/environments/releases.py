"""A release of an engine that can be installed, and what its environment needs."""

from __future__ import annotations

import re
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from ...core.errors import InputError
from ..registry import recipes
from ..releases import known_releases
from ..spec import Recipe


@dataclass(frozen=True)
class Release:
    engine: str
    version: Version

    @classmethod
    def parse(cls, spec: str) -> Release:
        match = re.fullmatch(r"(\w+)==(\S+)", spec.strip().lower())
        if match and match[1] in recipes():
            try:
                return cls(match[1], Version(match[2]))
            except InvalidVersion:
                pass
        forms = " or ".join(f"{engine}==X.Y.Z" for engine in recipes())
        raise InputError(f"`{spec}` names no engine release: write {forms}")

    @classmethod
    def of(cls, engine: str, version: str) -> Release:
        """The published release that a running engine's version stands for."""
        return cls.parse(f"{engine}=={version.partition('+')[0]}")

    def __str__(self) -> str:
        return f"{self.engine}=={self.version}"

    @property
    def recipe(self) -> Recipe:
        return recipes()[self.engine]

    @property
    def is_newer_than_tried(self) -> bool:
        return self.version > Version(known_releases()[self.engine].tried[-1])

    @property
    def replacements(self) -> list[str]:
        return [
            requirement
            for releases, requirements in self.recipe.replacements.items()
            if self.version.base_version in SpecifierSet(releases)
            for requirement in requirements
        ]
