"""The parts of a serve command that affect reasoning and schemas."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ...core.errors import InputError
from ...core.text import suggestion

# The number of speculative tokens to assume, since a draft model's own config is not available.
_USUAL_DRAFTS = 3


@dataclass(frozen=True)
class ServerConfig:
    """The server settings that affect how requests are handled."""

    reasoning_parser: str = ""
    tool_parser: str = ""
    content_format: str = "auto"
    template_defaults: dict[str, Any] | None = None
    backend: str = "auto"
    enable_in_reasoning: bool = False
    drafts: int = 0
    # If true, a decode step has at most one token and `drafts`, and the rest of a chunk is merged
    # later, as under load. If false, a chunk is one step, as it can be with enough drafts.
    exact_steps: bool = False
    asynchronous: bool = True
    front_end: str = "python"
    strict_thinking: bool = False  # SGLang enforces a thinking budget only with this flag
    auto_tool_choice: bool = True  # vLLM uses its tool parser only with this flag
    further: dict[str, Any] | None = None  # options that are passed on under the engine's names


@dataclass(frozen=True)
class ServeCommand:
    """A serve command, as parsed by the engine's own argument parser."""

    model: str  # a folder, a GGUF file, or ORG/NAME
    config: ServerConfig
    revision: str | None = None
    chat_template: str | None = None  # a file, or the template's text
    plugins: dict[str, str] = field(default_factory=dict)  # each plugin option, and its file
    # The command's other flags, which an audit ignores, without their values.
    left_out: tuple[str, ...] = ()
    unread_variables: tuple[str, ...] = ()  # honoured variables that this release does not have
    for_budgets: str | None = None  # the flag that a thinking budget needs, if the command lacks it
    gguf: Literal["file", "hub"] | None = None  # where `model` is, if it is a GGUF model


def as_flags(options: dict[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words += [f"--{flag}" if value else f"--no-{flag}"]
        else:
            words += [f"--{flag}", value if isinstance(value, str) else json.dumps(value)]
    return words


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def stated(given: object, defaults: object) -> dict[str, Any]:
    """The options of a parsed command that differ from their defaults."""
    usual = vars(defaults)
    return {name: value for name, value in vars(given).items() if value != usual.get(name)}


def unknown_arguments(engine: str, words: Sequence[str], known: Collection[str]) -> InputError:
    """The error for words that the engine's parser left over. A value may be a secret."""
    names = (word.partition("=")[0] for word in words)
    flags = [name for name in names if re.fullmatch(r"--[\w.-]+|-[A-Za-z]{1,5}", name)]
    if not flags:
        return refusal(engine, ValueError("it has a value that belongs to no flag"))
    if flags[0] in ("-h", "--help"):
        return InputError(f"with {flags[0]}, {engine} starts no server")
    hint = suggestion(flags[0], known) or "; check the spelling, and the release"
    return refusal(engine, ValueError(f"this release has no flag {flags[0]}{hint}"))


def require_chat_api(options: Collection[str], without_chat: Iterable[str]) -> None:
    """`without_chat` are the engine's options with which it serves no text through the chat API."""
    for option in without_chat:
        if option in options:
            raise InputError(f"with {flag_of(option)}, the server has no chat API to audit")


def refusal(engine: str, error: Exception) -> InputError:
    """The error for a command that the engine rejects. YAML errors are cut: they quote secrets."""
    mark = getattr(error, "problem_mark", None)
    cause = f"{mark.name}:{mark.line + 1}: this is not valid YAML" if mark else error
    return InputError(f"{engine} does not take this command: {cause}")


def draft_count(count: object, option: str) -> int:
    if count is None:
        return _USUAL_DRAFTS
    if not isinstance(count, int) or not 0 < count <= 64:
        raise InputError(f"{option} must be a whole number from 1 to 64")
    return count
