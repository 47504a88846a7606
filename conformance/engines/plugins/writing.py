"""Writing a plugin, and asking whether an engine can have one for a family."""

from __future__ import annotations

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.files import require_replaceable, write_atomically
from ...core.text import one_line
from ...suite.family import Family
from ..registry import engine_specs, load_class
from .family_facts import PARSER_NAME
from .source import plugin_source
from .target import SIGNATURE, PluginTarget

DEFAULT_FILE = "thinkcheck_plugin.py"
_SIGNED = re.compile(rb"\A" + re.escape(SIGNATURE.encode()))


@dataclass(frozen=True)
class WrittenPlugin:
    file: Path  # absolute; `Engine.load_plugin` and `--parser` take it
    parser: str  # the name under which the engine then knows the parser
    flags: tuple[str, ...]  # for the serve command, in place of its `--reasoning-parser`
    variables: dict[str, str]  # for the serve command's environment
    instructions: str  # all of that, for the user


def why_no_plugin(engine: str, family: Family) -> str | None:
    """Why `write_plugin` would refuse this engine and family, or None if it would not."""
    specs = engine_specs()
    if engine not in specs or not specs[engine].plugin_target:
        takers = " and ".join(name for name, spec in specs.items() if spec.plugin_target)
        return f"there are plugins for {takers}, and none for `{engine}`"
    if family.closer is None:
        reason: str | None = "the model does not reason, so it needs no reasoning parser"
    else:
        reason = _target(engine).unsupported_reason(family)
    return reason and f"{engine} cannot serve {family.name} through a plugin: {reason}"


def write_plugin(engine: str, family: Family, out: Path) -> WrittenPlugin:
    """`out` is a file that ends in `.py`, or else a folder. Only an earlier plugin is replaced."""
    if reason := why_no_plugin(engine, family):
        raise InputError(reason)
    target = _target(engine)
    file = (out if out.suffix == ".py" else out / DEFAULT_FILE).absolute()
    if file.stem in {*sys.stdlib_module_names, engine}:
        raise InputError(f"{file}: it would hide the module `{file.stem}`; name another file")
    usage = target.usage(file)
    texts = {file: plugin_source(family, target.adapter), **usage.companions}
    require_replaceable(file, "plugin that thinkcheck wrote", _SIGNED)
    for path, text in usage.companions.items():
        unchanged = re.compile(rb"\A" + re.escape(text.encode()) + rb"\Z")
        require_replaceable(path, "file that thinkcheck wrote", unchanged)
    for path, text in texts.items():
        write_atomically(path, text)
    lines = [f"Wrote the reference parser of {family.name}, as a plugin for {engine}:"]
    lines += [f"  {path}" for path in texts]
    lines += ["Give the serve command these flags in place of its --reasoning-parser:"]
    lines += [f"  {shlex.join(usage.flags)}"]
    if usage.variables:
        lines += ["Add this to its environment:"]
        lines += [f"  {name}={shlex.quote(value)}" for name, value in usage.variables.items()]
    lines += ["Keep its tool parser."]
    instructions = "\n".join(map(one_line, lines))
    return WrittenPlugin(file, PARSER_NAME, usage.flags, usage.variables, instructions)


def _target(engine: str) -> PluginTarget:
    spec = engine_specs()[engine]
    target: PluginTarget = load_class(spec, spec.plugin_target)()
    return target
