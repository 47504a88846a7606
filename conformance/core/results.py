"""What a run found. These classes are the results file, field for field."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any, Literal

from .affects import Affects, LoggedShape
from .audit_record import AuditFailure, AuditRecord
from .engine_id import EngineId
from .errors import CrashCode, OwnError, SkipCode
from .exchange import ToolCall
from .faults import Fault
from .grades import Grade
from .trace import TraceStep

Status = Literal["pass", "fail", "warn", "skip", "error"]
Narrowed = Literal["api", "backend", "case", "check", "family", "parser"]
KEY_FIELDS = ("engine", "parser", "family", "case", "check", "backend", "api")
Phase = Literal["reasoning", "marker", "answer", "stop"]


@dataclass(frozen=True, slots=True)
class Token:
    """One output token. `phase` is what it should be; the rest is what happened to it."""

    text: str
    phase: Phase
    step: int | None = None
    slot: int | None = None  # its place among the drafts, from 0; None for a sampled token
    masked: bool | None = None
    advanced: bool | None = None
    refused: bool = False


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a violation looked like. Boundaries index `tokens`: 0 is the prompt, None is never."""

    expected: str
    got: str
    advice: str = ""
    prompt_tail: str = ""
    tokens: tuple[Token, ...] = ()
    expected_boundary: int | None = None
    observed_boundary: int | None = None
    boundary_observed: bool = False  # false where the check does not look at the boundary
    token_at_fault: int | None = None
    drafts: int = 0  # speculative tokens per step, if the fault shows only with them
    trace: tuple[TraceStep, ...] = ()


@dataclass(frozen=True, slots=True)
class Observed:
    """What a failing check saw, as values. Programs read these, and never a result's sentences."""

    # What the client received. None where the check did not look at a reply.
    reasoning: str | None = None
    content: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    finish_reason: str | None = None
    reply_traits: tuple[str, ...] = ()  # how that differs from the case; see reply_traits.py
    streamed: bool = False
    tokens_per_step: int = 1  # in the stream's largest step
    drafts: int = 0  # speculative tokens per step
    refused_token: str | None = None  # the first that the grammar refused, whitespace aside
    prompt_state: str | None = None  # of the engine's own prompt, where that is what is wrong
    crash: CrashCode | None = None
    http_status: int | None = None
    error: str = ""  # the parser's or the engine's own error text
    missing_feature: str | None = None  # a key of findings/missing_features.py


@dataclass(frozen=True, slots=True)
class CaseFacts:
    """What reports need to know about a case. Only `traits` is set unless a check found a fault."""

    traits: tuple[str, ...] = ()
    prompt: str | None = None
    output: str | None = None
    markers: tuple[str, ...] = ()
    fine_traits: tuple[str, ...] = ()


def most_complete_facts(named: Iterable[tuple[str, CaseFacts]]) -> dict[str, CaseFacts]:
    """One entry for each case, preferring the facts that include its prompt."""
    return dict(sorted(named, key=lambda pair: (pair[0], pair[1].prompt is not None)))


@dataclass(frozen=True, slots=True)
class Result:
    engine: str
    parser: str  # in a termination row, the backend
    family: str
    case: str
    check: str
    status: Status
    known: bool = False
    message: str = ""
    backend: str | None = None
    fault: Fault | None = None
    evidence: Evidence | None = None
    why: str | None = None  # the case's own reason
    refs: tuple[str, ...] = ()  # public reports of the fault that the case is about
    command: str | None = None  # a shell command that repeats it
    file: str | None = None  # for a user's own case, its file and line
    line: int | None = None
    known_reason: str | None = None
    api: str | None = None  # on a real engine; left out, it is chat
    rare: bool = False  # a failure in a case that few requests meet
    finding: str | None = None  # for a failure or a warning, the id of its `Finding`
    served: str | None = None  # for a failure or warning on a real engine, the serve command
    route: str | None = None
    request: dict[str, Any] | None = field(default=None, hash=False)  # the body sent to `route`
    observed: Observed | None = None  # None in files from before these values were stored
    grade: Grade | None = None  # why a violation is a failure, or only a warning
    skip: SkipCode | None = None
    tool_parser: str | None = None  # for a failure or a warning on an engine that has them
    # These five are for a failure or a warning. Files from older releases do not have them.
    needs: tuple[str, ...] = ()  # what a request must have; see findings/request_features.py
    affects: Affects | None = None
    unsent: tuple[str, ...] = ()  # for `some`: those of `needs` that the chosen clients lack
    clients: tuple[str, ...] = ()  # the chosen clients that meet it
    logged: tuple[LoggedShape, ...] = ()  # the logged requests that meet it
    facts: CaseFacts | None = field(default=None, compare=False)  # moved to `Run.cases` at the end

    # A run copies and pickles every result. These two do that several times as fast as `replace`
    # and the default way to pickle. They rely on `facts` being the last field.
    def without_facts(self) -> Result:
        return Result(*_values_before_facts(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (*_values_before_facts(self), self.facts)

    @property
    def key(self) -> tuple[str, ...]:
        """Identifies a result within a run, and gives results their stable order."""
        names = (self.engine, self.parser, self.family, self.case, self.check)
        return (*names, self.backend or "", self.api or "chat")

    @property
    def engine_id(self) -> EngineId:
        return EngineId.parse(self.engine)

    @property
    def failed(self) -> bool:
        return self.status in ("fail", "error")

    @property
    def at_fault(self) -> bool:
        """A failure or a warning."""
        return self.status not in ("pass", "skip")

    def fails_a_gate(self, *, strict: bool) -> bool:
        """Whether `audit` and `diff` count it. An older file says only whether it is rare."""
        is_met = self.affects == "default" if self.affects else not self.rare
        return self.failed and not self.known and (strict or is_met)

    def as_audit_failure(self, setting: str, next_step: str) -> AuditFailure:
        affected = self.affects, self.unsent, self.clients, self.logged
        return AuditFailure(self.key, setting, next_step, *affected)

    def affecting(self, failure: AuditFailure) -> Result:
        """This result, affecting those whom the failure of one service affects."""
        return replace(
            self,
            affects=failure.affects,
            unsent=failure.unsent,
            clients=failure.clients,
            logged=failure.logged,
        )


_values_before_facts = attrgetter(*(each.name for each in fields(Result)[:-1]))


@dataclass(frozen=True, slots=True)
class Finding:
    """One bug: the failures and warnings that have one cause."""

    id: str
    title: str  # what the user suffers, and when
    engine: str  # the newest release that has the bug
    parsers: tuple[str, ...]
    families: tuple[str, ...]
    rare: bool
    results: int
    fixed_in: str | None  # the first release that was measured to pass
    refs: tuple[str, ...]  # public reports of this bug
    example: tuple[str, ...] = ()  # the key of its smallest result
    engines: tuple[str, ...] = ()
    apis: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    advisory: bool = False  # it has only warnings
    known: bool = False  # the known-failures file excuses each of its failures
    catalogued: bool = False  # on a real engine, a finding that is not in the catalogue is new
    cause: str | None = None
    workaround: str | None = None
    # The newest release that the catalogue measured with this bug, if `engine` is a later one.
    last_confirmed: str | None = None
    affects: Affects | None = None  # None if its results come from an older release's file
    condition: str | None = None  # for `some`: what a request must have, such as `stop`
    clients: tuple[str, ...] = ()  # the chosen clients that meet it
    share: float | None = None  # of the logged requests, if any of them meets it


@dataclass(frozen=True, slots=True)
class TokenizerSource:
    tokenizer: Literal["hub", "folder", "embedded"]
    source: str
    template_sha256: str


@dataclass(frozen=True, slots=True)
class Run:
    results: tuple[Result, ...]
    families: dict[str, TokenizerSource] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    # For each engine, the parsers that it registers and that this run did not check.
    not_covered: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Known-failures entries that match only passing results, each as a sentence.
    stale: tuple[str, ...] = ()
    # Entries whose check can no longer be made, each as a sentence.
    unchecked_entries: tuple[str, ...] = ()
    # The fields of Result.key in which the selection left something out: `-k` narrows `case`.
    narrowed: tuple[Narrowed, ...] = ()
    # Sentences that say why the run has no verdict, for example that a server stopped answering.
    unfinished: tuple[str, ...] = ()
    # Other notes for the reader, each as a sentence.
    remarks: tuple[str, ...] = ()
    # Worst first. The file lists findings that only warn separately, as `advisories`.
    findings: tuple[Finding, ...] = ()
    cases: dict[str, CaseFacts] = field(default_factory=dict)  # by `family/case`
    # For each engine that was installed from a checkout, such as `vllm 0.35.0`.
    commits: dict[str, str] = field(default_factory=dict)
    # How many crashes were excused by known-failures entries that name no fault and no finding.
    crashes_excused_unnamed: int = 0
    # thinkcheck itself failed, or could not drive the engine. `unfinished` says how.
    own_failure: bool = False
    keyword: str = ""  # the text of `-k`
    audits: tuple[AuditRecord, ...] = ()
    # An audit could not check one of several servers. `unfinished` says why.
    server_left_out: bool = False

    def stopped_by(self, error: Exception, reason: str) -> Run:
        own_failure = self.own_failure or isinstance(error, OwnError)
        return replace(self, unfinished=(*self.unfinished, reason), own_failure=own_failure)

    @property
    def blocking(self) -> list[Result]:
        """The failures that fail the run. Of an audit's, only those that its clients meet do."""
        audits = sorted(self.audits, key=lambda audit: audit.strict)
        is_strict = {failure.key: audit.strict for audit in audits for failure in audit.failures}
        failures = (result for result in self.results if result.failed)
        return [r for r in failures if r.fails_a_gate(strict=is_strict.get(r.key, True))]

    @property
    def exit_status(self) -> int:
        """0 if the checks passed, 1 if a fault was found, 2 if there is no verdict."""
        return self.exit_status_for(self.blocking)

    def exit_status_for(self, failures: list[Result]) -> int:
        """The exit status if only these failures count."""
        if self.own_failure or self.server_left_out:
            return 2
        if self.stale or failures:
            return 1
        if self.unfinished or self.unchecked_entries:
            return 2
        checked = [result for result in self.results if result.status != "skip"]
        # A passing `template` check says nothing about a parser. It counts only if it ran alone.
        asked = {result.check for result in self.results} - {"template"} or {"template"}
        return 0 if any(result.check in asked for result in checked) else 2


@dataclass(frozen=True, slots=True)
class Walkthrough:
    """One parser on one case, as `explain` shows it. It is not stored."""

    results: tuple[Result, ...]
    why: str | None
    prompt: str | None = None
    tokens: tuple[Token, ...] = ()
    ids: tuple[int, ...] = ()
    boundary: int | None = None
