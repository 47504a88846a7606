"""Packages that only some of an engine's parsers import. None of them has requirements."""

from __future__ import annotations

from dataclasses import dataclass

from .selection import name_of
from .venv import Venv


@dataclass(frozen=True)
class ParserPackage:
    needed_by: str  # a file of the releases that import it
    declared_as: str  # the engine's own requirement of this name is tried first
    tried: str  # for a release that declares none, or where pip cannot find that one

    def is_missing_from(self, venv: Venv) -> bool:
        present = venv.has(self.declared_as) or venv.has(name_of(self.tried))
        return venv.has_file(self.needed_by) and not present

    def choices(self, declared: list[str]) -> list[str]:
        return [*(each for each in declared if name_of(each) == self.declared_as), self.tried]


PARSER_PACKAGES = (
    ParserPackage(
        needed_by="vllm/reasoning/cohere_command_reasoning_parser.py",
        declared_as="cohere-melody",
        tried="cohere-melody==0.15.3",
    ),
    ParserPackage(
        needed_by="sglang/srt/parser/deepseek_recipe_renderer.py",
        declared_as="sgl-deepseek-recipe",  # SGLang's own build of DeepSeek's package
        tried="deepseek-recipe==0.2.0",
    ),
    ParserPackage(
        needed_by="sglang/srt/parser/inkling_renderer.py",
        declared_as="tml-renderers",
        tried="tml-renderers==0.4.1",
    ),
)
