"""A family file: the facts of one model format."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, PrivateAttr, model_validator

from ..core.errors import InputError
from ..core.text import suggestion
from .yaml_file import FileModel, read_yaml, yaml_files

_BUNDLED = Path(str(files("thinkcheck.chat_templates")))


def _is_blank(text: str) -> str:
    if text.strip():
        raise ValueError(f'spacing is whitespace, such as "\\n" in double quotes, not {text!r}')
    return text


State = Literal["open", "closed", "undecided"]
Setting = Literal["true", "false", "null", "absent"]
Name = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]
Blank = Annotated[str, AfterValidator(_is_blank)]
Marker = Annotated[str, Field(min_length=1)]
Assumable = Literal["reasons", "switch", "spelling", "wrapper", "tool_call"]
Provenance = Literal["publisher", "port", "source"]
# The stand-in has a token for every id below the highest.
TokenId = Annotated[int, Field(ge=0, le=500_000)]


class Switch(FileModel):
    """How a request turns thinking on and off."""

    argument: str | None = Field(
        default="enable_thinking",
        description="The template argument; null where `on` and `off` go in the system prompt.",
    )
    on: JsonValue = Field(default=True, description="Any value: an effort, a mode or a budget.")
    off: JsonValue = Field(default=False, description="The one value that turns thinking off.")

    @model_validator(mode="after")
    def _words_are_text(self) -> Switch:
        if self.argument is None and not (isinstance(self.on, str) and isinstance(self.off, str)):
            raise ValueError("with no `argument`, `on` and `off` must be system prompt text")
        return self


class States(FileModel):
    """Where a first-turn prompt leaves the model, for each thinking setting."""

    on: State
    off: State
    absent: State
    null: State | None = Field(None, description="Left out where the template raises on null.")

    def of(self, setting: Setting) -> State:
        null = self.null or self.absent
        return {"true": self.on, "false": self.off, "absent": self.absent, "null": null}[setting]


class Spacing(FileModel):
    """The whitespace that a model writes around its markers."""

    after_opener: Blank | None = None
    before_closer: Blank | None = None
    after_closer: Blank | None = None


class Pair(FileModel):
    opener: Marker
    closer: Marker


class Wrapper(FileModel):
    """Markers around the answer, each with the whitespace that the model writes beside it."""

    begin: str = Field(pattern=r"\S")
    end: str = Field(pattern=r"\S")
    calls: Literal["apart", "instead", "after", "inside"] = Field(
        default="apart",
        description="Where tool calls go. With `instead`, a reply with calls has no text; with "
        "`after`, an empty wrapper precedes a bare call.",
    )
    after_reasoning_only: bool = Field(
        default=False, description="Whether an answer with no reasoning before it is bare."
    )


class AddedToken(FileModel):
    """Text that the tokenizer keeps as one token."""

    text: Marker
    special: bool | None = Field(
        default=None,
        description="Whether decoding drops it unless told otherwise. Left out where not known.",
    )
    id: int | None = None
    visible_in_gguf: bool = Field(
        default=False, description="Whether llama.cpp's converter makes this special token visible."
    )


class Family(FileModel):
    format: Literal[1]
    name: Name
    sibling_of: Name | None = Field(
        None, description="A family of the same model line, whose parsers must serve this one too."
    )
    evidence: Provenance = Field(
        "publisher",
        description="The source of the facts: the publisher's template, a port, or engine code.",
    )
    # Once its last line is removed, YAML reads the key as null.
    assumed: Annotated[dict[Assumable, str], BeforeValidator(lambda facts: facts or {})] = Field(
        {}, description="Facts that nobody has confirmed, and why. `audit` does not pass on them."
    )
    repository: str | None = Field(None, description="The hub repository, as ORG/NAME[@REVISION].")
    folder: str | None = Field(None, description="A tokenizer folder, relative to this file.")
    template: str | None = Field(
        None, description="The stand-in's template, relative to this file. Default: NAME.jinja."
    )
    switch: Switch | None = Field(None, description="Left out where the template has none.")
    states: States
    opener: Marker | None = Field(None, description="Starts reasoning, with its label if any.")
    closer: Marker | None = Field(None, description="The answer starts after it.")
    variants: list[Pair] = Field([], description="Other pairs of opener and closer.")
    other_closers: list[Marker] = Field(
        [], description="Further headers that may open the answer's message, for `fuzz` to try."
    )
    wrapper: Wrapper | None = None
    trailer: Marker | None = Field(
        None, description="What follows the answer or the calls, before the stop token."
    )
    tool_call: Marker | None = Field(None, description="Starts a tool call.")
    spacing: Spacing = Field(
        default_factory=Spacing, description="By default, as the template writes it."
    )
    bridge: str | None = Field(
        None, description="The text between reasoning and the closer, if each is a message."
    )
    call_syntax: str | None = Field(
        None, description="A call with ${name} and ${arguments}, where the template writes none."
    )
    turn_starts: list[Marker] = Field(
        min_length=1, description="The model's current turn follows the last of these in a prompt."
    )
    bos: Marker | None = None
    stop: list[Marker] = Field(min_length=1, description="The stop tokens, the usual one first.")
    tokens: list[AddedToken] = Field(description="Markers not listed here are plain text.")
    merges: list[Marker] = Field(
        [], description="Plain tokens that the stand-in must have, such as one that spans a marker."
    )
    fixed_ids: dict[Marker, TokenId] = Field(
        {}, description="Ids that an engine has built in, which the stand-in must therefore have."
    )
    tokenizer_config: dict[str, JsonValue] = Field(
        {}, description="Entries of tokenizer_config.json that an engine reads, for the stand-in."
    )
    engines: dict[str, list[str]] = Field(
        {}, description="For each engine, the names of its parsers for this family."
    )
    unsplit: list[str] = Field(
        [], description="Those of these parsers that leave reasoning in the answer on purpose."
    )
    advisory: dict[str, str] = Field(
        {}, description="The ids of cases that only warn for this model, each with the reason."
    )
    optional_reasoning: bool = Field(
        default=False, description="Whether an engine may start a grammar at the first token."
    )
    tool_parsers: dict[str, str] = Field({}, description="For each engine, its tool parser's name.")
    renderers: dict[str, str] = Field(
        {}, description="Ollama's own renderer, if not named as its parser is."
    )
    model_type: str | None = Field(None, description="As in the model's config.json.")
    architecture: str | None = Field(None, description="The first of its `architectures`.")

    _path: Path | None = PrivateAttr(default=None)

    @model_validator(mode="after")
    def _is_consistent(self) -> Family:
        if (self.opener is None) != (self.closer is None):
            raise ValueError("`opener` and `closer` go together")
        if self.closer is None and {"open", "undecided"} & set(self.states.model_dump().values()):
            raise ValueError("a family with no `closer` does not reason: each state is `closed`")
        if self.closer is None and (self.variants or self.wrapper or self.trailer):
            raise ValueError("`variants`, `wrapper` and `trailer` need an `opener` and a `closer`")
        if self.bridge and (self.variants or self.wrapper):
            raise ValueError("with a `bridge` the `closer` opens the answer, and `trailer` ends it")
        if len(set(self.fixed_ids.values())) < len(self.fixed_ids):
            raise ValueError("two texts under `fixed_ids` have the same id")
        parsers = {parser for names in self.engines.values() for parser in names}
        for parser in self.unsplit:
            if parser not in parsers:
                raise ValueError(f"`unsplit` names `{parser}`, which is not under `engines`")
        listed = {token.text for token in self.tokens}
        for text in filter(None, [*self.stop, self.bos]):
            if text not in listed:
                raise ValueError(f"`{text}` must be listed under `tokens`")
        return self

    @property
    def path(self) -> Path | None:
        """None for a family that was inferred from a template, and has no file."""
        return self._path

    @property
    def is_bundled(self) -> bool:
        return self._path is not None and self._path.parent == _BUNDLED

    @property
    def folder_path(self) -> Path | None:
        return self._path.parent / self.folder if self._path and self.folder else None

    @property
    def missing_folder(self) -> str | None:
        """An error message if the file names a tokenizer folder that does not exist."""
        if self.folder_path is None or self.folder_path.is_dir():
            return None
        return f"{self._path}: its `folder`, {self.folder}, is not there"

    @property
    def template_path(self) -> Path:
        """Where the family's template file should be. See `has_template`."""
        folder = self._path.parent if self._path else Path()
        return folder / (self.template or f"{self.name}.jinja")

    @property
    def has_template(self) -> bool:
        return self._path is not None and self.template_path.exists()

    def has_repository(self, name: str) -> bool:
        """Whether ORG/NAME is this family's hub repository, at any revision."""
        return (self.repository or "").partition("@")[0] == name

    @property
    def bare_opener(self) -> str:
        """The opener without its label, which is any ordinary text after its last token."""
        opener = self.opener or ""
        ends = [opener.rfind(t.text) + len(t.text) for t in self.tokens if t.text in opener]
        return opener[: max(ends, default=None)]

    @property
    def markers(self) -> list[str]:
        """The opener and the closer, where the family reasons."""
        return [marker for marker in (self.opener, self.closer) if marker]

    @property
    def pairs(self) -> list[Pair]:
        """Each pair of opener and closer, the usual pair first."""
        if not (self.opener and self.closer):
            return []
        return [Pair(opener=self.opener, closer=self.closer), *self.variants]

    @property
    def closers(self) -> tuple[str, ...]:
        return tuple(pair.closer for pair in self.pairs)

    @property
    def uses_channels(self) -> bool:
        """Whether reasoning, the answer and each tool call are separate messages, as in gpt-oss."""
        return bool(self.bridge)

    @property
    def answer_header(self) -> str:
        """What starts the answer's message in a channel format. Empty for other formats."""
        return (self.closer or "") if self.uses_channels else ""

    @property
    def standalone_call_marker(self) -> str | None:
        """The `tool_call` marker. None in a channel format, where it is only part of a header."""
        return None if self.uses_channels else self.tool_call

    @property
    def special_tokens(self) -> list[str]:
        """The tokens that decoding may drop: all that are not stated to be ordinary."""
        return [token.text for token in self.tokens if token.special is not False]

    @property
    def format_texts(self) -> list[str]:
        """Every fixed text that the format consists of, except the stop tokens."""
        texts = [*self.markers, *self.other_markers, *self.turn_starts, *self.merges]
        return [text for text in (*texts, self.bridge, self.tool_call) if text]

    @property
    def is_framed(self) -> bool:
        """Whether the model writes markers of its own around an answer."""
        return bool(self.wrapper or self.trailer)

    @property
    def other_markers(self) -> list[str]:
        """The markers of the variants, the wrapper and the trailer."""
        around = [self.wrapper.begin, self.wrapper.end] if self.wrapper else []
        others = [marker for pair in self.variants for marker in (pair.opener, pair.closer)]
        return [marker.strip() for marker in (*others, *around, self.trailer) if marker]


def load_family(path: Path) -> Family:
    family = read_yaml(path).parse(Family)
    family._path = path
    return family


def load_families(extra: Iterable[Path] = ()) -> dict[str, Family]:
    """The bundled families and the user's, which replace a bundled one of the same name."""
    bundled = yaml_files([_BUNDLED])
    own: dict[str, Family] = {}
    for family in map(load_family, yaml_files(extra)):
        if first := own.get(family.name):
            raise InputError(f"{family.path}: the family `{family.name}` is also in {first.path}")
        own[family.name] = family
    families = {family.name: family for family in map(load_family, bundled)} | own
    for family in families.values():
        if family.sibling_of and family.sibling_of not in families:
            hint = suggestion(family.sibling_of, families)
            raise InputError(
                f"{family.path}: `sibling_of` names an unknown family `{family.sibling_of}`{hint}"
            )
    return dict(sorted(families.items()))


def find_family(name: str, families: Mapping[str, Family]) -> Family:
    if name not in families:
        hint = suggestion(name, families) or "."
        raise InputError(f"unknown family `{name}`{hint} The families: {', '.join(families)}")
    return families[name]
