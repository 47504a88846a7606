"""Writing a command for a shell."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from itertools import takewhile


def as_shell(words: Sequence[str]) -> str:
    """A shell takes `NAME=VALUE` for a variable only if the name is outside the quotes."""
    pairs = [word.partition("=") for word in takewhile(lambda word: "=" in word, words)]
    variables = (f"{name}={shlex.quote(value)}" for name, _, value in pairs)
    return " ".join([*variables, shlex.join(words[len(pairs) :])])
