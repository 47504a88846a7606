"""What a results file holds of an audit, so that every report can give the audit's own answer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .affects import Affects, LoggedShape

# `other`: cases fail, but the chosen clients do not meet them.
CellStatus = Literal["ok", "other", "known", "fail", "not-checked"]


@dataclass(frozen=True, slots=True)
class AuditFailure:
    key: tuple[str, ...]  # of the result
    setting: str  # its case's thinking setting
    next_step: str  # what to do about its finding
    # As in the result. Services can share a result, and yet their failures may affect others.
    affects: Affects | None = None
    unsent: tuple[str, ...] = ()
    clients: tuple[str, ...] = ()
    logged: tuple[LoggedShape, ...] = ()


@dataclass(frozen=True, slots=True)
class AnswerCell:
    """One cell of the audit's table. It counts cases."""

    setting: str
    column: str
    checked: int
    failing: int
    status: CellStatus


@dataclass(frozen=True, slots=True)
class TriedRemedy:
    description: str  # what the operator does, such as `set --reasoning-parser qwen3`
    worked: bool
    outcome: str  # what it fixed, or why it is not offered


@dataclass(frozen=True, slots=True)
class LogSummary:
    requests: int  # that could be read
    shapes: int
    unread_lines: int


@dataclass(frozen=True, slots=True)
class AuditRecord:
    """The audit of one deployment, or of the gateway in front of it."""

    model: str
    engine: str
    family: str | None  # None if the model was onboarded on the spot
    command: str  # with only the flags that the audit honours
    strict: bool
    checked: int  # how many checks were made
    table: tuple[AnswerCell, ...]
    failures: tuple[AuditFailure, ...]
    answer: tuple[str, ...] = ()  # in sentences
    service: str | None = None  # if several were audited
    gateway: str | None = None  # the URL, if this is what a gateway adds
    clients: tuple[str, ...] = ()
    log: LogSummary | None = None
    own_cases: int = 0  # how many came from `--cases`
    checks_tools: bool = True
    has_verdict: bool = True
    remedies: tuple[TriedRemedy, ...] = ()
    advice: str = ""  # what the remedies that worked do together
    warnings: tuple[str, ...] = ()  # remarks on what may change the verdict
    remarks: tuple[str, ...] = ()
