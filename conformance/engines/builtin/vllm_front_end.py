"""What vLLM's server does for a request before the model writes, and with the text afterwards."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

from ...core.errors import SubjectError, UnsupportedError
from ...core.exchange import Ids, Json, Request, Script
from ...formats.case_prompt import render_prompt
from ...formats.model import Model
from .calls import EngineIds, RequestView
from .returns import wrong_type
from .shapes import derives_from_vllm, is_a_parser_engine, shape_of

_CACHED_TOKENIZERS: WeakKeyDictionary[Model, Any] = WeakKeyDictionary()
# vLLM's renderer takes a template argument with one of these values as not sent.
_UNSET = (None, "auto")
_DEFAULTS = {
    "response_format": None,
    "structured_outputs": None,
    "parallel_tool_calls": True,
    "stop": None,
    "skip_special_tokens": True,
    "spaces_between_special_tokens": True,
}


class FrontEnd:
    """The front end for one request.

    A class that derives from vLLM gets vLLM's own request and tokenizer. Any other class gets
    objects with the same attributes.

    A null among the `chat_template_kwargs` reaches the server's parser and the engine core's. The
    renderer drops it, so neither the template nor the parser for `adjust_request` sees it.
    """

    def __init__(self, parser_class: Any, model: Model, request: Request) -> None:
        self._class, self._model, self._request = parser_class, model, request
        self._is_real = derives_from_vllm(parser_class)
        self._is_unified = shape_of(parser_class) == "unified"
        self.tokenizer = _cached_tokenizer(model) if self._is_real else model.tokenizer
        self._adjusted: dict[Ids, Any] = {}

    def template_arguments(self) -> Json:
        continued = self._request.continue_final_message
        added = {"add_generation_prompt": not continued, "continue_final_message": continued}
        return self._request.chat_template_kwargs | added

    def new_parser(self) -> Any:
        return self._build(self.template_arguments())

    def rendered_prompt(self, prompt_ids: Ids) -> Ids:
        """The prompt that vLLM renders for a request whose prompt, as written, is `prompt_ids`."""
        return self._other_prompts.get(prompt_ids, prompt_ids)

    @cached_property
    def _other_prompts(self) -> dict[Ids, Ids]:
        request, model = self._request, self._model
        kept = _without_unset(request.chat_template_kwargs)
        if request.prompt is not None or kept == request.chat_template_kwargs:
            return {}
        as_written, rendered = (
            tuple(model.encode(render_prompt(one, model.template, model.tokenizer).text))
            for one in (request, request | {"chat_template_kwargs": kept})
        )
        return {as_written: rendered}

    def renderer_arguments(self) -> Json:
        added = {"tools": deepcopy(self._request.tools), "tokenize": False}
        return _without_unset(added) | _without_unset(self.template_arguments())

    def _build(self, arguments: Json) -> Any:
        tools = [self._tools] if self._is_unified else []
        return self._class(
            self.tokenizer, *tools, chat_template_kwargs=arguments, model_config=None
        )

    def adjusted(self, prompt_ids: Ids) -> Any:
        """The request after the parser's `adjust_request`."""
        if prompt_ids not in self._adjusted:
            self._adjusted[prompt_ids] = self._adjust(self.chat_request(self._request), prompt_ids)
        return self._adjusted[prompt_ids]

    @cached_property
    def replaces_the_grammar(self) -> bool:
        """Whether `adjust_request` sets its own grammar, which may cover the reasoning too."""
        sent = self._request
        if sent.schema is None and not sent.forces_a_call:
            sent = sent.with_schema({"type": "object"})
        request = self.chat_request(sent)
        asked = deepcopy(request.response_format)
        request = self._adjust(request, None)
        if request.structured_outputs or getattr(request, "_grammar_from_parser", False):
            return True
        if asked and not request.response_format:
            raise SubjectError(
                "adjust_request drops the request's schema, and sets no other", "protocol"
            )
        return bool(request.response_format != asked)

    def detokenized(self, script: Script) -> Script:
        """The script as vLLM detokenizes it.

        The stop token is in the ids but not in the text. With `skip_special_tokens`, so is every
        special token.
        """
        texts = script.output_texts
        if self.adjusted(script.prompt_ids).skip_special_tokens:
            pairs = zip(script.output_ids, texts, strict=True)
            texts = tuple("" if token in self._special_ids else text for token, text in pairs)
        ids = script.ids
        texts += ("",) * (len(ids) - len(texts))
        return replace(script, output_ids=ids, output_texts=texts, stop_id=None)

    def _adjust(self, request: Any, prompt_ids: Ids | None) -> Any:
        """vLLM builds a separate parser for `adjust_request`, so state set there is lost."""
        parser = self._build(self.renderer_arguments())
        if prompt_ids is not None and hasattr(parser, "set_prompt_token_ids"):
            parser.set_prompt_token_ids(EngineIds(prompt_ids))
        if not hasattr(parser, "adjust_request"):
            return request
        adjust = parser.adjust_request
        adjusted = adjust(request=request) if self._is_unified else adjust(request)
        if not hasattr(adjusted, "skip_special_tokens"):
            raise wrong_type("adjust_request", adjusted, "the request")
        return adjusted

    @cached_property
    def _tools(self) -> Any:
        return self.chat_request(self._request).tools

    @cached_property
    def _special_ids(self) -> set[int]:
        added = self._model.tokenizer.added_tokens_decoder
        return {token_id for token_id, token in added.items() if token.special}

    def chat_request(self, request: Request) -> Any:
        if not self._is_real:
            view = vars(RequestView.of(request))
            return SimpleNamespace(**view | _DEFAULTS | deepcopy(request.fields))
        from vllm.entrypoints.openai.chat_completion.protocol import ChatCompletionRequest
        from vllm.exceptions import VLLMValidationError

        from ...apis.chat import ChatCodec

        fields = {name: value for name, value in request.fields.items() if name != "prompt"}
        body = ChatCodec().body(Request({"messages": []} | fields))
        try:
            return ChatCompletionRequest(**deepcopy(body))
        except (ValueError, VLLMValidationError) as error:
            cause = str(error).partition("\n")[0]
            raise UnsupportedError(
                "unsupported-request", f"vLLM refuses the request before any parser: {cause}"
            ) from None


def _without_unset(arguments: Json) -> Json:
    return {name: value for name, value in arguments.items() if value not in _UNSET}


@cache
def as_served(parser_class: Any) -> Any:
    """vLLM calls a ParserEngine only through two adapters: for reasoning, and for tools."""
    if not is_a_parser_engine(parser_class):
        return parser_class
    from vllm.parser.abstract_parser import DelegatingParser
    from vllm.parser.engine.adapters import make_adapters

    name = parser_class.__name__
    # Pass a subclass, because `make_adapters` modifies its argument.
    reasoning, tools = make_adapters(type(name, (parser_class,), {}))
    return type(
        name, (DelegatingParser,), {"reasoning_parser_cls": reasoning, "tool_parser_cls": tools}
    )


def _cached_tokenizer(model: Model) -> Any:
    if model not in _CACHED_TOKENIZERS:
        from vllm.tokenizers.hf import get_cached_tokenizer

        _CACHED_TOKENIZERS[model] = get_cached_tokenizer(model.tokenizer)
    return _CACHED_TOKENIZERS[model]
