"""The plain client of an exported test reads what each API sends."""

import json
from textwrap import dedent, indent

import pytest
from api_replies import REPLY, WRITERS

from thinkcheck.reports.regression import for_server


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", ["chat", "messages", "responses"])
def test_it_reads_the_reasoning_the_content_and_the_calls(api, streamed):
    def fetch(route, body=None):
        return WRITERS[api](REPLY).text(streamed) if body else '{"data": [{"id": "model"}]}'

    names = {"json": json, "fetch": fetch, "ROUTE": "/"}
    reader = dedent(for_server._READERS[api]) + indent(dedent(for_server._RETURN), "    ")
    exec(dedent(for_server._EVENTS) + reader, names)
    reply = names["reply_to"]({"stream": streamed})
    assert (reply["reasoning"], reply["content"]) == (REPLY.reasoning, REPLY.content)
    calls = [(name, json.loads(arguments)) for name, arguments in reply["calls"]]
    assert calls == [(call.name, json.loads(call.arguments)) for call in REPLY.tool_calls]
