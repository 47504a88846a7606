"""From a command or a file to the deployments in it."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ..errors import InputError
from .deployment import Deployment

_FORMS = {
    ("vllm", "serve"): "vllm",
    ("sglang", "serve"): "sglang",
    ("-m", "vllm.entrypoints.openai.api_server"): "vllm",
    ("-m", "sglang.launch_server"): "sglang",
}


def from_words(
    words: Sequence[str], env: Sequence[str] = (), volumes: Sequence[str] = ()
) -> list[Deployment]:
    """`env` holds each `--env NAME=VALUE`, and `volumes` each `--volume COPY:PATH`."""
    for index, (first, second) in enumerate(pairwise(words)):
        if engine := _FORMS.get((Path(first).name, second)):
            program = words[index - 1] if first == "-m" else first
            variables = dict(word.split("=", 1) for word in words[:index] if "=" in word)
            arguments = tuple(words[index + 2 :])
            return [Deployment(engine, "the command", engine, program, arguments, variables)]
    raise InputError("give the command after `--`, as in: thinkcheck audit -- vllm serve MODEL")


def from_file(path: Path, env: Sequence[str] = (), volumes: Sequence[str] = ()) -> list[Deployment]:
    return from_words(shlex.split(path.read_text().replace("\\\n", ""), comments=True))
