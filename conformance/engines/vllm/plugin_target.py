"""Which families vLLM can serve through a plugin, and how it loads one."""

from __future__ import annotations

from pathlib import Path

from thinkcheck.parsers import GptOssParser

from ...suite.family import Family
from ..builtin.registry import reference_parser
from ..plugins.family_facts import PARSER_NAME
from ..plugins.target import Usage
from ..worker import harmony

_INSEPARABLE_TOOL_PARSERS = ("hf", "beam")


class VllmTarget:
    adapter = Path(__file__).with_name("plugin_adapter.py")

    def unsupported_reason(self, family: Family) -> str | None:
        has_its_headers = issubclass(reference_parser(family), GptOssParser)
        if has_its_headers or family.model_type == harmony.MODEL_TYPE:
            return "vLLM reads this format with the harmony library, whatever the reasoning parser"
        if family.is_framed:
            return (
                "the model writes markers around its answer, and in a stream vLLM stops asking "
                "the reasoning parser before those have come"
            )
        if any("mistral" in names for names in family.engines.values()):
            return "vLLM serves Mistral's models with Mistral's own tokenizer and grammar"
        if (tool_parser := family.tool_parsers.get("vllm")) in _INSEPARABLE_TOOL_PARSERS:
            return f"vLLM lets no other reasoning parser work beside its tool parser {tool_parser}"
        return None

    def usage(self, file: Path) -> Usage:
        return Usage(("--reasoning-parser-plugin", str(file), "--reasoning-parser", PARSER_NAME))
