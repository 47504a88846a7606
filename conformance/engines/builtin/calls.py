"""Calling a parser class of the `plain` shape (see shapes.py).

Replays are generators, so that several requests can be interleaved.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NoReturn

from ...core.errors import SubjectError
from ...core.exchange import Ids, Request, Script, ToolCall
from .replay import pieces, steps
from .returns import ReasoningAndContent, boolean, delta_texts, pair, token_ids, wrong_type

Reply = tuple[str, str, tuple[ToolCall, ...]]  # reasoning, content and calls


class EngineIds(list[int]):
    """Token ids that belong to the engine. A parser that changed them would corrupt the request."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise SubjectError("the parser changes the token ids that it was given", "protocol")

    append = extend = insert = pop = remove = clear = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # a parser may change its own copy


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


class ParserCalls:
    """A fresh instance of a parser, for one request."""

    def __init__(self, parser_class: Any, tokenizer: Any, request: Request) -> None:
        self._request, sent = request, request.chat_template_kwargs
        arguments = dict(sent)
        self._parser = parser_class(tokenizer, chat_template_kwargs=arguments)
        if arguments != sent:
            raise SubjectError(
                "the constructor changes the chat_template_kwargs that it was given", "protocol"
            )
        self._streaming = getattr(self._parser, "is_reasoning_end_streaming", None)

    def wrap(self, wrapper: Callable[[Any], Any]) -> None:
        """From now on, extract text through `wrapper(parser)`."""
        self._parser = wrapper(self._parser)

    @property
    def streamed_calls(self) -> tuple[ToolCall, ...]:
        """The calls that the client has so far."""
        return ()

    def has(self, method: str) -> bool:
        return hasattr(self._parser, method)

    @property
    def streams(self) -> bool:
        return self.has("extract_reasoning_streaming")

    def ended(self, ids: list[int]) -> bool:
        return boolean("is_reasoning_end", self._parser.is_reasoning_end(ids))

    def ended_in(self, ids: list[int], delta: Sequence[int]) -> bool:
        """As in vLLM, fall back to `is_reasoning_end` if the class has no streaming variant."""
        if self._streaming is None:
            return self.ended(ids)
        answer = self._streaming(ids, EngineIds(delta))
        return answer is not False and boolean("is_reasoning_end_streaming", answer)

    def catch_up(self, ids: list[int], delta: Sequence[int]) -> bool:
        """Like `ended_in`, for a delta that is far longer than any engine would send."""
        return self.ended_in(ids, delta)

    def grammar_start(self, ids: list[int], tokens: Ids) -> int | None:
        """If reasoning ends in this step, the index of its first token that is constrained."""
        if not self._ends_with(ids, tokens):
            return None
        earlier = (n for n in range(1, len(tokens)) if self._ends_with(ids, tokens[:n]))
        return next(earlier, len(tokens))

    def _ends_with(self, ids: list[int], tokens: Ids) -> bool:
        list.extend(ids, tokens)
        ended = self.ended_in(ids, tokens)
        list.__delitem__(ids, slice(-len(tokens), None))
        return ended

    def guarded_ids(self) -> frozenset[int]:
        """Tokens that are masked during reasoning, unless the grammar can start with them."""
        return frozenset()

    def answers(self, script: Script, *, streaming: bool = True) -> Iterator[bool]:
        """Whether reasoning has ended: at the prompt, then after each step until it has."""
        ids, output = EngineIds(script.prompt_ids), script.output_ids
        yield (ended := self.ended(ids))
        if ended:
            return
        for start, end in steps(script.steps):
            delta = output[start:end]
            list.extend(ids, delta)
            yield (ended := self.ended_in(ids, delta) if streaming else self.ended(ids))
            if ended:
                return

    def start(self, prompt_ids: Ids) -> None:
        if self.has("start"):
            self._parser.start(EngineIds(prompt_ids))

    def content_ids(self, script: Script) -> list[int]:
        self.start(script.prompt_ids)
        ids = self._parser.extract_content_ids(EngineIds(script.output_ids))
        return token_ids("extract_content_ids", ids)

    def reply(self, script: Script) -> Reply:
        self.start(script.prompt_ids)
        request = RequestView.of(self._request)
        answer = self._parser.extract_reasoning("".join(script.output_texts), request)
        reasoning, content = pair("extract_reasoning", answer)
        sent = (self._request.messages, self._request.chat_template_kwargs)
        if (request.messages, request.chat_template_kwargs) != sent:
            raise SubjectError(
                "extract_reasoning changes the request that it was given", "protocol"
            )
        return reasoning, content, ()

    def reasoning_tokens(self, script: Script) -> int:
        count = self._parser.count_reasoning_tokens(EngineIds(script.ids))
        if type(count) is not int:
            raise wrong_type("count_reasoning_tokens", count, "a whole number")
        return count

    def stream(self, script: Script, lag: int) -> Reply:
        reasoning, content = zip(*self.deltas(script, lag), strict=True)
        return "".join(reasoning), "".join(content), ()

    def deltas(self, script: Script, lag: int = 0) -> Iterator[ReasoningAndContent]:
        """The reasoning and the content that the client receives in each step, and at the end."""
        if self.has("is_reasoning_end") and self.ended(EngineIds(script.prompt_ids)):
            yield from (("", text) for text in ("", *script.output_texts))
            return
        self.start(script.prompt_ids)
        extract, output = self._parser.extract_reasoning_streaming, script.output_ids
        text, ids = "", EngineIds()
        for delta_text, new_ids in pieces(script, lag):
            previous_text, text = text, text + delta_text
            previous_ids, ids = ids, EngineIds(output[: len(ids) + len(new_ids)])
            delta = extract(previous_text, text, delta_text, previous_ids, ids, EngineIds(new_ids))
            yield delta_texts("extract_reasoning_streaming", delta)
        yield delta_texts("finish", self._parser.finish() if self.has("finish") else None)

    def delta(self, *texts_and_ids: Any) -> ReasoningAndContent:
        """One step of a stream, for a caller that builds the arguments itself."""
        delta = self._parser.extract_reasoning_streaming(*texts_and_ids)
        return delta_texts("extract_reasoning_streaming", delta)
