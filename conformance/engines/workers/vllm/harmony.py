"""Models in OpenAI's harmony format, which vLLM renders and parses with the harmony library."""

from __future__ import annotations

import base64
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ....errors import UnsupportedError
from .writer import allowed

PARSER = "openai_gptoss"
CONFIG = {"architectures": ["GptOssForCausalLM"], "model_type": "gpt_oss"}
# Harmony fixes its token ids.
CHANNEL, END, MESSAGE = 200005, 200007, 200008
_HEADER_CHOICES = 64


def is_spoken_by(tokenizer: Any) -> bool:
    return bool(tokenizer.convert_tokens_to_ids("<|channel|>") == CHANNEL)


def provide_vocabulary(tokenizer: Any) -> None:
    """Harmony would download its vocabulary. The tokenizer has it too; harmony checks the hash."""
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    hidden = [byte for byte in range(256) if byte not in visible]
    byte_of = {chr(byte): byte for byte in visible}
    byte_of |= {chr(256 + place): byte for place, byte in enumerate(hidden)}
    vocabulary = tokenizer.backend_tokenizer.get_vocab(with_added_tokens=False)
    ranks = sorted(vocabulary.items(), key=lambda entry: entry[1])
    lines = [
        b"%s %d\n" % (base64.b64encode(bytes(map(byte_of.__getitem__, text))), rank)
        for text, rank in ranks
    ]
    base = os.environ["TIKTOKEN_ENCODINGS_BASE"] = tempfile.mkdtemp()
    Path(base, "o200k_base.tiktoken").write_bytes(b"".join(lines))


def detour(
    constraint: Any, written: Sequence[int], unseen: int, wanted: int, mask: bytes
) -> int | None:
    """Follow a structural tag that dictates a message's header, as a real model would.

    The tag asks for `final json<|message|>`, for one, and allows a single message of reasoning.
    """
    marks = [token for token in written if token in (END, MESSAGE)]
    if constraint.params.structural_tag is None or marks[-1:] == [MESSAGE]:
        return None
    ahead = list(written[len(written) - unseen :])
    for first in allowed(mask, _HEADER_CHOICES):
        if len(constraint.grammar.validate_tokens([*ahead, first, wanted])) == unseen + 2:
            return first
    if written:
        raise UnsupportedError("vLLM's structural tag steers the model to another message header")
    return None
