"""The messages of the parser command protocol. None of them holds a case's expected result."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, RootModel
from pydantic.json_schema import GenerateJsonSchema

from ..scope import FEATURES

OFFERS = ("split", "boundary", "tool_calls")
# Users refer to these messages by their names in `$defs` of docs/schemas/parser-command.json.
_SCHEMA_NAMES = {
    "HandshakeRequest": "Hello",
    "HandshakeReply": "Introduction",
    "ReplayMessage": "Replay",
    "CommandCall": "Call",
}


class CommandMessage(BaseModel):
    model_config = ConfigDict(
        extra="ignore",
        frozen=True,
        strict=True,
        defer_build=True,
        model_title_generator=lambda model: _SCHEMA_NAMES.get(model.__name__, model.__name__),
    )


class HandshakeRequest(CommandMessage):
    """The first line that the command reads."""

    protocol: Literal[1]


class HandshakeReply(CommandMessage):
    """The first line that the command writes."""

    protocol: Literal[1]
    name: str = Field(min_length=1, max_length=100, description="The parser's name in results.")
    families: list[str] | None = Field(None, description="Left out, --family names them.")
    offers: list[str] = Field(min_length=1, description=f"Any of: {', '.join(OFFERS)}.")
    unsupported_features: list[str] | None = Field(
        None, description=f"Cases that use one of these are skipped: {', '.join(FEATURES)}."
    )


class Tokens(CommandMessage):
    text: str
    ids: list[int]


class ReplayMessage(CommandMessage):
    """Each later line that the command reads: a fresh request, and what the model writes."""

    family: str
    chat_template_kwargs: dict[str, JsonValue]
    stream: bool = Field(description="If false, there is one step.")
    prompt: Tokens
    steps: list[Tokens] = Field(description="The output, without its stop token.")
    tools: list[dict[str, JsonValue]] | None = Field(None, description="As in the chat API.")
    tool_choice: JsonValue = Field(None, description="As in the chat API.")


class CommandCall(CommandMessage):
    name: str
    arguments: JsonValue = Field({}, description="A JSON value, or a string of JSON.")


class Answer(CommandMessage):
    """The line that the command writes for each replay."""

    reasoning: str | None = None
    content: str | None = None
    ended_at: Annotated[int, Field(ge=0)] | None = Field(
        None, description="After how many steps reasoning had ended: 0 the prompt, null never."
    )
    tool_calls: list[CommandCall] | None = None
    error: str | None = Field(None, description="The parser failed on this replay.")


class _GenerateWithSchemaNames(GenerateJsonSchema):
    def normalize_name(self, name: str) -> str:
        return super().normalize_name(_SCHEMA_NAMES.get(name, name))


class Line(RootModel[HandshakeRequest | HandshakeReply | ReplayMessage | Answer]):
    """One line of the protocol. To validate one kind of line, refer to it in `$defs`."""

    @classmethod
    def model_json_schema(cls, *arguments: Any, **options: Any) -> dict[str, Any]:
        options["schema_generator"] = _GenerateWithSchemaNames
        return super().model_json_schema(*arguments, **options)
