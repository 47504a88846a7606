"""The options that `run`, `explain` and `list` share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _option(flag: str, value: str, purpose: str, **more: Any) -> Any:
    return typer.Option(flag, metavar=value, help=purpose, show_default=False, **more)


Parsers = Annotated[
    list[str] | None,
    _option("--parser", "PARSER", "A registered name, module:Class or file.py:Class. Repeatable."),
]
ParserCommands = Annotated[
    list[str] | None,
    _option("--parser-command", "CMD", "A parser in any language, as a command. Repeatable."),
]
Families = Annotated[list[str] | None, _option("--family", "NAME", "Only this family. Repeatable.")]
CasePaths = Annotated[
    list[Path] | None,
    _option("--cases", "PATH", "Case files or folders, in place of the bundled ones. Repeatable."),
]
Keyword = Annotated[str, _option("-k", "TEXT", "Only the cases with this in their full name.")]
Checks = Annotated[list[str] | None, _option("--check", "NAME", "Only this check. Repeatable.")]
Backends = Annotated[
    list[str] | None,
    _option("--backend", "BACKEND", "A grammar backend, named like a parser. Default: llguidance."),
]
FamilyPaths = Annotated[
    list[Path] | None, _option("--families", "DIR", "Add the family files in this folder.")
]
Tokenizers = Annotated[
    str,
    _option(
        "--tokenizers",
        "auto|real|embedded",
        "auto (the default) tries --models, then the hub, then an embedded stand-in.",
    ),
]
Models = Annotated[
    Path | None,
    _option(
        "--models", "DIR", "Real tokenizers, each in DIR/<family>.", envvar="THINKCHECK_MODELS"
    ),
]
NamedModels = Annotated[
    list[str] | None,
    _option("--model", "FAMILY=SOURCE", "One family's tokenizer: a folder or ORG/NAME[@REVISION]."),
]
ChatTemplate = Annotated[
    Path | None, _option("--chat-template", "FILE", "Use this template for the chosen family.")
]
EngineName = Annotated[
    str,
    _option(
        "--engine",
        "ENGINE",
        "Check a real engine's own parsers and gate: vllm, vllm-rust, sglang, llama.cpp or ollama.",
    ),
]
Python = Annotated[Path | None, _option("--python", "PATH", "The interpreter that has the engine.")]
Program = Annotated[
    Path | None, _option("--program", "PATH", "llama-server or ollama. Default: the one on PATH.")
]
Apis = Annotated[
    list[str] | None,
    _option(
        "--api",
        "API",
        "chat (the default), responses, messages, ollama, offline or all. Repeatable.",
    ),
]
ToolParser = Annotated[
    str | None,
    _option("--tool-parser", "NAME|none", "The engine's tool parser. Default: the family's."),
]
