"""Assembling a plugin's source: the modules of `parsers/`, the family's facts and an adapter.

The modules are copied as they are, without their imports of each other. A family's text enters
only as Python literals.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from ...core.errors import InputError
from ...suite.family import Family
from ..builtin.registry import reference_parser
from .family_facts import PARSER_NAME
from .target import SIGNATURE

_PARSERS = "thinkcheck.parsers"
_HEADER = f'''{SIGNATURE}
"""One model family's reference parser, for an inference engine. It does not need thinkcheck.

The parser comes first, then the family's facts as `FamilyParser`, and then the engine's adapter.
"""

from __future__ import annotations
'''


@dataclass(frozen=True)
class _Module:
    description: str
    imports: list[ast.Import | ast.ImportFrom]
    code: str  # all that follows the imports


def plugin_source(family: Family, adapter: Path) -> str:
    parser = reference_parser(family)
    found: dict[str, _Module] = {}
    for base in parser.__bases__:
        _collect(base.__module__.rpartition(".")[2], found)
    facts = _Module("The family.", [], _facts(family, parser))
    modules = [*found.values(), facts, _read(adapter.read_text("utf-8"))]
    sections = [f"{_as_comment(module.description)}\n\n{module.code}" for module in modules]
    return "\n\n\n".join([f"{_HEADER}\n{_outside_imports(modules)}", *sections]) + "\n"


def _collect(name: str, found: dict[str, _Module]) -> None:
    """Add a module of `parsers/` after those that it imports."""
    if name not in found:
        module = _read(files(_PARSERS).joinpath(f"{name}.py").read_text("utf-8"))
        for node in module.imports:
            if isinstance(node, ast.ImportFrom) and node.level and node.module:
                _collect(node.module, found)
        found[name] = module


@cache
def _read(source: str) -> _Module:
    tree = ast.parse(source)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    code = "\n".join(source.split("\n")[imports[-1].end_lineno :])
    return _Module(ast.get_docstring(tree) or "", imports, code.strip())


def _outside_imports(modules: Iterable[_Module]) -> str:
    """The modules' imports of the standard library and the engine, merged."""
    plain: set[str] = set()
    names: dict[str, set[str]] = defaultdict(set)
    for node in (node for module in modules for node in module.imports):
        if isinstance(node, ast.Import):
            plain.add(ast.unparse(node))
        elif node.module and not (node.level or node.module.startswith((_PARSERS, "__future__"))):
            names[node.module].update(map(ast.unparse, node.names))
    lines = [f"from {module} import {', '.join(sorted(names[module]))}" for module in sorted(names)]
    return "\n".join([*sorted(plain), *lines])


def _as_comment(description: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in ["-" * 98, *description.splitlines()])


def _facts(family: Family, parser: type) -> str:
    """The source of what `family_facts.py` stands for."""
    markers = [*family.markers, *family.other_markers, family.bridge or "", family.tool_call or ""]
    is_special = any(token in marker for token in family.special_tokens for marker in markers)
    attributes = {name: value for name, value in vars(parser).items() if not name.startswith("_")}
    return "\n".join(
        [
            f"PARSER_NAME = {PARSER_NAME!r}",
            f"STOP_TOKENS = {_literal(tuple(family.stop))}",
            f"HAS_SPECIAL_MARKERS = {is_special}  # whether decoding drops a marker by default",
            "\n",
            f"class FamilyParser({', '.join(base.__name__ for base in parser.__bases__)}):",
            *(f"    {name} = {_literal(value)}" for name, value in attributes.items()),
        ]
    )


def _literal(value: object) -> str:
    try:
        ast.literal_eval(repr(value))
    except ValueError:  # an infinite number, or NaN
        raise InputError(f"a plugin cannot hold the family's value {value!r}") from None
    return repr(value)
