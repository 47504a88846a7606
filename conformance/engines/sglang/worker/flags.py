"""Reading the flags of `sglang serve` with SGLang's own argument parser."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NoReturn

from sglang.srt.arg_groups.model_override_base import resolving_view
from sglang.srt.parser.template_detection import resolve_auto_parsers
from sglang.srt.server_args import ServerArgs
from sglang.srt.utils.server_args_config_parser import ConfigArgumentMerger

from ....core.errors import InputError
from ...worker.serve_command import (
    ServeCommand,
    ServerConfig,
    draft_count,
    flag_of,
    refusal,
    require_chat_api,
    stated,
    unknown_arguments,
)
from .. import RUST_SERVER
from .launch import LoadedModel, server_args
from .validation import validate

# The options that go into a `ServeCommand`. All other options are ignored.
_READ = {
    *("model_path", "tokenizer_path", "revision", "config"),
    *("chat_template", "default_chat_template_kwargs", "reasoning_parser", "tool_call_parser"),
    *("grammar_backend", "enable_strict_thinking"),
    *("speculative_algorithm", "speculative_num_draft_tokens"),
}
_PASSED_ON = ("stream_interval",)
_WITHOUT_CHAT = ("grpc_mode", "is_embedding", "skip_tokenizer_init")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise refusal("SGLang", ValueError(message))


@cache
def _parser() -> _Parser:
    parser = _Parser(prog="sglang serve", add_help=False)  # --help would end the worker
    ServerArgs.add_cli_args(parser)
    # `sglang serve` reads this flag before `ServerArgs` does.
    parser.add_argument("--model-type")
    return parser


def forget_choices() -> None:
    """A plugin adds to the values that `--reasoning-parser` takes."""
    _parser.cache_clear()


def _parse(words: list[str]) -> Any:
    if words and not words[0].startswith("-"):
        words = ["--model-path", *words]
    try:
        if "--config" in words:
            words = ConfigArgumentMerger(_parser()).merge_config_with_args(words)
        given, unknown = _parser().parse_known_args(words)
    except InputError:
        raise
    except Exception as error:
        raise refusal("SGLang", error) from None
    if unknown:
        raise unknown_arguments("SGLang", unknown, _parser()._option_string_actions)
    return given


def read(words: Sequence[str], variables: Mapping[str, str]) -> ServeCommand:
    given = _parse(list(words))
    options = stated(given, _parse(["MODEL"]))
    require_chat_api(options, _WITHOUT_CHAT)
    _require_a_readable_template(given)
    if not isinstance(given.default_chat_template_kwargs or {}, dict):
        raise InputError("--default-chat-template-kwargs must be a JSON object")
    is_rust = variables.get(RUST_SERVER, "").lower() in ("1", "true", "yes", "y")
    server_config = ServerConfig(
        reasoning_parser=given.reasoning_parser or "",
        tool_parser=given.tool_call_parser or "",
        template_defaults=given.default_chat_template_kwargs,
        backend=given.grammar_backend or "auto",
        drafts=_drafts(given),
        exact_steps=True,
        front_end="rust" if is_rust else "python",
        strict_thinking=given.enable_strict_thinking,
        further={name: options[name] for name in _PASSED_ON if name in options} or None,
    )
    validate(options)
    used = {*_READ, *_PASSED_ON}
    return ServeCommand(
        model=given.tokenizer_path or given.model_path,
        revision=given.revision,
        chat_template=given.chat_template,
        plugins={},
        config=server_config,
        left_out=tuple(flag_of(name) for name in sorted(options.keys() - used)),
        for_budgets=None if server_config.strict_thinking else "--enable-strict-thinking",
    )


def _require_a_readable_template(given: Any) -> None:
    """SGLang also takes the name of a template in its code, or a file in a format of its own."""
    is_jinja = (given.chat_template or ".jinja").endswith(".jinja")
    if given.hf_chat_template_name or not is_jinja:
        raise InputError(
            "the audit cannot read the chat template that this command selects; "
            "give it to SGLang as --chat-template FILE.jinja"
        )


def _drafts(given: Any) -> int:
    if not given.speculative_algorithm:
        return 0
    count = given.speculative_num_draft_tokens  # includes the last sampled token
    return draft_count(count and max(count - 1, 1), "--speculative-num-draft-tokens")


def with_detected_parsers(model: LoadedModel, server_config: ServerConfig) -> ServerConfig:
    """Replace `auto` with the parsers that SGLang detects for this model."""
    args = server_args(model, server_config)
    args.resolve_once()
    resolve_auto_parsers(args)
    found = resolving_view(args)
    return replace(
        server_config,
        reasoning_parser=found.reasoning_parser or "",
        tool_parser=found.tool_call_parser or "",
    )
