"""Reading and writing the flags of `vllm serve`. vLLM's own parser does the reading."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from typing import Any, NoReturn

from vllm.utils.argparse_utils import FlexibleArgumentParser

from ....errors import InputError
from ..serve_command import ServeCommand, Serving
from . import versions

# What a draft model's own configuration would say is not at hand.
_USUAL_DRAFTS = 3
_DRAFTED_ON_THE_CPU = ("ngram", "suffix")


class _Parser(FlexibleArgumentParser):  # type: ignore[misc]
    def error(self, message: str) -> NoReturn:
        raise InputError(f"vLLM does not take this command: {message}")

    def parse_known_args(self, *arguments: Any, **options: Any) -> tuple[Any, list[str]]:
        found, unknown = super().parse_known_args(*arguments, **options)
        found.unknown = [*getattr(found, "unknown", ()), *unknown]
        return found, []


@cache
def _parser() -> Any:
    parser = _Parser(prog="vllm")
    versions.find("make_arg_parser")(parser.add_subparsers().add_parser("serve", add_help=False))
    return parser


def parse(words: Sequence[str]) -> Any:
    try:
        return _parser().parse_args(["serve", *words])
    except InputError:
        raise
    except Exception as error:  # reading --config raises whatever the file provokes
        raise InputError(f"vLLM does not take this command: {error}") from None


def read(words: Sequence[str]) -> ServeCommand:
    given = parse(words)
    named = given.model if given.model != parse([]).model or given.model in words else None
    if given.model_tag and (given.model_tag == words[0] or not named):
        named = given.model_tag  # further on, it may be the value of an unknown flag
    if not (tokenizer := given.tokenizer or named):
        raise InputError("the command names no model")
    if revision := given.tokenizer_revision or given.revision:
        tokenizer += f"@{revision}"
    outputs, speculation = given.structured_outputs_config, versions.speculation(given)
    drafts = (speculation.get("num_speculative_tokens") or _USUAL_DRAFTS) if speculation else 0
    if not isinstance(drafts, int) or not 0 <= drafts <= 64:
        raise InputError("num_speculative_tokens must be a whole number from 1 to 64")
    if not isinstance(given.default_chat_template_kwargs or {}, dict):
        raise InputError("--default-chat-template-kwargs must be a JSON object")
    parses_tools = given.enable_auto_tool_choice and not given.tool_parser_plugin
    serving = Serving(
        reasoning_parser=given.reasoning_parser or outputs.reasoning_parser,
        tool_parser=(given.tool_call_parser or "") if parses_tools else "",
        content_format=given.chat_template_content_format,
        template_defaults=given.default_chat_template_kwargs,
        backend=outputs.backend,
        enable_in_reasoning=outputs.enable_in_reasoning,
        drafts=drafts,
        asynchronous=given.async_scheduling is not False
        and speculation.get("method") not in _DRAFTED_ON_THE_CPU,
    )
    plugin = given.reasoning_parser_plugin or outputs.reasoning_parser_plugin or None
    return ServeCommand(tokenizer, given.chat_template, plugin, serving, tuple(given.unknown))


def write(serving: Serving) -> list[str]:
    outputs = {"backend": serving.backend, "enable_in_reasoning": serving.enable_in_reasoning}
    flags = ["--structured-outputs-config", json.dumps(outputs)]
    flags += ["--chat-template-content-format", serving.content_format]
    if serving.reasoning_parser:
        flags += ["--reasoning-parser", serving.reasoning_parser]
    if serving.tool_parser:
        flags += ["--enable-auto-tool-choice", "--tool-call-parser", serving.tool_parser]
    if serving.template_defaults:
        flags += ["--default-chat-template-kwargs", json.dumps(serving.template_defaults)]
    if not serving.asynchronous:
        flags += ["--no-async-scheduling"]
    if serving.drafts:
        # The script drafts. These are the methods that need no draft model.
        method = "ngram_gpu" if serving.asynchronous else "ngram"
        speculation = {"method": method, "num_speculative_tokens": serving.drafts}
        flags += ["--speculative-config", json.dumps(speculation)]
    return flags
