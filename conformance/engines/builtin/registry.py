"""Finding the class that a user names: by entry point, `module:Class` or `file.py:Class`."""

from __future__ import annotations

import importlib
import importlib.util
import math
import os
import sys
from dataclasses import dataclass
from functools import cache, reduce
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from thinkcheck.parsers.facts import parser_for

from ...core.containment import contained
from ...core.errors import HangError, InputError, SubjectError
from ...core.text import quoted, suggestion
from ...suite.family import Family, load_families
from .near_misses import refuse_misspelt_members

IMPORT_SECONDS = 120
IMPORT_VARIABLE = "THINKCHECK_IMPORT_SECONDS"
_LONGEST_IMPORT = 86_400


@dataclass(frozen=True)
class Registry:
    noun: str
    group: str
    methods: tuple[str, ...]  # a class needs at least one of these

    def entries(self) -> dict[str, str]:
        """Each registered name, and the `module:Class` behind it."""
        return dict(sorted((entry.name, entry.value) for entry in _entry_points(self.group)))

    def locate(self, spec: str) -> tuple[str, str]:
        """The module or the file of a class, and the class's name in it."""
        source, _, name = (spec if ":" in spec else self._registered(spec)).rpartition(":")
        return source, name

    def load(self, spec: str) -> Any:
        source, name = self.locate(spec)
        try:
            with contained(_import_seconds()):
                module = _import_file(Path(source)) if source.endswith(".py") else _import(source)
        except HangError as error:
            raise InputError(
                f"cannot import the {self.noun} {spec}: {error}. "
                f"If the import is only slow, set {IMPORT_VARIABLE} to a longer time."
            ) from None
        except SubjectError as error:
            raise InputError(f"cannot import the {self.noun} {spec}: {error}") from None
        try:
            found = reduce(getattr, name.split("."), module)
        except AttributeError:
            raise InputError(f"{source} has no `{name}`{suggestion(name, dir(module))}") from None
        if not callable(found) or not any(hasattr(found, method) for method in self.methods):
            refuse_misspelt_members(spec, found)
            wanted = " or ".join(f"`{method}`" for method in self.methods)
            raise InputError(f"{spec} is not a {self.noun} class: it has no {wanted}")
        return found

    def names(self) -> list[str]:
        """Every name that `load` accepts."""
        return list(self.entries())

    def _registered(self, name: str) -> str:
        entries = self.entries()
        if name not in entries:
            names = self.names()
            hint = suggestion(name, entries) or suggestion(name, names) or "."
            raise InputError(
                f"unknown {self.noun} `{name}`{hint} "
                f"Give module:Class, file.py:Class, or one of: {', '.join(names)}"
            )
        return entries[name]


class ParserRegistry(Registry):
    """Also accepts a bundled family's name, for the parser that is built from its family file."""

    def names(self) -> list[str]:
        return sorted({*self.entries(), *_reasoning_families()})

    def load(self, spec: str) -> Any:
        is_class_or_entry_point = ":" in spec or spec in self.entries()
        if not is_class_or_entry_point and spec in _reasoning_families():
            return reference_parser(_reasoning_families()[spec])
        return super().load(spec)


PARSERS = ParserRegistry(
    "parser",
    "thinkcheck.parsers",
    ("is_reasoning_end", "extract_reasoning", "extract_reasoning_streaming", "parse_delta"),
)
BACKENDS = Registry("backend", "thinkcheck.grammars", ("compile",))


@cache
def _entry_points(group: str) -> EntryPoints:
    return entry_points(group=group)  # each call reads every installed package


@cache
def _reasoning_families() -> dict[str, Family]:
    return {name: family for name, family in load_families().items() if family.closer}


def _import_seconds() -> float:
    text = os.environ.get(IMPORT_VARIABLE) or str(IMPORT_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= _LONGEST_IMPORT:
        raise InputError(
            f"{IMPORT_VARIABLE} must be a number of seconds up to {_LONGEST_IMPORT}, "
            f"or 0 for no limit, not {quoted(text)}"
        )
    return seconds


def _import(name: str) -> ModuleType:
    _make_importable(Path.cwd())
    return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    return _execute(path.resolve())


@cache
def _execute(path: Path) -> ModuleType:
    _make_importable(path.parent)
    # Use a unique module name, so that a file called `parser.py` or `json.py` shadows nothing.
    spec = importlib.util.spec_from_file_location(
        f"_thinkcheck_{len(sys.modules)}_{path.stem}", path
    )
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _make_importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def reference_parser(family: Family) -> Any:
    """The parser class that is built from a family file."""
    label = (family.opener or "").removeprefix(family.bare_opener)
    return parser_for(family.model_dump() | {"opener": family.bare_opener, "label": label})
