"""A known bug of an engine, as its file in bugs/ has it."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from packaging.version import Version
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...checks.judging.reply_traits import REPLY_TRAITS, SIDES
from ...core.faults import Fault
from ...core.text import suggestion
from ...suite.yaml_file import FileModel, read_yaml
from .trait_names import FINE_TRAITS, PHRASES, RULE_TRAITS

BUNDLED = Path(__file__).parent / "bugs"

# With these a client gets an error, loses its answer, or has no schema. No intent excuses that.
_HARMFUL = {
    *(Fault.CRASH, Fault.REFUSED, Fault.PROTOCOL, Fault.MISSING_FEATURE),
    *(Fault.TEXT_LOST, Fault.CALL_LOST, Fault.ANSWER_IN_REASONING, Fault.ANSWER_REFUSED),
    *(Fault.BYPASS, Fault.TOO_LATE, Fault.UNFORCED),
}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _release(name: str) -> str:
    Version(name)
    return name


def _case_trait(trait: str) -> str:
    if trait.removeprefix("!").startswith("field:"):
        return trait  # a case can set any field of a request
    return _one_of([*PHRASES, *FINE_TRAITS, *RULE_TRAITS], trait)


def _reply_trait(trait: str) -> str:
    return _one_of([name.replace("SIDE", side) for name in REPLY_TRAITS for side in SIDES], trait)


def _one_of(known: list[str], trait: str) -> str:
    name = trait.removeprefix("!")
    if name not in known:
        raise ValueError(f"unknown trait `{name}`{suggestion(name, known)}")
    return trait


CaseTraits = Annotated[list[Annotated[str, AfterValidator(_case_trait)]], BeforeValidator(_listed)]
ReplyTraits = Annotated[
    list[Annotated[str, AfterValidator(_reply_trait)]], BeforeValidator(_listed)
]
Patterns = Annotated[list[str], BeforeValidator(_listed)]
Faults = Annotated[list[Annotated[Fault, Field(strict=False)]], BeforeValidator(_listed)]
Release = Annotated[str, AfterValidator(_release)]


class BugMatcher(FileModel):
    """One way in which a bug shows. A result must fit each key that is given.

    In a pattern `*` is any text. A leading `!` rules out a name or a trait.
    """

    engine: Patterns = Field(default_factory=list)  # left out, it is the bug's own
    release: Patterns = Field(default_factory=list)
    status: Patterns = Field(default_factory=list)
    parser: Patterns = Field(default_factory=list)
    tool_parser: Patterns = Field(default_factory=list)
    family: Patterns = Field(default_factory=list)
    check: Patterns = Field(default_factory=list)
    api: Patterns = Field(default_factory=list)
    backend: Patterns = Field(default_factory=list)
    served: Patterns = Field(default_factory=list)
    fault: Faults = Field(min_length=1)
    traits: CaseTraits = Field(default_factory=list)
    # The keys below look at `Result.observed`.
    reply: ReplyTraits = Field(default_factory=list)
    streamed: bool | None = None
    several_tokens_in_a_step: bool | None = None
    drafts: bool | None = None
    refused_token: Patterns = Field(default_factory=list)
    prompt_state: Patterns = Field(default_factory=list)
    http_status: int | None = None
    error: re.Pattern[str] | None = None  # searched for in the engine's own error text


class Intent(FileModel):
    """The engine's own word that it behaves so on purpose."""

    source: str  # the docstring, comment, page or thread, and what it says
    harmless: list[BugMatcher] = Field(default_factory=list)  # these results only warn

    @model_validator(mode="after")
    def _hides_no_harm(self) -> Intent:
        if harmful := _HARMFUL.intersection(f for one in self.harmless for f in one.fault):
            raise ValueError(f"`{min(harmful).value}` harms a client, so it cannot be `harmless`")
        return self


class Bug(FileModel):
    id: str  # its file's name
    engine: str  # as `--engine` names it
    title: str  # what the user suffers, and when
    cause: str
    advisory: bool = False  # it gives only warnings
    releases: list[Release] = Field(min_length=1)  # those that were measured to have it
    fixed_in: Release | None = None  # the first that was measured to pass
    refs: list[str] = Field(default_factory=list)
    searched: str | None = None  # the words of a search for reports; `refs` has what it found
    intended: Intent | None = None
    workaround: str | None = None  # one that was tried, and passed
    reproduction: Patterns = Field(default_factory=list)  # tests in docs/reproductions
    matchers: list[BugMatcher] = Field(default_factory=list)
    # The entries that this one replaces. Each old id keeps its own matchers, and covers no more.
    merged: dict[str, list[BugMatcher]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_matcher(self) -> Bug:
        if not self.all_matchers:
            raise ValueError("an entry needs `matchers`")
        return self

    @model_validator(mode="after")
    def _is_fixed_after_it_was_seen(self) -> Bug:
        if self.fixed_in and Version(self.fixed_in) <= self.last_confirmed:
            raise ValueError("`fixed_in` must be later than each of `releases`")
        return self

    @property
    def all_matchers(self) -> list[BugMatcher]:
        return [*self.matchers, *(matcher for own in self.merged.values() for matcher in own)]

    @property
    def cause_and_intent(self) -> str:
        return f"{self.cause} Intended: {self.intended.source}" if self.intended else self.cause

    def before_the_merge(self) -> list[Bug]:
        """Each entry that this one replaces, under its old id and with only its own matchers."""
        return [
            self.model_copy(update={"id": name, "matchers": matchers, "merged": {}})
            for name, matchers in self.merged.items()
        ]

    @property
    def last_confirmed(self) -> Version:
        return max(map(Version, self.releases))

    def affects(self, release: Version) -> bool:
        """An older release may fail alike for another cause; past the fix, it is a regression."""
        if self.fixed_in and release >= Version(self.fixed_in):
            return False
        return Version(release.base_version) >= min(map(Version, self.releases))


@cache
def catalogue(folder: Path = BUNDLED) -> tuple[Bug, ...]:
    return tuple(map(_read, sorted(folder.glob("*.yaml"))))


def _read(path: Path) -> Bug:
    file = read_yaml(path)
    bug = file.parse(Bug)
    if bug.id != path.stem:
        raise file.error(["id"], f"the id must be the file's name, {path.stem}")
    return bug
