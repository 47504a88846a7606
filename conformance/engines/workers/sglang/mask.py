"""One row of a token bitmask."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Mask:
    bits: bytes | None = None  # None allows every token
    # An engine also bans or forces single tokens during reasoning. That is no grammar.
    from_grammar: bool = False

    def allows(self, token: int) -> bool:
        return self.bits is None or bool(self.bits[token // 8] >> token % 8 & 1)

    def allowed(self) -> Iterator[int]:
        """What the bits allow, the lowest first."""
        rest = int.from_bytes(self.bits or b"", "little")
        while rest:
            yield (rest & -rest).bit_length() - 1
            rest &= rest - 1
