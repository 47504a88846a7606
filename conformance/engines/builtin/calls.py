"""Calling a parser as an engine does, and holding it to the protocol."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NoReturn

from ...errors import SubjectError
from ...exchange import Request


class EngineIds(list[int]):
    """Token ids that belong to the engine. A parser that changed them would corrupt the request."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise SubjectError("the parser changes the token ids that it was given")

    append = extend = insert = pop = remove = clear = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # a parser's own copy is its own to change


@dataclass
class RequestView:
    """The fields of a chat request that parsers read."""

    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]] | None
    chat_template_kwargs: dict[str, Any]
    continue_final_message: bool
    add_generation_prompt: bool
    tool_choice: Any
    include_reasoning: bool = True
    skip_special_tokens: bool = False

    @classmethod
    def of(cls, request: Request) -> RequestView:
        own = deepcopy(request)
        continued, choice = own.continue_final_message, "auto" if own.tools else "none"
        choice = own.fields.get("tool_choice", choice)
        return cls(
            own.messages, own.tools, own.chat_template_kwargs, continued, not continued, choice
        )


class Calls:
    """A fresh instance of a parser, for one request."""

    def __init__(self, parser_class: Any, tokenizer: Any, request: Request) -> None:
        self._request = request
        self._arguments = dict(request.chat_template_kwargs)
        self._parser = parser_class(tokenizer, chat_template_kwargs=self._arguments)
        if self._arguments != request.chat_template_kwargs:
            raise SubjectError("the constructor changes the chat_template_kwargs that it was given")
        self._streaming = getattr(self._parser, "is_reasoning_end_streaming", None)

    def has(self, method: str) -> bool:
        return hasattr(self._parser, method)

    def ended(self, ids: list[int]) -> bool:
        return _boolean("is_reasoning_end", self._parser.is_reasoning_end(ids))

    def ended_in(self, ids: list[int], delta: Sequence[int]) -> bool:
        """As in vLLM, the plain predicate stands in for a missing streaming one."""
        if self._streaming is None:
            return self.ended(ids)
        return _boolean("is_reasoning_end_streaming", self._streaming(ids, EngineIds(delta)))

    def start(self, prompt_ids: Sequence[int]) -> None:
        if self.has("start"):
            self._parser.start(EngineIds(prompt_ids))

    def content_ids(self, output_ids: Sequence[int]) -> list[int]:
        ids = self._parser.extract_content_ids(EngineIds(output_ids))
        if not isinstance(ids, list | tuple) or not all(isinstance(one, int) for one in ids):
            raise _wrong_type("extract_content_ids", ids, "a list of token ids")
        return list(ids)

    def split(self, text: str) -> tuple[str, str]:
        request = RequestView.of(self._request)
        pair = self._parser.extract_reasoning(text, request)
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and _are_texts(*pair)):
            raise _wrong_type("extract_reasoning", pair, "(reasoning, content), each text or None")
        sent = (self._request.messages, self._request.chat_template_kwargs)
        if (request.messages, request.chat_template_kwargs) != sent:
            raise SubjectError("extract_reasoning changes the request that it was given")
        return pair[0] or "", pair[1] or ""

    def delta(self, *texts_and_ids: object) -> tuple[str, str]:
        delta = self._parser.extract_reasoning_streaming(*texts_and_ids)
        return _sides("extract_reasoning_streaming", delta)

    def finish(self) -> tuple[str, str]:
        return _sides("finish", self._parser.finish() if self.has("finish") else None)


def _boolean(method: str, answer: object) -> bool:
    if answer is True or answer is False:
        return answer
    raise _wrong_type(method, answer, "True or False")


def _sides(method: str, delta: object) -> tuple[str, str]:
    if delta is None:
        return "", ""
    reasoning: Any = getattr(delta, "reasoning", ...)
    content: Any = getattr(delta, "content", ...)
    if not _are_texts(reasoning, content):
        raise _wrong_type(method, delta, "None, or an object with .reasoning and .content")
    return reasoning or "", content or ""


def _are_texts(first: object, second: object) -> bool:
    return (first is None or isinstance(first, str)) and (second is None or isinstance(second, str))


def _wrong_type(method: str, answer: object, wanted: str) -> SubjectError:
    name = f"{type(answer).__module__}.{type(answer).__name__}".removeprefix("builtins.")
    kind = "None" if answer is None else f"the wrong type, {name}"
    return SubjectError(f"{method} returned {kind}; it must return {wanted}")
