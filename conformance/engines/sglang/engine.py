"""SGLang's flags, and the changes to them that an audit tries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from ..remedies import Remedy
from ..remote.engine import RemoteEngine
from ..worker.serve_command import ServeCommand, ServerConfig
from . import PASSED_VARIABLES, RUST_SERVER


class SglangEngine(RemoteEngine):
    passed_variables = PASSED_VARIABLES

    @staticmethod
    def command_start(config: ServerConfig, model: str) -> list[str]:
        variables = [f"{RUST_SERVER}=1"] if config.front_end == "rust" else []
        return [*variables, "sglang", "serve", "--model-path", model]

    @classmethod
    def command_words(cls, command: ServeCommand) -> list[str]:
        """SGLang has no flag for a plugin. It finds those whose folder is on Python's path."""
        words = super().command_words(replace(command, plugins={}))
        folders = [str(PurePath(file).parent) for file in command.plugins.values()]
        return [f"PYTHONPATH={':'.join(folders)}", *words] if folders else words

    @staticmethod
    def own_options(config: ServerConfig) -> dict[str, Any]:
        return {
            "tool_call_parser": config.tool_parser,
            "grammar_backend": None if config.backend == "auto" else config.backend,
            "enable_strict_thinking": config.strict_thinking or None,
            "speculative_algorithm": "NGRAM" if config.drafts else None,
            # SGLang counts the token that was sampled last among the drafts.
            "speculative_num_draft_tokens": config.drafts + 1 if config.drafts else None,
        }

    @staticmethod
    def flag_remedies(config: ServerConfig) -> Iterator[Remedy]:
        if config.backend not in ("auto", "xgrammar"):
            yield Remedy("set --grammar-backend xgrammar", {"backend": "xgrammar"})
        if config.drafts:
            yield Remedy("drop --speculative-algorithm (decoding is then slower)", {"drafts": 0})
