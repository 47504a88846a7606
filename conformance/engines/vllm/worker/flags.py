"""Reading the flags of `vllm serve` with vLLM's own argument parser."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any, NoReturn

from vllm import envs
from vllm.entrypoints.cli.serve import ServeSubcommand
from vllm.utils.argparse_utils import FlexibleArgumentParser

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
from .. import RUST_FRONT_END
from . import budgets, versions
from .validation import validate

# The options that go into a `ServeCommand`. All other options are ignored.
_READ = {
    *("model", "model_tag", "tokenizer", "revision", "tokenizer_revision", "config"),
    *("chat_template", "chat_template_content_format", "default_chat_template_kwargs"),
    *("reasoning_parser", "reasoning_parser_plugin", "structured_outputs_config"),
    *("enable_auto_tool_choice", "tool_call_parser", "tool_parser_plugin"),
    *("speculative_config", "spec_method", "spec_model", "spec_tokens", "async_scheduling"),
}
_READ_OF_OUTPUTS = {"backend", "enable_in_reasoning", "reasoning_parser", "reasoning_parser_plugin"}
_PASSED_ON = (
    "anthropic_disabled_thinking_effort",
    "exclude_tools_when_tool_choice_none",
    "reasoning_effort_map",
    "stream_interval",
    "tool_strict_level",
)
_WITHOUT_CHAT = ("grpc", "skip_tokenizer_init", "tokens_only")
_DRAFTED_ON_THE_CPU = ("ngram", "suffix")


class _Parser(FlexibleArgumentParser):  # type: ignore[misc]
    def error(self, message: str) -> NoReturn:
        raise refusal("vLLM", ValueError(message))

    def parse_known_args(self, *arguments: Any, **options: Any) -> tuple[Any, list[str]]:
        found, unknown = super().parse_known_args(*arguments, **options)
        if unknown:
            raise unknown_arguments("vLLM", unknown, self._option_string_actions)
        return found, []


@cache
def _parser() -> Any:
    parser = _Parser(prog="vllm")
    quiet = partial(_Parser, add_help=False)  # --help would print, and end the worker
    ServeSubcommand().subparser_init(parser.add_subparsers(parser_class=quiet))
    return parser


def parse(words: Sequence[str]) -> Any:
    try:
        return _parser().parse_args(["serve", *words])
    except InputError:
        raise
    except Exception as error:
        raise refusal("vLLM", error) from None


def read(words: Sequence[str], variables: Mapping[str, str]) -> ServeCommand:
    given = parse(words)
    options = stated(given, parse([]))
    require_chat_api(options, _WITHOUT_CHAT)
    if given.enable_auto_tool_choice and not given.tool_call_parser:
        raise InputError("--enable-auto-tool-choice needs --tool-call-parser, or vLLM stops")
    if not isinstance(given.default_chat_template_kwargs or {}, dict):
        raise InputError("--default-chat-template-kwargs must be a JSON object")
    outputs, speculation = given.structured_outputs_config, versions.speculation(given)
    drafts = speculation.get("num_speculative_tokens")
    has_rust = RUST_FRONT_END in envs.environment_variables
    server_config = ServerConfig(
        reasoning_parser=given.reasoning_parser or outputs.reasoning_parser,
        tool_parser=given.tool_call_parser or "",
        auto_tool_choice=given.enable_auto_tool_choice or not given.tool_call_parser,
        content_format=given.chat_template_content_format,
        template_defaults=given.default_chat_template_kwargs,
        backend=outputs.backend,
        enable_in_reasoning=outputs.enable_in_reasoning,
        drafts=draft_count(drafts, "num_speculative_tokens") if speculation else 0,
        exact_steps=True,
        asynchronous=given.async_scheduling is not False
        and speculation.get("method") not in _DRAFTED_ON_THE_CPU,
        front_end="rust" if has_rust and _wants_rust(variables) else "python",
        further={name: options[name] for name in _PASSED_ON if name in options} or None,
    )
    plugins = {
        "reasoning_parser_plugin": given.reasoning_parser_plugin or outputs.reasoning_parser_plugin,
        "tool_parser_plugin": given.tool_parser_plugin,
    }
    lacks_markers = budgets.NEEDS_MARKERS_IN_CONFIG and "reasoning_config" not in options
    model = given.tokenizer or _model(given, words)
    validate(given, options)
    return ServeCommand(
        model=model,
        revision=given.tokenizer_revision or given.revision,
        chat_template=given.chat_template,
        plugins={option: file for option, file in plugins.items() if file},
        config=server_config,
        left_out=_left_out(options, outputs),
        unread_variables=(RUST_FRONT_END,) if RUST_FRONT_END in variables and not has_rust else (),
        for_budgets="--reasoning-config" if lacks_markers else None,
    )


def _wants_rust(variables: Mapping[str, str]) -> bool:
    """With `auto`, vLLM chooses a front end by the model's real files."""
    try:
        return bool(int(variables.get(RUST_FRONT_END, "0")))
    except ValueError:
        raise InputError(f"set {RUST_FRONT_END} to 0 or 1, for the front end to audit") from None


def _model(given: Any, words: Sequence[str]) -> str:
    named = given.model if given.model != parse([]).model or given.model in words else None
    if not (named := given.model_tag or named):
        raise InputError("the command names no model")
    return str(named)


def _left_out(options: dict[str, Any], outputs: Any) -> tuple[str, ...]:
    used = {*_READ, *_PASSED_ON}
    if options.get("tokenizer_mode") == "hf":
        used.add("tokenizer_mode")
    keys = stated(outputs, parse([]).structured_outputs_config).keys() - _READ_OF_OUTPUTS
    return (
        *(flag_of(name) for name in sorted(options.keys() - used)),
        *(f"--structured-outputs-config.{key}" for key in sorted(keys)),
    )
