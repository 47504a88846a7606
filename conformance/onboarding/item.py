"""One entry of the checklist. Its text is Markdown."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Status = Literal["hazard", "unknown", "person", "passed"]


@dataclass(frozen=True)
class Item:
    status: Status
    title: str
    evidence: str
    action: str = ""
    details: tuple[str, ...] = ()
