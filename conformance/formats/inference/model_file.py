"""Reading one file that holds a template: the template itself, a JSON file or a GGUF file."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ...core.errors import InputError
from ...core.files import read_json_object
from ...suite.family import AddedToken
from ..template import Template

_MAX_BYTES = 1_000_000
_CONFIG = "tokenizer_config.json"
_FOLDER_HINT = "If it is one of a model's files, give its folder."


@dataclass(frozen=True)
class ModelFile:
    template: Template
    tokens: dict[str, AddedToken] = field(default_factory=dict)  # empty if the file lists none
    bos: str | None = None
    eos: str | None = None


class _ConfigToken(BaseModel):
    content: str
    special: bool = False


class _NamedTemplate(BaseModel):
    name: str
    template: str


class _TokenizerConfig(BaseModel):
    chat_template: str | list[_NamedTemplate] | None = None
    added_tokens_decoder: dict[int, _ConfigToken] = {}
    bos_token: str | _ConfigToken | None = None
    eos_token: str | _ConfigToken | None = None


def lone_file(path: Path) -> Path | None:
    """The path if it is a file, or the config of a folder that has no vocabulary."""
    if path.is_file():
        return path
    held = [*path.glob("tokenizer*"), *path.glob("vocab*")] if path.is_dir() else []
    return path / _CONFIG if held == [path / _CONFIG] else None


def read_model_file(path: Path) -> ModelFile:
    try:
        with path.open("rb") as file:
            start = file.read(100)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if start.startswith(b"GGUF") or path.suffix == ".gguf":
        return _from_gguf(path)
    if path.suffix == ".json" or re.match(rb'(\xef\xbb\xbf)?\s*{\s*"', start):
        return _from_config(path)
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(
            f"{path}: over {_MAX_BYTES:,} bytes is too large for a template. {_FOLDER_HINT}"
        )
    return ModelFile(Template.read(path))


def _from_gguf(path: Path) -> ModelFile:
    from ..gguf_header import read_file  # it imports numpy, which is slow

    header = read_file(path)
    if header.template is None:
        raise InputError(f"{path}: it has no chat template. Give the original model's folder.")
    tokens = {
        text: AddedToken(text=text, special=header.controls[text], id=number)
        for text, number in header.added.items()
        if text
    }
    return ModelFile(header.template, tokens, header.bos, header.eos)


def _from_config(path: Path) -> ModelFile:
    try:
        config = _TokenizerConfig.model_validate(read_json_object(path))
    except ValidationError as error:
        key = error.errors()[0]["loc"][0]
        raise InputError(f"{path}: `{key}` is not as transformers writes it") from None
    tokens = {
        token.content: AddedToken(text=token.content, special=token.special, id=number)
        for number, token in config.added_tokens_decoder.items()
        if token.content
    }
    bos, eos = (_text_of(token) for token in (config.bos_token, config.eos_token))
    return ModelFile(_template_of(config, path), tokens, bos, eos)


def _text_of(token: Any) -> str | None:
    return (token.content if isinstance(token, _ConfigToken) else token) or None


def _template_of(config: _TokenizerConfig, path: Path) -> Template:
    held, beside = config.chat_template, path.with_name("chat_template.jinja")
    if path.name == _CONFIG and beside.is_file():  # transformers also prefers this file
        return Template.read(beside)
    named = {one.name: one.template for one in held} if isinstance(held, list) else {}
    if not (text := held if isinstance(held, str) else named.get("default")):
        raise InputError(f"{path}: this JSON has no `chat_template`. {_FOLDER_HINT}")
    for_tools = Template(named["tool_use"], f"{path}/tool_use") if "tool_use" in named else None
    return Template(text, f"{path}/chat_template", for_tools)
