"""Which families SGLang can serve through a plugin, and how it loads one."""

from __future__ import annotations

from pathlib import Path

from ...core.errors import InputError
from ...suite.family import Family
from ..plugins.family_facts import PARSER_NAME
from ..plugins.target import Usage
from . import PLUGIN_GROUP


class SglangTarget:
    adapter = Path(__file__).with_name("plugin_adapter.py")

    def unsupported_reason(self, family: Family) -> str | None:
        if family.uses_channels:
            return (
                "reasoning, the answer and calls are messages with headers, and SGLang starts a "
                "plugin's grammar only after one fixed closer"
            )
        if family.variants:
            return "the model has several closers, and SGLang lets a plugin's grammar wait for one"
        if any("mistral" in names for names in family.engines.values()):
            return "SGLang serves Mistral's models with Mistral's own tokenizer"
        if family.tool_parsers.get("sglang") == "response_template":
            return "the tool parser `response_template` relies on its own reasoning parser"
        return None

    def usage(self, file: Path) -> Usage:
        """SGLang finds plugins by their entry points, so the file gets a package's metadata."""
        module = file.stem
        if not (module.isascii() and module.isidentifier()):
            raise InputError(f"{file}: SGLang imports it, so name it with letters, digits and `_`")
        if ":" in str(file):
            raise InputError(f"{file}: its folder goes into PYTHONPATH, so it cannot hold a `:`")
        metadata = file.with_name(f"{module}-0.dist-info")
        return Usage(
            flags=("--reasoning-parser", PARSER_NAME),
            variables={"PYTHONPATH": str(file.parent)},
            companions={
                metadata / "METADATA": f"Metadata-Version: 2.1\nName: {module}\nVersion: 0\n",
                metadata / "entry_points.txt": f"[{PLUGIN_GROUP}]\n{module} = {module}:register\n",
            },
        )
