"""Starting a parser command, and validating its output against the protocol."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import ValidationError

from ....core.command_secrets import SHORTEST_DISTINCT_SECRET, hide, secrets_in, without_secrets
from ....core.errors import BreakdownError, InputError, SubjectError
from ....core.exchange import Capability, Json
from ....core.text import quoted, suggestion
from ....suite.options import ParserCommand
from .messages import OFFERS, Answer, CommandMessage, HandshakeReply
from .process import CommandProcess

START_SECONDS = 30
# Long, because languages differ in which end of a stack trace has the cause.
_SHOWN_STDERR = 2000
_CAPABILITIES: dict[str, set[Capability]] = {
    "split": {"reply", "stream"},
    "boundary": {"prompt", "boundary", "predicate"},
    "tool_calls": {"tool_calls"},
}

MessageT = TypeVar("MessageT", bound=CommandMessage)


class CommandParser:
    def __init__(self, command: ParserCommand) -> None:
        self._words = command.words
        secrets = secrets_in(self._words)
        self._secrets = [secret for secret in secrets if len(secret) >= SHORTEST_DISTINCT_SECRET]
        # By the pid of the process that started it, because each fork needs its own.
        self._processes: dict[int, CommandProcess] = {}
        self.stderr = b""  # of the last exchange
        try:
            handshake = self._start()
        except SubjectError as error:
            shown = quoted(without_secrets(command))
            raise InputError(f"--parser-command {shown}: {error}") from None
        finally:
            self.close()  # the runner forks, and its children must not hold these pipes
        self.name, self.families = handshake.name, handshake.families
        self.offers, self.unsupported_features = handshake.offers, handshake.unsupported_features
        for offer in self.offers:
            if offer not in OFFERS:
                hint = suggestion(offer, OFFERS) or "."
                known = f"It may offer: {', '.join(OFFERS)}"
                raise InputError(f"{self.name} offers {quoted(offer)}{hint} {known}")
        self.capabilities = frozenset(
            capability for offer in self.offers for capability in _CAPABILITIES[offer]
        )

    def ask(self, replay: Json, seconds: float) -> Answer:
        if os.getpid() not in self._processes:
            self._start()
        answer = self._exchange(replay, Answer, seconds)
        if answer.error is not None:
            cause = f"it answers with the error {quoted(answer.error, _SHOWN_STDERR)}"
            raise SubjectError(cause + stderr_note(self.stderr), "protocol", answer.error)
        return answer

    def close(self) -> None:
        if process := self._processes.pop(os.getpid(), None):
            process.close()

    def _start(self) -> HandshakeReply:
        try:
            self._processes[os.getpid()] = CommandProcess(self._words, self._secrets)
        except OSError as error:
            program = hide(self._words[0], secrets_in(self._words))
            cause = f"cannot run {quoted(program)}: {error.strerror}"
            raise BreakdownError(cause, "no-start") from None
        return self._exchange({"protocol": 1}, HandshakeReply, START_SECONDS)

    def _exchange(self, message: Json, kind: type[MessageT], seconds: float) -> MessageT:
        process = self._processes[os.getpid()]
        line = f"{json.dumps(message)}\n"
        # A text that the command was sent may be a part of the right answer, so it has to stay.
        secrets = [secret for secret in self._secrets if secret not in line]
        try:
            return _read(process.exchange(line.encode(), seconds), kind, secrets)
        # Even on Ctrl-C, or the next replay would read this answer.
        except BaseException as error:
            self.close()
            if isinstance(error, BreakdownError):
                raise BreakdownError(error.cause, error.code, stderr_note(process.stderr)) from None
            raise
        finally:
            self.stderr = process.stderr


def stderr_note(stderr: bytes) -> str:
    said = re.sub(" +", " ", stderr.decode(errors="replace").strip())
    return f"; its stderr: {quoted(said, _SHOWN_STDERR)}" if said else ""


def _read(printed: bytes, kind: type[MessageT], secrets: Collection[str]) -> MessageT:
    line, _, rest = printed.partition(b"\n")
    try:
        fields = json.loads(line)
        if secrets:
            fields = _without(secrets, fields)
    except (ValueError, RecursionError):
        fields = None
    # Unknown keys are ignored, but an object with only unknown keys must be a log line.
    if not isinstance(fields, dict) or (fields and kind.model_fields.keys().isdisjoint(fields)):
        raise _unexpected_output(_shown(line, secrets), "which is no answer")
    if rest:
        raise _unexpected_output(_shown(rest, secrets), "after its answer")
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"`{'.'.join(map(str, first['loc']))}`: {first['msg'].lower()}"
        shown = _shown(line, secrets)
        raise BreakdownError(f"its answer {shown} breaks the protocol, at {cause}") from None


def _without(secrets: Collection[str], value: Any) -> Any:
    """A JSON value with the secrets hidden in each of its strings."""
    if isinstance(value, dict):
        return {key: _without(secrets, member) for key, member in value.items()}
    if isinstance(value, list):
        return [_without(secrets, member) for member in value]
    return hide(value, secrets) if isinstance(value, str) else value


def _unexpected_output(shown: str, place: str) -> BreakdownError:
    return BreakdownError(f"it prints {shown}, {place} (logs belong on stderr)")


def _shown(printed: bytes, secrets: Collection[str]) -> str:
    return quoted(hide(printed.decode(errors="replace"), secrets))
