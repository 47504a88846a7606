"""One request to a server with no parser, on a toy vocabulary.

If that goes wrong, vLLM's interface has moved, and no later result could be blamed on a parser.
"""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from ....exchange import Drafting, Request, Script
from ..adapter import ModelFolder
from ..mailbox import Mailbox, Notes, Order
from ..serve_command import Serving
from ..server_log import last_words, log_of
from . import weightless
from .server import Server
from .sharing import load_tokenizer

_TEXT = '{"a":1}'
_DRAFTS = 3


def rehearse() -> None:
    model = _toy_model()
    ids = tuple(load_tokenizer(model.path).encode(_TEXT))
    script = Script(ids, ids, tuple(_TEXT), model.stop_ids[0], drafting=Drafting(_DRAFTS))
    request = Request({"messages": [{"role": "user", "content": _TEXT}]})
    weightless.register(model)
    server = Server(model, Serving(backend="xgrammar", drafts=_DRAFTS))
    try:
        reply, notes = _post(server, request.with_schema({"type": "object"}), script)
    finally:
        server.stop()
    constrained = [record.masked and record.advanced for record in notes.tokens]
    if constrained != [True] * len(script.ids) or notes.tokens[1].slot != 0:
        raise RuntimeError("a request with a schema and no parser was not seen to be constrained")
    if reply["choices"][0]["message"]["content"] != _TEXT:
        raise RuntimeError("a request with no parser did not return its text")


def _post(server: Server, request: Request, script: Script) -> tuple[Any, Notes]:
    mailbox = Mailbox(server.address.mailbox)
    with mailbox.post(Order(script)) as temperature:
        body = request.fields | {"temperature": temperature, "max_tokens": len(script.ids)}
        status, reply = server.ask("POST", "/v1/chat/completions", json.dumps(body))
        notes = mailbox.notes(temperature)
    if status != 200 or notes is None:
        cause = last_words(log_of(server.address))
        raise RuntimeError(f"a request with no parser got HTTP {status}: {cause}")
    return json.loads(reply), notes


def _toy_model() -> ModelFolder:
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({text: token for token, text in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="<stop>", chat_template="{{ messages[0].content }}"
    )
    folder = Path(tempfile.mkdtemp())
    tokenizer.save_pretrained(folder)
    return ModelFolder.around(folder, len(tokenizer), (tokenizer.eos_token_id,))
