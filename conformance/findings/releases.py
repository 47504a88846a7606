"""An engine's releases, as results name them: `vllm 0.19.0`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..results.run import Result


def engine_name(label: str) -> str:
    return label.partition(" ")[0]


def natural(name: str) -> str:
    """Sorts version 0.9 before 0.19. A server's version need not be one that PEP 440 knows."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def by_age(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels), key=natural)


def first_to_pass(at_fault: Sequence[Result], passed: Sequence[Result]) -> str | None:
    """The first later release that passes all that the last one at fault does not."""
    last = by_age(result.engine for result in at_fault)[-1]
    wanted = {result.key[1:] for result in at_fault if result.engine == last}
    for label in by_age(result.engine for result in passed):
        is_later = natural(label) > natural(last)
        if is_later and wanted <= {result.key[1:] for result in passed if result.engine == label}:
            return label.partition(" ")[2]
    return None
