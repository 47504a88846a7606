"""Violation vLLM's arguments, and its interpreter, in a command as the operator runs it."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ..errors import InputError

_OLD_ENTRY_POINT = "vllm.entrypoints.openai.api_server"


def split_command(words: Sequence[str]) -> tuple[str, list[str]]:
    """The program and its arguments. What stands before them, such as `env A=1`, is dropped."""
    for index, (first, second) in enumerate(pairwise(words)):
        if Path(first).name == "vllm" and second == "serve":
            return first, list(words[index + 2 :])
        if index and (first, second) == ("-m", _OLD_ENTRY_POINT):
            return words[index - 1], list(words[index + 2 :])
    raise InputError("give the command after `--`, as in: thinkcheck audit -- vllm serve MODEL")


def interpreter_beside(program: str) -> Path | None:
    """The interpreter of the environment that the program is installed in."""
    found = shutil.which(program)
    if found and Path(found).name == "vllm":
        found = shutil.which("python", path=Path(found).resolve().parent)
    return Path(found) if found else None
