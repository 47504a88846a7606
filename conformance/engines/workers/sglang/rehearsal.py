"""A new server's first requests. They pass through all of this adapter, and through no parser.

SGLang turns an exception into HTTP 500, so a moved interface would look like a parser's fault.
"""

from __future__ import annotations

import json
from http import HTTPStatus

from ....exchange import Drafting, Script
from ..mailbox import Mailbox, Order
from ..server_log import last_words, log_of
from .launch import MODEL_NAME, Model
from .server import NO_ANSWER, Server

_TEXT = "12 34"


class RehearsalError(Exception):
    """The server did not start, or did not play its script."""


def rehearse(server: Server, model: Model) -> None:
    if not server.started():
        raise RehearsalError(last_words(log_of(server.address)) or "it stopped while it started")
    ids = tuple(model.tokenizer.encode(_TEXT, add_special_tokens=False))
    script = Script(ids, ids, ("",) * len(ids), model.folder.stop_ids[0], drafting=Drafting(1))
    mailbox = Mailbox(server.address.mailbox)
    for options in ({"stream": True}, {"regex": _TEXT}):
        with mailbox.post(Order(script)) as temperature:
            fields = {"model": MODEL_NAME, "prompt": ids, "temperature": temperature, **options}
            status, reply = _complete(server, fields)
            notes = mailbox.notes(temperature)
        # SGLang turns its grammars off for a tokenizer that they cannot read, and serves on.
        no_grammars = "regex" in options and status == HTTPStatus.BAD_REQUEST
        if notes is None or not (no_grammars or (status == HTTPStatus.OK and notes.written)):
            raise RehearsalError(
                last_words(log_of(server.address)) or f"a completion was answered {reply!r:.200}"
            )
        if words := last_words(log_of(server.address)):
            raise RehearsalError(words)


def _complete(server: Server, fields: dict[str, object]) -> tuple[int, bytes]:
    try:
        return server.request("POST", "/v1/completions", json.dumps(fields))
    except NO_ANSWER as error:
        raise RehearsalError(
            last_words(log_of(server.address)) or f"it gave no answer: {error}"
        ) from None
