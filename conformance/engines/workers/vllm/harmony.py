"""Models in OpenAI's harmony format, which vLLM renders and parses with the harmony library."""

from __future__ import annotations

import base64
import itertools
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....errors import UnsupportedError
from ..adapter import ModelFolder
from ..serve_command import Serving
from .sharing import load_tokenizer
from .writer import Mask, SteeredError

MODEL_TYPE = "gpt_oss"
# Harmony fixes its token ids.
_RETURN, _CONSTRAIN, _CHANNEL = 200002, 200003, 200005
_START, _END, _MESSAGE = 200006, 200007, 200008
_SPACE, _JSON, _FINAL, _ASSISTANT = 220, 4108, 17196, 173781
# Only a new message may follow a stop token.
AFTER_STOP = (_START, _ASSISTANT, _CHANNEL, _FINAL, _MESSAGE, _RETURN)
# How the model says in a header that JSON follows.
_AS_JSON = (_SPACE, _CONSTRAIN, _JSON)
_ORDINARY_TOKENS = 199998
_HEADER_CHOICES = 64


def is_needed(model: ModelFolder, serving: Serving) -> bool:
    return model.model_type == MODEL_TYPE or serving != without_parsers(serving)


def without_parsers(serving: Serving) -> Serving:
    """The Rust front end knows harmony by the model's type, and refuses its parsers' names."""
    if serving.reasoning_parser == "openai_gptoss":
        serving = replace(serving, reasoning_parser="")
    return replace(serving, tool_parser="") if serving.tool_parser == "openai" else serving


def provide_vocabulary(folder: str) -> None:
    """Harmony would download its vocabulary. The tokenizer has it too; harmony checks the hash."""
    tokenizer = load_tokenizer(folder).backend_tokenizer
    if tokenizer.get_vocab_size(with_added_tokens=False) != _ORDINARY_TOKENS:
        raise UnsupportedError("vLLM needs the real tokenizer of a harmony model")
    file = Path(os.environ["TIKTOKEN_ENCODINGS_BASE"], "o200k_base.tiktoken")
    if not file.exists():
        file.write_bytes(_as_tiktoken(tokenizer.get_vocab(with_added_tokens=False)))


def _as_tiktoken(vocabulary: dict[str, int]) -> bytes:
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    hidden = [byte for byte in range(256) if byte not in visible]
    byte_of = {chr(byte): byte for byte in visible}
    byte_of |= {chr(256 + place): byte for place, byte in enumerate(hidden)}
    ranks = sorted(vocabulary.items(), key=lambda entry: entry[1])
    return b"".join(
        b"%s %d\n" % (base64.b64encode(bytes(map(byte_of.__getitem__, text))), rank)
        for text, rank in ranks
    )


def detour(
    constraint: Any, written: Sequence[int], unseen: int, wanted: int, mask: Mask
) -> int | None:
    """Follow a structural tag that dictates a message's header, as a real model would.

    The tag asks for `json` in the final header, for one, and allows a single message of reasoning.
    """
    marks = [token for token in written if token in (_END, _MESSAGE)]
    if constraint.params.structural_tag is None or marks[-1:] == [_MESSAGE]:
        return None
    ahead = list(written[len(written) - unseen :])
    usual = [_AS_JSON[start:] for start in range(len(_AS_JSON))]
    others = [(token,) for token in itertools.islice(mask, _HEADER_CHOICES)]
    for way in (*usual, *others):
        tokens = [*ahead, *way, wanted]
        if way[0] in mask and len(constraint.grammar.validate_tokens(tokens)) == len(tokens):
            return way[0]
    if written:
        raise SteeredError
    return None
