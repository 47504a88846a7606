"""The engines that can be installed, and all that differs between their releases."""

from __future__ import annotations

import re
from dataclasses import dataclass

from packaging.version import InvalidVersion, Version

from ..errors import InputError

# The engines' parsers and grammars use only plain tensors, so one torch serves every release.
TORCH = "torch==2.13.0+cpu"
# Its CUDA build does not import beside that torch.
TORCHVISION = "torchvision==0.28.0+cpu"
BOTH_ON_CONDA_FORGE = ("pytorch-cpu=2.13.0", "torchvision=0.28.0=cpu*")


@dataclass(frozen=True)
class Recipe:
    # Modules that must import before the environment counts as complete.
    modules: tuple[str, ...]
    # Imported by the engine, but declared only through packages that are left out.
    undeclared: tuple[str, ...]
    # The releases that were tried, each with requirements that replace its own.
    tried: dict[str, tuple[str, ...]]
    imports_torchvision: bool = False
    # Declared by the engine, and missing where an earlier thinkcheck built the environment.
    added_later: tuple[str, ...] = ()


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
        tried={
            # It declares transformers<5, which cannot load Gemma 4's tokenizer.
            "0.19.0": ("transformers==5.5.0", "xgrammar==0.1.33"),
            "0.24.0": ("xgrammar==0.2.1",),
            "0.29.0": (),
            "0.35.0": (),
        },
    ),
    "sglang": Recipe(
        modules=(
            "sglang.srt.constrained.xgrammar_backend",
            "sglang.srt.entrypoints.http_server",
        ),
        undeclared=("dill", "triton<=3.9.0"),
        tried={"1.0.1": ()},
        imports_torchvision=True,
        added_later=("soundfile",),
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
    def was_tried(self) -> bool:
        return str(self.version) in self.recipe.tried

    @property
    def is_newer_than_tried(self) -> bool:
        return self.version > max(map(Version, self.recipe.tried))

    @property
    def replacements(self) -> tuple[str, ...]:
        return self.recipe.tried.get(str(self.version), ())
