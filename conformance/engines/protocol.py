"""What the runner needs from an engine.

A method raises UnsupportedError where the engine cannot answer, SubjectError where the thing under
test broke, and InputError where no run can be made.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from ..exchange import Chunking, Drafting, Sampled, Scenario, Split
from ..grammars.protocol import Backend

if TYPE_CHECKING:
    from ..suite.family import Family
    from ..tokenizing.model import Model

# The parser for models that do not reason. It fits any family, on the prompts that are closed.
NO_DELIMITERS = "default"


class Subject(Protocol):
    """One parser in one engine, on one model. Each call is a fresh request."""

    # Whether replays are cheap enough to try every chunking and drafting, and to shrink failures.
    exhaustive: bool

    def ended_at_prompt(self, scenario: Scenario) -> bool:
        """Whether the schema applies from the first output token."""

    def split(self, scenario: Scenario) -> Split:
        """What a client receives without streaming."""

    def stream(self, scenario: Scenario, chunking: Chunking) -> Split:
        """The streamed deltas, added up."""

    def decode(self, scenario: Scenario, drafting: Drafting, backend: str) -> list[Sampled]:
        """What the gate and the grammar did to each token of the script."""


class Engine(Protocol):
    @property
    def label(self) -> str:
        """`builtin`, or a name and version such as `vllm 0.19.0`."""

    @property
    def checks(self) -> frozenset[str]:
        """The checks that mean something on this engine."""

    def registered_parsers(self) -> list[str]: ...

    def resolve_parser(self, spec: str) -> str:
        """Load what `--parser` names, and return its name in results."""

    def fits(self, parser: str, family: Family) -> bool:
        """Whether the parser is meant for the family."""

    def resolve_backend(self, spec: str) -> str:
        """Load what `--backend` names, and return its name in results."""

    def default_backends(self, check: str) -> list[str]:
        """The backends that `gate` or `termination` uses when the user names none."""

    def subject(self, parser: str, model: Model) -> Subject: ...

    def backend(self, name: str, model: Model) -> Backend: ...

    def close(self) -> None: ...
