"""Loading a plugin file through its entry point, as SGLang does when it starts."""

from __future__ import annotations

import sys
from importlib.metadata import distributions
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from sglang.srt.plugins.hook_registry import HookRegistry

from ....core.errors import InputError
from .. import PLUGIN_GROUP


def load(file: Path) -> None:
    """SGLang's own loader runs only once, and logs a failure and goes on without the plugin."""
    entries = [
        entry
        for package in distributions(path=[str(file.parent)])
        for entry in package.entry_points
        if entry.group == PLUGIN_GROUP and entry.module == file.stem
    ]
    if not entries:
        raise InputError(
            f"{file}: SGLang would not find it: no .dist-info folder beside it has an entry "
            f"point for `{file.stem}` in the group {PLUGIN_GROUP}"
        )
    spec = spec_from_file_location(file.stem, file)
    assert spec and spec.loader
    module = sys.modules[file.stem] = module_from_spec(spec)
    spec.loader.exec_module(module)
    for entry in entries:
        entry.load()()
    HookRegistry.apply_hooks()
