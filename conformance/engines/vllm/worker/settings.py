"""The engine arguments that put the scripted model behind vLLM, online or offline."""

from __future__ import annotations

from typing import Any

from ...worker.adapter import ModelFolder
from ...worker.serve_command import ServerConfig
from . import budgets, stub_model
from .executor import ScriptedExecutor
from .scheduler import HookedAsyncScheduler, HookedScheduler
from .sharing import load_tokenizer

_MAX_TOKENS = 131072
_MAX_CONCURRENT_SEQUENCES = 64


def engine_options(
    model: ModelFolder, server_config: ServerConfig, script_store: str
) -> dict[str, Any]:
    options = {
        "distributed_executor_backend": _name(ScriptedExecutor),
        "scheduler_cls": _name(
            HookedAsyncScheduler if server_config.asynchronous else HookedScheduler
        ),
        "async_scheduling": server_config.asynchronous,
        "additional_config": {
            "script_store": script_store,
            "stop_ids": model.stop_ids,
            "one_token_a_step": server_config.exact_steps and not server_config.drafts,
        },
        "max_model_len": _MAX_TOKENS,
        "max_num_batched_tokens": _MAX_TOKENS,
        "max_num_seqs": _MAX_CONCURRENT_SEQUENCES,
        "enforce_eager": True,
        "enable_prefix_caching": False,
        "disable_log_stats": True,
        "structured_outputs_config": {
            "backend": server_config.backend,
            "enable_in_reasoning": server_config.enable_in_reasoning,
        },
    }
    if server_config.reasoning_parser:
        options["reasoning_parser"] = server_config.reasoning_parser
    if server_config.drafts:
        # The drafts come from the script, so use the methods that need no draft model.
        method = "ngram_gpu" if server_config.asynchronous else "ngram"
        options["speculative_config"] = {
            "method": method,
            "num_speculative_tokens": server_config.drafts,
        }
    tokenizer = load_tokenizer(model.path)
    return options | stub_model.options(model) | budgets.options(server_config, tokenizer)


def front_end_options(server_config: ServerConfig) -> dict[str, Any]:
    options: dict[str, Any] = {"chat_template_content_format": server_config.content_format}
    if server_config.tool_parser:
        options["tool_call_parser"] = server_config.tool_parser
        if server_config.auto_tool_choice:
            options["enable_auto_tool_choice"] = True
    if server_config.front_end == "rust":
        # Or the Rust front end rejects some multimodal model types.
        options["language_model_only"] = True
    if server_config.template_defaults:
        options["default_chat_template_kwargs"] = server_config.template_defaults
    return options | (server_config.further or {})


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"
