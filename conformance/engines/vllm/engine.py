"""vLLM's flags, and the changes to them that an audit tries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..remedies import Remedy
from ..remote.engine import RemoteEngine
from ..worker.serve_command import ServerConfig
from . import PASSED_VARIABLES, RUST_FRONT_END


class VllmEngine(RemoteEngine):
    passed_variables = PASSED_VARIABLES
    needs_auto_tool_choice = True
    # This backend does not start with the version of transformers that `env create` installs.
    unaudited_backends = ("lm-format-enforcer",)

    @staticmethod
    def command_start(config: ServerConfig, model: str) -> list[str]:
        variables = [f"{RUST_FRONT_END}=1"] if config.front_end == "rust" else []
        return [*variables, "vllm", "serve", model]

    @staticmethod
    def own_options(config: ServerConfig) -> dict[str, Any]:
        outputs: dict[str, Any] = {}
        if config.backend != "auto":
            outputs["backend"] = config.backend
        if config.enable_in_reasoning:
            outputs["enable_in_reasoning"] = True
        method = "ngram_gpu" if config.asynchronous else "ngram"  # these need no draft model
        speculation = {"method": method, "num_speculative_tokens": config.drafts}
        content_format = config.content_format
        return {
            "enable_auto_tool_choice": bool(config.tool_parser and config.auto_tool_choice) or None,
            "tool_call_parser": config.tool_parser,
            "chat_template_content_format": None if content_format == "auto" else content_format,
            "structured_outputs_config": outputs,
            "speculative_config": speculation if config.drafts else None,
            "async_scheduling": None if config.asynchronous or config.drafts else False,
        }

    @staticmethod
    def flag_remedies(config: ServerConfig) -> Iterator[Remedy]:
        if config.enable_in_reasoning:
            description = "drop enable_in_reasoning from --structured-outputs-config"
            yield Remedy(description, {"enable_in_reasoning": False})
        if config.backend not in ("auto", "xgrammar"):
            description = "set --structured-outputs-config.backend xgrammar"
            yield Remedy(description, {"backend": "xgrammar"})
        if config.drafts:
            yield Remedy("drop --speculative-config (decoding is then slower)", {"drafts": 0})
        if config.front_end == "rust":
            yield Remedy(f"unset {RUST_FRONT_END}", {"front_end": "python"})
