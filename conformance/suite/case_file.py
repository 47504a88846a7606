"""A case file, as users write it."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from .family import Name
from .mistakes import COMMA_HINT
from .yaml_file import FileModel

MAX_OUTPUT_CHARACTERS = 200_000

JsonObject = dict[str, JsonValue]
Thinking = bool | None | Literal["absent"]


def _one_of_the_settings(value: Any) -> Any:
    values = value if isinstance(value, list) else [value]
    for one in values:
        if not (one is None or isinstance(one, bool) or one == "absent"):
            quotes = ", without quotes" if isinstance(one, str) else ""
            raise ValueError(
                f"`enable_thinking` is true, false, null or absent{quotes}, not {one!r}"
            )
    if not values or len(set(values)) < len(values):
        raise ValueError("an `enable_thinking` list must name one or more settings, each once")
    return value


def _text_or_pieces(value: Any) -> Any:
    for piece in value if isinstance(value, list) else [value]:
        is_plain = isinstance(value, list) and isinstance(piece, dict) and "plain" in piece
        if not isinstance(piece, str) and not is_plain:
            raise ValueError(f"`output` must be text, and YAML read {piece!r}; put it in quotes")
    return value


def _a_boundary(value: Any) -> Any:
    if value not in (None, "prompt", "never") and not isinstance(value, dict):
        raise ValueError(f"`boundary` is prompt, never or {{after: TEXT}}, not {value!r}")
    return value


def _text_or_parts(value: Any) -> Any:
    is_parts = isinstance(value, list) and all(isinstance(p, dict) and "type" in p for p in value)
    if not (value is None or isinstance(value, str) or is_parts):
        raise ValueError(f"`content` must be text, and YAML read {value!r}; put it in quotes")
    return value


class Message(FileModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[str | list[JsonObject] | None, BeforeValidator(_text_or_parts)] = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    thinking: str | None = None
    tool_calls: list[JsonObject] | None = None
    tool_call_id: str | None = None
    name: str | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Message:
        for key in self.model_fields_set & {"name", "thinking", "reasoning"}:
            if getattr(self, key) is None and self.role != "assistant":
                raise ValueError(f"`{key}` has no value{COMMA_HINT}")
        if self.content is None and self.role != "assistant":
            raise ValueError(f"a {self.role} message needs `content`")
        return self


class Plain(FileModel):
    plain: str = Field(description="Spelled in ordinary tokens, even if it looks like a marker.")


class After(FileModel):
    after: str = Field(min_length=1, description="Just after the token in which this first ends.")


class Expect(FileModel):
    is_reasoning_end: bool = Field(description="On the rendered prompt.")
    boundary: Annotated[After | Literal["prompt", "never"] | None, BeforeValidator(_a_boundary)] = (
        Field(None, description="The first output token that must obey the schema.")
    )
    reasoning: str | None = Field(None, description="Not checked where left out.")
    content: str | None = Field(None, description="Not checked where left out.")

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Expect:
        if self.boundary and self.is_reasoning_end != (self.boundary == "prompt"):
            raise ValueError(
                "these contradict each other: `boundary` is `prompt` exactly when "
                "`is_reasoning_end` is true"
            )
        if self.is_reasoning_end and (self.reasoning or "").strip():
            raise ValueError("`reasoning` contradicts `is_reasoning_end: true`")
        if self.boundary == "never" and (self.content or "").strip():
            raise ValueError("`content` contradicts `boundary: never`")
        return self

    @property
    def split(self) -> dict[str, str]:
        """The sides of the split that the case states, without whitespace at their edges."""
        sides = [side for side in ("reasoning", "content") if side in self.model_fields_set]
        return {side: (getattr(self, side) or "").strip() for side in sides}


class Entry(FileModel):
    id: str = Field(min_length=1)
    why: str | None = Field(None, description="Why the expectation follows from the format.")
    refs: list[str] = Field([], description="Public reports of this fault.")
    level: Literal["required", "advisory"] = Field(
        "required", description="An advisory case warns and never fails."
    )
    json_schema: JsonObject = Field({"type": "object"}, alias="schema")


class CaseEntry(Entry):
    enable_thinking: Annotated[Thinking | list[Thinking], BeforeValidator(_one_of_the_settings)] = (
        Field("absent", description="A list makes one case for each setting.")
    )
    messages: list[Message] = []
    tools: list[JsonObject] | None = None
    chat_template_kwargs: JsonObject = {}
    continue_final_message: bool = False
    prompt: str | None = Field(None, description="Raw text, in place of `messages`.")
    output: Annotated[str | list[str | Plain], BeforeValidator(_text_or_pieces)] = Field(
        "", description="What the model writes, without the stop token."
    )
    finish: Literal["stop", "length"] = "stop"
    expect: Expect

    @model_validator(mode="after")
    def _is_a_request(self) -> CaseEntry:
        if bool(self.messages) == (self.prompt is not None):
            raise ValueError("a case needs either `messages` or `prompt`")
        if self.prompt is not None and (self.tools or self.continue_final_message):
            raise ValueError("`tools` and `continue_final_message` need `messages`, not `prompt`")
        if self.continue_final_message and self.messages[-1].role != "assistant":
            raise ValueError("`continue_final_message` needs an assistant message last")
        if len(self.output_text) > MAX_OUTPUT_CHARACTERS:
            raise ValueError(f"`output` is past the limit of {MAX_OUTPUT_CHARACTERS:,} characters")
        boundary = self.expect.boundary
        if isinstance(boundary, After) and boundary.after not in self.output_text:
            raise ValueError(f"`boundary` comes after {boundary.after!r}, which is not in `output`")
        return self

    @property
    def fields(self) -> dict[str, Any]:
        """The request, as the chat API spells it. The thinking switch is still to be added."""
        keys = {"messages", "tools", "chat_template_kwargs", "continue_final_message", "prompt"}
        return self.model_dump(include=keys, exclude_unset=True)

    @property
    def pieces(self) -> list[str | Plain]:
        return self.output if isinstance(self.output, list) else [self.output]

    @property
    def output_text(self) -> str:
        return "".join(p.plain if isinstance(p, Plain) else p for p in self.pieces)


class Tag(FileModel):
    """A structural tag: text is free until `trigger`; then comes `begin`, the JSON and `end`."""

    trigger: str = Field(min_length=1)
    begin: str
    end: str

    @model_validator(mode="after")
    def _begins_with_trigger(self) -> Tag:
        if not self.begin.startswith(self.trigger):
            raise ValueError("`begin` must start with `trigger`")
        return self


class TerminationEntry(Entry):
    tag: Tag | None = None
    output: str = Field(min_length=1, description="A whole document that the grammar accepts.")
    invalid: str = Field(min_length=1, description="Text that the grammar must refuse.")
    stop: Literal["first", "second"] = Field("first", description="Which stop token ends it.")


class CaseFile(FileModel):
    format: Literal[1]
    family: Name | Annotated[list[Name], Field(min_length=1)] = Field(
        description="The family, or a list of families that share these cases."
    )
    generated: bool = Field(False, description="Written by `onboard`, and not yet reviewed.")
    cases: list[CaseEntry] = []
    termination: list[TerminationEntry] = []

    @model_validator(mode="after")
    def _holds_something(self) -> CaseFile:
        if not self.cases and not self.termination:
            raise ValueError("the file has no `cases`")
        return self
