"""A parser for GPT-OSS, whose output is a series of messages, each on a channel.

    <|start|>assistant<|channel|>analysis<|message|>reasoning<|end|>
    <|start|>assistant<|channel|>final<|message|>answer

The prompt ends inside the first header. A message's header says whether its body is reasoning.
A tool call goes into the content with its header, since that names the tool.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from .base import Splitter, TextParser, hold_back
from .openers import WithoutRepeatedOpener

START, CHANNEL, MESSAGE, END = "<|start|>", "<|channel|>", "<|message|>", "<|end|>"
TO_A_TOOL = "to=functions."

State = Literal["header", "reasoning", "answer"]

# More tokens than a header takes, even with a tool's name. This bounds the work per token.
LOOKBACK = 64


def body_after(header: str) -> State:
    """The final channel is the answer, and so is a call to a tool."""
    is_final = header.rpartition(CHANNEL)[2].startswith("final")
    return "answer" if is_final or TO_A_TOOL in header else "reasoning"


def handed_over(header: str) -> str:
    """The part of a header that is content: all that follows the role, if it is a call's."""
    return header.removeprefix(f"{START}assistant") if TO_A_TOOL in header else ""


class GptOssParser(TextParser):
    families = ("gpt-oss",)

    def __init__(self, tokenizer: Any, *, chat_template_kwargs: Mapping[str, Any]) -> None:
        super().__init__(tokenizer)
        self._start_id, self._message_id, self._end_id = tokenizer.convert_tokens_to_ids(
            [START, MESSAGE, END]
        )
        self._start: State = "header"

    def is_reasoning_end(self, input_ids: Sequence[int]) -> bool:
        return self._state(input_ids) == "answer"

    def is_reasoning_end_streaming(
        self, input_ids: Sequence[int], delta_ids: Sequence[int]
    ) -> bool:
        """Only the token that ends a header can end reasoning."""
        if self._message_id not in delta_ids:
            return False
        return self.is_reasoning_end(input_ids[-len(delta_ids) - LOOKBACK :])

    def start(self, prompt_ids: Sequence[int]) -> None:
        self._start = self._state(prompt_ids)

    def new_splitter(self) -> ChannelSplitter:
        return ChannelSplitter(self._start)

    def _response_splitter(self) -> Splitter:
        if self._start != "reasoning":
            return self.new_splitter()
        return WithoutRepeatedOpener(self.new_splitter(), [f"{CHANNEL}analysis{MESSAGE}"])

    def _state(self, ids: Sequence[int]) -> State:
        start = next((n for n in range(len(ids), 0, -1) if ids[n - 1] == self._start_id), 0)
        message = list(ids[start:])
        if self._message_id not in message:
            return "header" if start else "answer"  # with no header at all, a raw completion
        state = body_after(self.decode_cached(message[: message.index(self._message_id)]))
        return "header" if state == "reasoning" and self._end_id in message else state


class ChannelSplitter:
    """header -> reasoning -> header -> ... -> answer."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._held = ""

    @property
    def is_answering(self) -> bool:
        return self._state == "answer"

    def feed(self, text: str, *, last: bool = False) -> tuple[str, str]:
        text, self._held, reasoning = self._held + text, "", ""
        while self._state != "answer":
            part, found, text = text.partition(MESSAGE if self._state == "header" else END)
            if self._state == "header":
                if found:
                    self._state, text = body_after(part), handed_over(part + found) + text
                elif last:
                    text = handed_over(part)
                else:
                    self._held = part
            else:
                if found:
                    self._state = "header"
                elif not last:
                    part, self._held = hold_back(part, [END])
                reasoning += part
            if not found:
                break
        return reasoning, text
