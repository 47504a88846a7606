"""Reading the flags of `vllm serve`. vLLM's own parser does the reading."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NoReturn

from vllm.entrypoints.cli.serve import ServeSubcommand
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
    quiet = partial(_Parser, add_help=False)  # --help would print, and end the worker
    ServeSubcommand().subparser_init(parser.add_subparsers(parser_class=quiet))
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
