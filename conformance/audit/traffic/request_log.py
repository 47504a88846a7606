"""A request log, as the shapes of its requests and how many have each."""

from __future__ import annotations

import json
import marshal
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ...apis.logs.entries import body_in
from ...core.audit_record import LogSummary
from ...core.errors import InputError
from ...core.exchange import Json
from ...core.files import shown
from ...core.text import counted
from ...suite.family import Family
from .lines import MAX_LINE, lines_of, sdk_entry
from .neutral_messages import NeutralMessages
from .replies import LogCase, ReplyWriter
from .shape import Shape, shape_of

MAX_SHAPES = 500
MAX_CASES = 2000
MAX_SHAPE_BYTES = 200_000
_MOST_NAMED = 5
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
_WRONG_TYPE = "a field is missing, or is not of the type that its API has"


@dataclass
class RequestCount:
    line: int  # of the first request
    requests: int = 0


@dataclass
class ShapeGroup:
    """The requests that have one shape. The streamed and the whole ones share their cases."""

    name: str
    api: str
    cases: list[LogCase] = field(default_factory=list)
    problem: str = ""  # why it has no cases
    tallies: dict[bool, RequestCount] = field(default_factory=dict)  # by whether they are streamed

    @property
    def needs_no_check(self) -> bool:
        """A completion with no schema passes through no parser and no grammar."""
        is_a_completion = self.api == "completions" and not self.problem
        return is_a_completion and self.cases[0].request.schema is None

    @property
    def line(self) -> int:
        return min(tally.line for tally in self.tallies.values())

    @property
    def requests(self) -> int:
        return sum(tally.requests for tally in self.tallies.values())


@dataclass
class UnreadLines:
    count: int = 0
    first: list[tuple[int, str]] = field(default_factory=list)

    def add(self, number: int, message: str) -> None:
        self.count += 1
        if len(self.first) < _MOST_NAMED:
            self.first.append((number, message))

    def __add__(self, other: UnreadLines) -> UnreadLines:
        return UnreadLines(self.count + other.count, sorted(self.first + other.first)[:_MOST_NAMED])

    def messages(self) -> list[str]:
        rest = self.count - len(self.first)
        named = [message for _, message in self.first]
        return [*named, f"and {counted(rest, 'more line')}"] if rest else named


@dataclass(frozen=True)
class RequestLog:
    path: Path
    groups: list[ShapeGroup]
    unread: UnreadLines
    left_out: list[str]  # what its requests have, and its cases do not

    @property
    def requests(self) -> int:
        return sum(group.requests for group in self.groups)

    @property
    def summary(self) -> LogSummary:
        shapes = sum(len(group.tallies) for group in self.groups)
        return LogSummary(self.requests, shapes, self.unread.count)

    def as_json(self) -> Json:
        """For `--dry-run`."""
        shapes = [
            {
                "name": group.name,
                "api": group.api,
                "stream": is_streamed,
                "line": tally.line,
                "requests": tally.requests,
                "cases": len(group.cases),
                "not_checked": group.problem or None,
            }
            for group in self.groups
            for is_streamed, tally in group.tallies.items()
        ]
        return {
            "requests": self.requests,
            "unread_lines": self.unread.count,
            "unread": self.unread.messages(),
            "left_out": self.left_out,
            "shapes": shapes,
        }


def read_log(path: Path, families: Iterable[Family]) -> RequestLog:
    """The families give the markers that a message may quote. Memory does not grow with the log."""
    reader = _LogReader(shown(path), families)
    for number, line in lines_of(path):
        reader.read(number, line)
    log = RequestLog(path, list(reader.groups.values()), reader.unread, sorted(reader.left_out))
    if log.unread.count > log.requests:
        which = "most of its lines cannot be read" if log.requests else "no line can be read"
        advice = "A request log has one request on each line, as JSON."
        raise InputError("\n".join([f"{shown(path)}: {which}. {advice}", *log.unread.messages()]))
    if not log.requests:
        raise InputError(f"{shown(path)}: the log is empty")
    if all(group.problem for group in log.groups):
        reasons = [f"{shown(path)}:{one.line}: {one.problem}" for one in log.groups[:_MOST_NAMED]]
        raise InputError("\n".join([f"{shown(path)}: no request can be checked", *reasons]))
    return log


class _LogReader:
    def __init__(self, file: str, families: Iterable[Family]) -> None:
        self.groups: dict[str, ShapeGroup] = {}
        self.left_out: set[str] = set()
        self._file, self._neutral = file, NeutralMessages(families, self.left_out)
        self._writer = ReplyWriter()
        self._by_digest: dict[bytes, ShapeGroup] = {}
        self._case_names: set[str] = set()
        self._bad_entries, self._other_lines = UnreadLines(), UnreadLines()
        self._is_a_debug_log = False

    @property
    def unread(self) -> UnreadLines:
        """An SDK's debug log has many lines that are not meant to be requests."""
        return self._bad_entries if self._is_a_debug_log else self._bad_entries + self._other_lines

    def read(self, number: int, line: str | None) -> None:
        place = f"{self._file}:{number}"
        try:
            if line is None:
                raise InputError(f"{place}: longer than the limit of {MAX_LINE:,} characters")
            if line.startswith("{"):
                self._count(number, json.loads(line), place)
            elif entry := sdk_entry(line, place):
                self._is_a_debug_log = True
                self._count(number, entry, place)
            else:
                self._other_lines.add(number, f"{place}: not a JSON object")
        except InputError as error:
            self._bad_entries.add(number, f"{place}: {str(error).removeprefix(f'{place}: ')}")
        except json.JSONDecodeError as error:
            cause = error.msg.lower().removesuffix(" at")
            self._bad_entries.add(number, f"{place}: not JSON: {cause} at column {error.colno}")
        except RecursionError:
            self._bad_entries.add(number, f"{place}: nested too deeply")
        except _MALFORMED:
            self._bad_entries.add(number, f"{place}: {_WRONG_TYPE}")

    def _count(self, number: int, entry: Any, place: str) -> None:
        body, codec = body_in(entry, place, json.loads)
        shape, is_streamed = shape_of(body, codec, self._neutral, self.left_out)
        # Version 2 writes equal values alike, and is several times faster than JSON.
        data = marshal.dumps((shape.api, shape.fields, shape.steps, shape.problem), 2)
        digest = blake2b(data).digest()
        if (group := self._by_digest.get(digest)) is None:
            if len(data) > MAX_SHAPE_BYTES:
                limit = f"its tools and fields are past the limit of {MAX_SHAPE_BYTES:,} bytes"
                group = self._group(Shape(shape.api, problem=limit))
            elif len(self._by_digest) == MAX_SHAPES:
                limit = f"the log is past the limit of {MAX_SHAPES} shapes; audit it in parts"
                group = self._group(Shape(shape.api, problem=limit))
            else:
                group = self._by_digest[digest] = self._group(shape.without_secrets([entry, body]))
        group.tallies.setdefault(is_streamed, RequestCount(number)).requests += 1

    def _group(self, shape: Shape) -> ShapeGroup:
        name = shape.name
        if name not in self.groups:
            try:
                self.groups[name] = ShapeGroup(name, shape.api, self._cases(shape))
            except InputError as error:
                self.groups[name] = ShapeGroup(name, shape.api, problem=str(error))
        return self.groups[name]

    def _cases(self, shape: Shape) -> list[LogCase]:
        if shape.problem:
            raise InputError(shape.problem)
        cases = list(self._writer.cases(shape))
        names = self._case_names | {case.name for case in cases}
        if len(names) > MAX_CASES:
            raise InputError(f"the log is past the limit of {MAX_CASES:,} cases; audit it in parts")
        self._case_names = names
        return cases
