"""The ways in which a check cannot give its verdict."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# Results files store these codes, and docs/formats.md explains each.
SkipCode = Literal[
    "not-applicable",
    "not-observable",
    "needs-an-engine",
    "no-tool-parser",
    "unsupported-request",
    "unsupported-setup",
    "out-of-scope",
    "template-mismatch",
    "engine-prompt-differs",
    "grammar-refused-script",
    "script-not-followed",
    "script-not-playable",
    "given-up",
    "inconclusive",
]
CrashCode = Literal["exception", "http-error", "no-reply", "no-start", "protocol", "hang", "exit"]


@dataclass(frozen=True)
class Skip:
    """Why a check cannot be made. Programs read `code`, and people read `reason`."""

    code: SkipCode
    reason: str


class UnsupportedError(Exception):
    """This check cannot be made here, so its result is `skip`."""

    def __init__(self, code: SkipCode, reason: str) -> None:
        super().__init__(code, reason)
        self.skip = Skip(code, reason)

    def __str__(self) -> str:
        return self.skip.reason


class InputError(Exception):
    """The user's input is wrong, so the run cannot be made. The message names place and cause."""


class SchemaError(InputError):
    """A backend cannot compile a schema. The runner adds the case that it came from."""


class OwnError(InputError):
    """thinkcheck itself failed. That is never a finding, and always ends in exit status 2."""


class DriverError(OwnError):
    """thinkcheck cannot drive this engine: a hook, a flag or a log line that it needs is gone."""


class SubjectError(Exception):
    """The parser, backend or engine under test broke. That costs one `error` result.

    `error_text` is the subject's own error text, with none of our words. The catalogue searches it.
    For an exception, that is the whole message.
    """

    http_status: int | None = None

    def __init__(self, message: str, code: CrashCode = "exception", error_text: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.error_text = message if code == "exception" else error_text


class BreakdownError(SubjectError):
    """The subject hung, exited or broke its protocol, so its remaining checks are skipped."""

    def __init__(self, cause: str, code: CrashCode = "protocol", details: str = "") -> None:
        super().__init__(cause + details, code)
        self.cause = cause  # without the details, which may be a long stderr


class HangError(BreakdownError):
    """The subject never answered."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "hang")
