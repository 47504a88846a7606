"""A case file, as users write it."""

from __future__ import annotations

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    JsonValue,
    ValidationInfo,
    model_validator,
)
from pydantic import Tag as Kind

from ..core.exchange import Request
from .family import Name, Spacing
from .placeholders import names_in
from .request_fields import FurtherFields, JsonObject, Message
from .yaml_file import FileModel

MAX_OUTPUT_CHARACTERS = 200_000

# Each request is sent both whole and streamed, and its temperature identifies its script.
_SET_BY_THINKCHECK = ("model", "stream", "temperature")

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


def _text_or_pieces(value: Any, info: ValidationInfo) -> Any:
    for piece in value if isinstance(value, list) else [value]:
        is_plain = isinstance(value, list) and isinstance(piece, dict) and "plain" in piece
        if not isinstance(piece, str | Plain) and not is_plain:
            cause = f"must be text, and YAML read {piece!r}; put it in quotes"
            raise ValueError(f"`{info.field_name}` {cause}")
    return value


def _a_boundary(value: Any) -> Any:
    if value not in (None, "prompt", "never") and not isinstance(value, dict | After):
        raise ValueError(f"`boundary` is prompt, never or {{after: TEXT}}, not {value!r}")
    return value


class Plain(FileModel):
    plain: str = Field(description="Encoded in ordinary tokens, even if it looks like a marker.")


class After(FileModel):
    after: str = Field(min_length=1, description="Just after the token in which this first ends.")


Text = Annotated[str | list[str | Plain], BeforeValidator(_text_or_pieces)]
Boundary = After | Literal["prompt", "never"]


def as_pieces(text: Text | None) -> list[str | Plain]:
    return list(text) if isinstance(text, list) else [text or ""]


def text_of(pieces: list[str | Plain]) -> str:
    return "".join(piece.plain if isinstance(piece, Plain) else piece for piece in pieces)


class Call(FileModel):
    name: str = Field(min_length=1)
    arguments: JsonValue = {}


class Expect(FileModel):
    is_reasoning_end: bool = Field(description="On the rendered prompt.")
    boundary: Annotated[Boundary | None, BeforeValidator(_a_boundary)] = Field(
        None, description="The first output token that must obey the schema."
    )
    reasoning: str | None = Field(None, description="Not checked where left out.")
    content: str | None = Field(None, description="Not checked where left out.")
    tool_calls: list[Call] | None = Field(None, description="In order; [] for none.")
    finish_reason: Literal["stop", "length", "tool_calls"] | None = None
    kept: list[str] = Field([], description="Text that must reach the client, on either side.")

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Expect:
        if self.boundary and self.is_reasoning_end != (self.boundary == "prompt"):
            raise ValueError(
                "these contradict each other: `boundary` is `prompt` exactly when "
                "`is_reasoning_end` is true"
            )
        if self.is_reasoning_end and (self.reasoning or "").strip():
            raise ValueError("`reasoning` contradicts `is_reasoning_end: true`")
        if self.boundary == "never" and ((self.content or "").strip() or self.tool_calls):
            raise ValueError("`content` or a call contradicts `boundary: never`")
        return self

    @property
    def split(self) -> dict[str, str]:
        """The stated `reasoning` and `content`, without leading and trailing whitespace."""
        sides = [side for side in ("reasoning", "content") if side in self.model_fields_set]
        return {side: (getattr(self, side) or "").strip() for side in sides}


class Entry(FileModel):
    id: str = Field(min_length=1)
    why: str | None = Field(None, description="Why the expectation follows from the format.")
    refs: list[str] = Field([], description="Public reports of this fault.")
    level: Literal["required", "advisory"] = Field(
        "required", description="An advisory case only warns of an engine's choice."
    )
    rare: bool = Field(
        False, description="Few requests trigger it, so it is listed after the rest."
    )
    json_schema: JsonObject = Field({"type": "object"}, alias="schema")


class Situation(Entry):
    """What both kinds of case share: the request, and how the output ends."""

    enable_thinking: Annotated[Thinking | list[Thinking], BeforeValidator(_one_of_the_settings)] = (
        Field("absent", description="A list makes one case for each setting.")
    )
    messages: list[Message] = []
    tools: list[JsonObject] | None = None
    chat_template_kwargs: JsonObject = {}
    continue_final_message: bool = False
    prompt: str | None = Field(None, description="Raw text, in place of `messages`.")
    request: FurtherFields = Field(
        {}, description="Further fields of the chat request, such as tool_choice or stop."
    )
    finish: Literal["stop", "length"] = "stop"
    clients: list[Name] = Field([], description="Those that send this with their default options.")
    api: Literal["chat", "responses", "messages", "ollama"] | None = Field(
        None, description="The only API that the request is sent to."
    )
    body: JsonObject | None = Field(
        None, description="The exact body for that API. The other keys say the same in chat form."
    )
    server_reasoning_key: Literal["reasoning", "reasoning_content"] | None = Field(
        None, description="The client sends this only to a server that replies with this key."
    )

    @model_validator(mode="after")
    def _is_a_request(self) -> Situation:
        if bool(self.messages) == (self.prompt is not None):
            raise ValueError("a case needs either `messages` or `prompt`")
        if self.prompt is not None and (self.tools or self.continue_final_message):
            raise ValueError("`tools` and `continue_final_message` need `messages`, not `prompt`")
        if self.continue_final_message and self.messages[-1].role != "assistant":
            raise ValueError("`continue_final_message` needs an assistant message last")
        if self.forces_a_call and not self.tools:
            raise ValueError("this `tool_choice` needs `tools`")
        if "json_schema" in self.model_fields_set and self.request.get("response_format"):
            raise ValueError("give either `schema` or `response_format`")
        if self.body is not None:
            if self.api in (None, "ollama"):
                raise ValueError("`body` needs `api: responses`, `messages` or `chat`")
            if self.enable_thinking != "absent" or self.finish == "length":
                raise ValueError(
                    "`body` is sent as it is, so it rules out `enable_thinking` and `finish`"
                )
        return self

    @property
    def fields(self) -> dict[str, Any]:
        """The fields of the chat request, without the thinking switch."""
        keys = {"messages", "tools", "chat_template_kwargs", "continue_final_message", "prompt"}
        further = {k: v for k, v in self.request.items() if k not in _SET_BY_THINKCHECK}
        return self.model_dump(include=keys, exclude_unset=True) | further

    @property
    def own_schema(self) -> dict[str, Any] | None:
        """The schema that the case gives, as `schema` or as `response_format`."""
        if "json_schema" in self.model_fields_set:
            return self.json_schema
        return Request(self.request).schema

    @property
    def answer_schema(self) -> dict[str, Any]:
        """The schema that a gate must enforce."""
        return self.json_schema if self.own_schema is None else self.own_schema

    @property
    def forces_a_call(self) -> bool:
        return Request(self.request).forces_a_call

    @property
    def hides_reasoning(self) -> bool:
        return Request(self.request).hides_reasoning


class CaseEntry(Situation):
    """A literal case: the output and what is expected of it are written out."""

    output: Text = Field("", description="What the model writes, without the stop token.")
    chunks: list[Annotated[str, Field(min_length=1)]] = Field(
        [], description="In place of `output`: its text in the steps of one more chunking."
    )
    stop_token: str | None = Field(None, description="One of the family's; by default its first.")
    expect: Expect

    @model_validator(mode="after")
    def _fits_its_output(self) -> CaseEntry:
        if self.chunks and self.output:
            raise ValueError("give either `output` or `chunks`")
        if len(self.output_text) > MAX_OUTPUT_CHARACTERS:
            raise ValueError(f"`output` is past the limit of {MAX_OUTPUT_CHARACTERS:,} characters")
        boundary = self.expect.boundary
        if isinstance(boundary, After) and boundary.after not in self.output_text:
            raise ValueError(f"`boundary` comes after {boundary.after!r}, which is not in `output`")
        return self

    @property
    def output_pieces(self) -> list[str | Plain]:
        """Each piece is tokenized alone."""
        return [*self.chunks] or as_pieces(self.output)

    @property
    def output_text(self) -> str:
        return text_of(self.output_pieces)


class Reply(FileModel):
    """What the model says, independent of any family's format."""

    reasoning: Text | None = Field(default=None, description="Left out, the model does not reason.")
    content: Text | None = Field(
        default=None, description="Left out with no call, reasoning never ends."
    )
    tool_calls: list[Call] = []
    drafted_calls: list[Call] = Field(
        default=[], description="Calls written inside the reasoning, at its end."
    )
    quoted_calls: list[Call] = Field(
        default=[], description="Calls written at the end of the content, which are only text."
    )
    before: str = Field(default="", description="What the model writes before its opener.")
    until: str | None = Field(default=None, description="The output is cut off after this text.")
    closer: bool = Field(
        default=True, description="False where it starts a call without the closer."
    )
    spacing: Spacing = Field(default_factory=Spacing, description="In place of the family's.")

    @model_validator(mode="after")
    def _can_be_rendered(self) -> Reply:
        if self.reasoning is None and self.content is None and not self.tool_calls:
            raise ValueError("a `reply` needs `reasoning`, `content` or `tool_calls`")
        if self.quoted_calls and (self.content is None or self.tool_calls):
            raise ValueError("`quoted_calls` needs `content`, and no `tool_calls`")
        if not self.closer and (self.content is not None or not self.tool_calls):
            raise ValueError("`closer: false` needs `tool_calls`, and no `content`")
        return self


Trait = Literal["reasoning", "open", "undecided", "closed", "pair", "switch", "tokens"]


class SharedEntry(Situation):
    """A case that is rendered in each family's own format."""

    when: list[Trait] = Field([], description="What a family and a setting must all have for it.")
    reply: Reply
    unchecked: list[Literal["boundary", "reasoning", "content", "tool_calls", "finish_reason"]] = (
        Field([], description="Keys that are not checked, since the format does not decide them.")
    )
    kept: list[str] = Field([], description="Text that must reach the client, on either side.")

    @model_validator(mode="before")
    @classmethod
    def _is_of_one_kind(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and keys.keys() & {"output", "chunks", "expect"}:
            raise ValueError("a case gives either `reply`, or `output` and `expect`")
        return keys

    @model_validator(mode="after")
    def _can_be_filled_in(self) -> SharedEntry:
        _ = self.placeholders
        return self

    @cached_property
    def placeholders(self) -> set[str]:
        return names_in(self.model_dump_json(exclude={"why"}, exclude_unset=True))


def _kind_of(entry: Any) -> str:
    is_shared = isinstance(entry, dict) and "reply" in entry
    return "a shared case" if is_shared else "a literal case"


EitherEntry = Annotated[
    Annotated[CaseEntry, Kind("a literal case")] | Annotated[SharedEntry, Kind("a shared case")],
    Discriminator(_kind_of),
]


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
    family: Name | Annotated[list[Name], Field(min_length=1)] | None = Field(
        None, description="A family, or a list. Left out, the cases hold for every family."
    )
    generated: bool = Field(False, description="Written by `onboard`, and not yet reviewed.")
    cases: list[EitherEntry] = []
    termination: list[TerminationEntry] = []

    @model_validator(mode="after")
    def _holds_something(self) -> CaseFile:
        if not self.cases and not self.termination:
            raise ValueError("the file has no `cases`")
        if self.family is None and "family" in self.model_fields_set:
            raise ValueError("`family` has no value; name one, or leave the key out")
        return self
