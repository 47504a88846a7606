"""One request with no reasoning parser, on a toy vocabulary.

If that goes wrong, vLLM's interface has moved, and no later result could be blamed on a parser.
"""

from __future__ import annotations

import tempfile
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from ....exchange import Drafting, Observation, Request, Script
from ..adapter import ModelFolder
from ..serve_command import Serving
from .subject import DEFAULT_BACKEND, Deployments, VllmSubject

_TEXT = '{"a":1}'


def rehearse() -> None:
    deployments = Deployments(_toy_model())
    subject = VllmSubject(deployments, Serving(backend=DEFAULT_BACKEND))
    ids, [stop] = tuple(deployments.tokenizer.encode(_TEXT)), deployments.model.stop_ids
    request = Request({"messages": [{"role": "user", "content": _TEXT}]})
    script, constrained_request = (
        Script(ids, ids, tuple(_TEXT), stop),
        request.with_schema({"type": "object"}),
    )
    records = subject.observe(
        "masks", constrained_request, script.drafted(Drafting(3)), None
    ).tokens
    whole = subject.observe("reply", request, script, None)
    streamed = subject.observe("stream", request, script.cut((len(ids),)), None)
    deployments.close()
    constrained = [record.masked and record.advanced for record in records]
    if constrained != [True] * len(script.ids) or records[1].slot != 0:
        raise RuntimeError("a request with a schema and no parser was not seen to be constrained")
    if not whole == streamed == Observation(content=_TEXT):
        raise RuntimeError("a request with no parser did not return its text")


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
