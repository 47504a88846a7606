"""The engines that can be installed, and what the environment of each release needs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from ..engines.releases import known_releases
from ..errors import InputError


@dataclass(frozen=True)
class Recipe:
    # Modules that must import before the environment counts as complete.
    modules: tuple[str, ...]
    # Imported by the engine, but declared only through packages that are left out.
    undeclared: tuple[str, ...]
    # For a range of releases, the requirements that replace their own.
    replacements: dict[str, tuple[str, ...]] = field(default_factory=dict)
    imports_torchvision: bool = False


RECIPES = {
    "vllm": Recipe(
        modules=(
            "vllm.entrypoints.cli.serve",
            "vllm.reasoning",
            "vllm.v1.structured_output",
            "vllm.v1.core.sched.scheduler",
            "vllm.v1.engine.async_llm",
        ),
        undeclared=("python-multipart", "uvicorn", "uvloop"),
        replacements={
            # It declares transformers<5, which cannot load Gemma 4's tokenizer.
            "==0.19.*": ("transformers==5.5.0", "xgrammar==0.1.33"),
            "==0.24.*": ("xgrammar==0.2.1",),
        },
    ),
    "sglang": Recipe(
        modules=(
            "sglang.srt.constrained.xgrammar_backend",
            "sglang.srt.entrypoints.http_server",
        ),
        undeclared=("dill", "triton<=3.9.0"),
        imports_torchvision=True,
    ),
}


@dataclass(frozen=True)
class Release:
    engine: str
    version: Version

    @classmethod
    def parse(cls, spec: str) -> Release:
        match = re.fullmatch(r"(\w+)==(\S+)", spec.strip().lower())
        if match and match[1] in RECIPES:
            try:
                return cls(match[1], Version(match[2]))
            except InvalidVersion:
                pass
        forms = " or ".join(f"{engine}==X.Y.Z" for engine in RECIPES)
        raise InputError(f"`{spec}` names no engine release: write {forms}")

    def __str__(self) -> str:
        return f"{self.engine}=={self.version}"

    @property
    def recipe(self) -> Recipe:
        return RECIPES[self.engine]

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
