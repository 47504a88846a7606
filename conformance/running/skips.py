"""Deciding that a check cannot be made. Subjects and checks only give the reasons."""

from __future__ import annotations

from dataclasses import dataclass

from ..engines.protocol import Subject
from ..errors import UnsupportedError
from ..exchange import Observation, Request, Script, Sight


def skip_for(reason: str | None) -> None:
    if reason:
        raise UnsupportedError(reason)


@dataclass(frozen=True)
class Vetted:
    """The subject as checks get it: what it gives them was really observed."""

    subject: Subject

    @property
    def exhaustive(self) -> bool:
        return self.subject.exhaustive

    def lacks(self, sight: Sight, request: Request) -> str | None:
        return self.subject.lacks(sight, request)

    def observe(self, sight: Sight, request: Request, script: Script) -> Observation:
        skip_for(self.subject.lacks(sight, request))
        seen = self.subject.observe(sight, request, script)
        skip_for(seen.unseen)
        return seen
