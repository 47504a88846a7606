"""What a user asks of a run. The command line and the pytest plugin both fill this in."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..guards.text import quoted

TOKENIZER_MODES = ("auto", "real", "embedded")
LOCAL_SERVERS = ("llama.cpp", "ollama")
ENGINES = ("builtin", "vllm", "vllm-rust", "sglang", *LOCAL_SERVERS)
APIS = ("chat", "responses", "messages", "ollama", "offline")


class ParserCommand(str):
    """A parser that is named by the command that starts it."""

    @property
    def words(self) -> list[str]:
        try:
            words = shlex.split(self)
        except ValueError as error:
            raise InputError(f"--parser-command {quoted(self)}: {str(error).lower()}") from None
        if not words or not words[0]:
            raise InputError("--parser-command is empty")
        return words


@dataclass(frozen=True)
class Options:
    parsers: Sequence[str] = ()  # a ParserCommand, or what `--parser` takes
    families: Sequence[str] = ()
    case_paths: Sequence[Path] = ()
    keyword: str = ""
    checks: Sequence[str] = ()
    backends: Sequence[str] = ()
    family_paths: Sequence[Path] = ()
    tokenizers: str = "auto"
    models: Path | None = None
    named_models: Sequence[str] = ()  # each FAMILY=SOURCE
    chat_template: Path | None = None
    engine: str = "builtin"
    python: Path | None = None
    apis: Sequence[str] = ()
    tool_parser: str | None = None  # by default the family's; `none` for none
    program: Path | None = None  # a local server's; by default it is found on PATH

    def __post_init__(self) -> None:
        choices = {"tokenizers": TOKENIZER_MODES, "engine": ENGINES}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}, not `{value}`")
        for api in self.apis:
            if api not in (*APIS, "all"):
                raise InputError(f"api must be one of {', '.join(APIS)} or all, not `{api}`")
        if self.tool_parser and self.engine == "builtin":
            raise InputError("--tool-parser names a real engine's tool parser: give --engine too")
        if self.engine in LOCAL_SERVERS:
            if self.python:
                raise InputError(f"{self.engine} has no interpreter: name it with --program")
            if self.tool_parser:
                raise InputError(f"{self.engine} has no tool parser apart: leave out --tool-parser")
        elif self.program:
            raise InputError(f"--program is for --engine {' or '.join(LOCAL_SERVERS)}")
        if self.has_commands and self.engine != "builtin":
            raise InputError("--parser-command runs in no engine: leave out --engine")

    @property
    def has_commands(self) -> bool:
        return any(isinstance(parser, ParserCommand) for parser in self.parsers)

    def explain_command(self, case: str, *flags: tuple[str, object]) -> str:
        """The command that replays one case with these tokenizers and this engine."""
        shared = [
            *(("--families", path) for path in self.family_paths),
            ("--tokenizers", self.tokenizers != "auto" and self.tokenizers),
            ("--models", self.tokenizers != "embedded" and self.models),
            *(("--model", pair) for pair in self.named_models),
            ("--chat-template", self.chat_template),
            ("--engine", self.engine != "builtin" and self.engine),
            ("--python", self.python),
            ("--program", self.program),
            ("--tool-parser", self.tool_parser),
        ]
        words = [word for flag, value in (*flags, *shared) if value for word in (flag, str(value))]
        return shlex.join(["thinkcheck", "explain", case, *words])
