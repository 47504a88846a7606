"""What passes between the runner and a subject. Nothing here holds an expectation.

A subject gets a `Request` and a `Script`, and gives back an `Observation`. Workers import this
file in the engine's interpreter, so it needs only the standard library.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .errors import Skip

Json = dict[str, Any]
Ids = tuple[int, ...]
# How many output tokens arrive in each step. Any remaining tokens arrive one by one.
# For a server, the last step may count the stop token too.
Chunking = tuple[int, ...]

TOKEN_LIMITS = ("max_completion_tokens", "max_tokens")  # where both are set, the first counts
# These fields of a request change neither its prompt nor how its output is parsed.
NEUTRAL_FIELDS = frozenset(
    {
        *(*TOKEN_LIMITS, "stream_options", "store", "user", "metadata", "prompt_cache_key"),
        *("seed", "top_p", "top_k", "min_p", "frequency_penalty", "presence_penalty"),
    }
)

# What a subject can be asked to observe. Each names the fields of `Observation` that it fills.
Capability = Literal[
    "prompt",  # ended_at: 0 if the schema applies from the first token, and otherwise None
    "reply",  # reasoning, content and finish_reason, not streamed
    "tool_calls",  # the same, where a tool parser takes calls out of the content
    "stream",  # the same, added up from the deltas
    "deltas",  # deltas
    "protocol",  # the reply with reasoning_tokens and, from a server, response
    "rendering",  # prompt_ids
    "masks",  # tokens; and the reply, where the subject gives one
    "boundary",  # ended_at, from `is_reasoning_end_streaming`
    "predicate",  # ended_at, from `is_reasoning_end` on prompt plus output
    "content_ids",  # content_ids
    "answers",  # answers
    "work",  # touched
]


@dataclass(frozen=True)
class Request:
    """`fields` are named as in the chat API, or hold a `prompt`. `api` is the API to send it to."""

    fields: Json
    api: str = "chat"
    thinking: bool | None = None  # for an API with its own thinking field; None omits the field
    body: Json | None = None  # what a client sends to that API, in place of a translation

    def __or__(self, fields: Json) -> Request:
        return Request(self.fields | fields, self.api, self.thinking, self.body)

    def without(self, *names: str) -> Request:
        return replace(self, fields={k: v for k, v in self.fields.items() if k not in names})

    def with_token_limit(self, limit: int) -> Request:
        return self.without(*TOKEN_LIMITS) | {"max_tokens": limit}

    def with_schema(self, schema: Json) -> Request:
        named = {"name": "answer", "schema": schema}
        return self | {"response_format": {"type": "json_schema", "json_schema": named}}

    @property
    def schema(self) -> Json | None:
        wanted = self.fields.get("response_format") or {}
        if wanted.get("type") == "json_object":
            return {"type": "object"}
        named: Json = wanted.get("json_schema") or {}
        return named.get("schema")

    @property
    def token_limit(self) -> int | None:
        return next(filter(None, map(self.fields.get, TOKEN_LIMITS)), None)

    @property
    def choices(self) -> int:
        return self.fields.get("n") or 1

    @property
    def prompt(self) -> str | None:
        """The text of a plain completion."""
        return self.fields.get("prompt")

    @property
    def messages(self) -> list[Json]:
        return self.fields.get("messages") or []

    @property
    def tools(self) -> list[Json] | None:
        return self.fields.get("tools")

    @property
    def has_a_strict_tool(self) -> bool:
        functions = [tool.get("function") for tool in self.tools or ()]
        return any(isinstance(function, dict) and function.get("strict") for function in functions)

    @property
    def tool_parameters(self) -> list[tuple[str, Json]]:
        """The name and the schema of each parameter of each tool."""
        found: list[tuple[str, Json]] = []
        for tool in self.tools or ():
            match tool:
                case {"function": {"parameters": {"properties": dict(properties)}}}:
                    found += [(n, own) for n, own in properties.items() if isinstance(own, dict)]
        return found

    @property
    def chat_template_kwargs(self) -> Json:
        return self.fields.get("chat_template_kwargs") or {}

    @property
    def has_unusual_roles(self) -> bool:
        """Whether it has a developer message, a second system message, or an unknown role."""
        roles = [message.get("role") for message in self.messages]
        later = roles[1:] if roles[:1] == ["system"] else roles
        return not set(later) <= {"user", "assistant", "tool"}

    @property
    def forces_a_call(self) -> bool:
        return self.fields.get("tool_choice") not in (None, "auto", "none")

    @property
    def hides_reasoning(self) -> bool:
        return self.fields.get("include_reasoning") is False

    @property
    def stop_strings(self) -> list[str]:
        stop = self.fields.get("stop") or []
        return [stop] if isinstance(stop, str) else list(stop)

    @property
    def lag(self) -> int:
        """How many characters of a stream an engine holds back, in case a stop string follows."""
        return max(map(len, self.stop_strings), default=1) - 1

    @property
    def continue_final_message(self) -> bool:
        return bool(self.fields.get("continue_final_message"))


@dataclass(frozen=True)
class Drafting:
    """Which speculative tokens are proposed. The scripted model accepts those in its script."""

    size: int = 0  # speculative tokens per step
    lead: int = 0  # tokens that come before the first draft; this moves the closer among the slots
    right: int | None = None  # how many draft tokens of each step are correct; None for all
    decoy: Ids = ()  # the wrong draft tokens that follow the correct ones

    def propose(self, script: Ids, position: int) -> Ids:
        if position < self.lead:
            return ()
        right = self.size if self.right is None else self.right
        return (script[position : position + right] + self.decoy)[: self.size]


@dataclass(frozen=True)
class Script:
    """What the model writes in place of sampling, and in which steps."""

    prompt_ids: Ids  # the prompt that it is written for
    output_ids: Ids
    # The text that each output token completes: "" for one that ends inside a character.
    output_texts: tuple[str, ...]
    stop_id: int | None  # written after the output; None where that is cut off by length
    chunking: Chunking = ()
    drafting: Drafting = Drafting()
    # These two are for the `answers` capability, which uses one or the other.
    interleaved: tuple[tuple[Request, Script], ...] = ()  # requests that take turns with this one
    revisits: tuple[int, ...] = ()  # output lengths, in any order, at which one parser is called

    @property
    def ids(self) -> Ids:
        return self.output_ids if self.stop_id is None else (*self.output_ids, self.stop_id)

    @property
    def steps(self) -> Chunking:
        """The whole chunking. The stop token is not counted."""
        return self.chunking + (1,) * (len(self.output_ids) - sum(self.chunking))

    def cut(self, chunking: Chunking) -> Script:
        return Script(self.prompt_ids, self.output_ids, self.output_texts, self.stop_id, chunking)

    def drafted(self, drafting: Drafting) -> Script:
        written = self.prompt_ids, self.output_ids, self.output_texts, self.stop_id
        return Script(*written, drafting=drafting)


@dataclass(frozen=True)
class Sampled:
    """What happened to one token of the script, in a decode loop.

    The model leaves out a refused token that is only whitespace, and goes on. It stops at any other
    refused token. So record N is always about token N of the script.
    """

    step: int
    slot: int | None  # its place among the drafts, from 0; None for a token that was no draft
    masked: bool | None  # a grammar's mask applied to it; None if the subject cannot report masks
    advanced: bool | None  # the grammar consumed it
    refused: bool = False  # the mask forbade it, or the grammar failed on it


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str  # as the client got them, which should be JSON


@dataclass(frozen=True)
class TextDelta:
    """The text that one event of a stream adds."""

    reasoning: str = ""
    content: str = ""


@dataclass(frozen=True)
class HttpError:
    status: int
    message: str
    log: str = ""  # the exception that the server logged for this request

    def __str__(self) -> str:
        text = f"HTTP {self.status}: {self.message}"
        return f"{text}; its log says {self.log}" if self.log else text

    @property
    def error_text(self) -> str:
        """All that the engine said, with none of our words."""
        return f"{self.message}\n{self.log}".strip()


@dataclass(frozen=True)
class Observation:
    """What a subject observed for one request. Fields outside the capability may be left out."""

    reasoning: str = ""
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    finish_reason: str | None = None  # as in the chat API
    error: HttpError | None = None  # what the client got in place of a reply, or at its end
    prompt_ids: Ids | None = None  # the prompt that the model got, where the subject renders it
    prompt_tokens: int | None = None  # its length, as the client is told
    tokens: tuple[Sampled, ...] = ()
    ended_at: int | None = None  # after how many steps reasoning had ended; 0 is the prompt
    content_ids: Ids = ()
    answers: tuple[object, ...] = ()  # everything that a parser returned, in order
    touched: int = 0  # how many ids and characters a parser read per token, at the output's end
    reasoning_tokens: int | None = None  # as the parser counts them, or as the client is told
    other_choices: tuple[Observation, ...] = ()  # with `n` above 1, the choices after the first
    # These say how a reply was sent and not what it holds, so they are left out of comparisons.
    reasoning_key: str | None = field(default=None, compare=False)  # in the chat API
    deltas: tuple[TextDelta, ...] = field(default=(), compare=False)
    response: str = field(default="", compare=False, repr=False)  # the whole HTTP body
    skip: Skip | None = None  # why this could not be observed after all

    def choice(self, index: int) -> Observation:
        """The observation for one choice. A choice that never came is empty."""
        if index == 0:
            return self
        own = self.other_choices[index - 1] if index <= len(self.other_choices) else Observation()
        return replace(
            self,
            reasoning=own.reasoning,
            content=own.content,
            tool_calls=own.tool_calls,
            finish_reason=own.finish_reason or "",
            deltas=own.deltas,
            response="",  # it is judged once, with the first choice
        )


@dataclass(frozen=True)
class Grammar:
    """JSON that fits `schema`; with `trigger`, free text in which each tagged call must fit it."""

    schema: Json
    trigger: str | None = None
    begin: str = ""
    end: str = ""
