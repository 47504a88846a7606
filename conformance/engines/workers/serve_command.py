"""The part of a serve command that bears on reasoning and schemas."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Serving:
    """How requests are handled."""

    reasoning_parser: str = ""
    tool_parser: str = ""
    content_format: str = "auto"
    template_defaults: dict[str, Any] | None = None
    backend: str = "auto"
    enable_in_reasoning: bool = False
    drafts: int = 0
    asynchronous: bool = True
    front_end: str = "python"
    strict_thinking: bool = False  # SGLang enforces a thinking budget only with this flag
    auto_tool_choice: bool = True  # vLLM uses its tool parser only with this flag
    further: dict[str, Any] | None = None  # options that are passed on under the engine's names


def as_flags(options: dict[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words += [f"--{flag}" if value else f"--no-{flag}"]
        else:
            words += [f"--{flag}", value if isinstance(value, str) else json.dumps(value)]
    return words


@dataclass(frozen=True)
class ServeCommand:
    tokenizer: str  # a folder, or ORG/NAME[@REVISION]
    chat_template: str | None  # a file, or the template's text
    parser_plugin: str | None
    serving: Serving
    unknown: tuple[str, ...]  # the words that this version of vLLM does not take
