"""The interface of a subject that can show each call that its parser gets."""

from __future__ import annotations

from typing import Protocol, runtime_checkable

from ..core.exchange import Capability, Request, Script
from ..core.trace import Recording


@runtime_checkable
class RecordingSubject(Protocol):
    def record(self, capability: Capability, request: Request, script: Script) -> Recording:
        """Replay a `reply`, a `stream` or the `content_ids`, and keep each call."""
