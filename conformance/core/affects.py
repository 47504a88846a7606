"""Whom a failure affects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# The chosen clients with their default options; only other requests; or only unusual output.
Affects = Literal["default", "some", "rare"]
# The higher the number, the more requests meet the failure.
REACH: dict[Affects, int] = {"rare": 0, "some": 1, "default": 2}


@dataclass(frozen=True, slots=True)
class LoggedShape:
    """The requests in a log that have one shape."""

    line: int  # of the first
    share: float  # of the log's requests, from 0 to 1
