"""Everything that differs between the versions of vLLM."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
from typing import Any

from vllm.v1.outputs import ModelRunnerOutput

from ....exchange import Ids

# Where each name lives, the newest home first.
_HOMES = {
    "init_app_state": (
        "vllm.entrypoints.launchers.api_server.app_state",  # from 0.29
        "vllm.entrypoints.openai.api_server",
    ),
    "make_arg_parser": (
        "vllm.entrypoints.common.cli_args",  # 0.35
        "vllm.entrypoints.launchers.cli_args",  # 0.29
        "vllm.entrypoints.openai.cli_args",
    ),
    "create_error_response": (
        "vllm.entrypoints.serve.exception_handling.error_response",
        "vllm.entrypoints.serve.utils.error_response",
        "vllm.entrypoints.utils",
    ),
}
_BACKENDS = {
    "xgrammar": ("backend_xgrammar", "XgrammarBackend"),
    "guidance": ("backend_guidance", "GuidanceBackend"),
    "outlines": ("backend_outlines", "OutlinesBackend"),
    "lm-format-enforcer": ("backend_lm_format_enforcer", "LMFormatEnforcerBackend"),  # not in 0.35
}
# What the engine core asks of a model runner at start-up. The rest of its calls need no answer.
RUNNER_ANSWERS = {
    "get_supported_tasks": [("generate",)],
    "get_kv_cache_spec": [{}],
    "get_kv_cache_layer_configs": [{}],  # 0.35
    "get_supported_kv_cache_layouts": [["LBNHC"]],  # from 0.29
}


def find(name: str) -> Any:
    for home in _HOMES[name]:
        if _exists(home) and hasattr(module := importlib.import_module(home), name):
            return getattr(module, name)
    raise ImportError(f"`{name}` is in none of {', '.join(_HOMES[name])}")


def runner_output(sampled: dict[str, list[int]]) -> Any:
    fields: dict[str, Any] = {"req_ids": [*sampled], "sampled_token_ids": [*sampled.values()]}
    if "req_id_to_index" in ModelRunnerOutput.__dataclass_fields__:  # not in 0.35
        fields["req_id_to_index"] = {name: index for index, name in enumerate(sampled)}
    return ModelRunnerOutput(**fields)


def speculation(arguments: Any) -> dict[str, Any]:
    """`--speculative-config`, with the short flags that newer versions have for its keys."""
    short = {
        "method": "spec_method",
        "model": "spec_model",
        "num_speculative_tokens": "spec_tokens",
    }
    found = {key: value for key, flag in short.items() if (value := getattr(arguments, flag, None))}
    return found | dict(arguments.speculative_config or {})


def backend_names() -> tuple[str, ...]:
    return tuple(name for name in _BACKENDS if _exists(_backend_module(name)))


def backend_class(name: str) -> Any:
    return getattr(importlib.import_module(_backend_module(name)), _BACKENDS[name][1])


def compile_grammar(backend: Any, kind: Any, spec: str, stop_ids: Ids) -> Any:
    """Newer versions tell a grammar all the stop tokens of its request."""
    if "stop_token_ids" in inspect.signature(backend.compile_grammar).parameters:
        return backend.compile_grammar(kind, spec, stop_token_ids=set(stop_ids))
    return backend.compile_grammar(kind, spec)


def _backend_module(name: str) -> str:
    return f"vllm.v1.structured_output.{_BACKENDS[name][0]}"


def _exists(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:  # its package is missing too
        return False
