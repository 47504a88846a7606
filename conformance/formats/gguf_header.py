"""Reading the template and the tokens of a GGUF file. No weights are read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import gguf

from ..core.errors import InputError
from .template import Template

_KEYS = (
    gguf.Keys.Tokenizer.CHAT_TEMPLATE,
    gguf.Keys.General.ARCHITECTURE,
    gguf.Keys.Tokenizer.LIST,
    gguf.Keys.Tokenizer.TOKEN_TYPE,
    gguf.Keys.Tokenizer.BOS_ID,
    gguf.Keys.Tokenizer.EOS_ID,
)
_ADDED_TYPES = (gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED)


@dataclass(frozen=True)
class Header:
    template: Template | None
    architecture: str | None = None
    # Each token, and whether it is a control token. Empty if the header came from the hub.
    controls: Mapping[str, bool] = field(default_factory=dict)
    # The tokens that are no ordinary text, such as markers, each with its id.
    added: Mapping[str, int] = field(default_factory=dict)
    bos: str | None = None
    eos: str | None = None


def read_file(path: Path) -> Header:
    try:
        fields = gguf.GGUFReader(path).fields
        text, architecture, tokens, types, bos_id, eos_id = (
            fields[key].contents() if key in fields else None for key in _KEYS
        )
    except (OSError, ValueError, IndexError, KeyError) as error:
        raise InputError(f"{path}: this is not a whole GGUF file: {error}") from None
    kinds = list(zip(tokens or (), types or (), strict=False))
    controls = {token: kind == gguf.TokenType.CONTROL for token, kind in kinds}
    added = {token: number for number, (token, kind) in enumerate(kinds) if kind in _ADDED_TYPES}
    by_id: dict[object, str] = {number: token for token, number in added.items()}
    template = Template(text, f"{path}/chat_template") if text else None
    return Header(template, architecture, controls, added, by_id.get(bos_id), by_id.get(eos_id))
