"""SGLang's own HTTP server around the scripted model, as a plain client sees it."""

import json
import os
import select
import signal
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from releases import NEW_SGLANG
from running import embedded_model

from thinkcheck.core.errors import DriverError, SubjectError
from thinkcheck.core.exchange import Drafting, Script
from thinkcheck.engines.registry import start_engine
from thinkcheck.engines.worker.script_store import ScriptedRequest, ScriptStore
from thinkcheck.engines.worker.serve_command import ServerConfig

pytestmark = pytest.mark.engines

CHAT = "/v1/chat/completions"
MESSAGES = [{"role": "user", "content": "Hi"}]
THOUGHT = "<think>Let me see.</think>"
SCHEMA = {"type": "object", "properties": {"code": {"enum": ["x"]}}, "required": ["code"]}
JSON_FORMAT = {"type": "json_schema", "json_schema": {"name": "answer", "schema": SCHEMA}}


class Client:
    def __init__(self, engine, model):
        self._worker, self._folder, self._model = engine.worker, engine.folder(model), model

    def serve(self, **flags):
        serving = replace(ServerConfig("qwen3", "qwen"), **flags)
        return self._worker.call("adapter", "serve", self._folder, serving, set_up=True)

    def log_tail(self, address):
        return self._worker.call("adapter", "log_tail", address)

    def script(self, text, **steps):
        ids = tuple(self._model.encode(text))
        texts = tuple(self._model.decode([token]) for token in ids)
        return Script((), ids, texts, self._folder.stop_ids[0], **steps)

    def ask(self, address, scripted_request, route=CHAT, **fields):
        script_store = ScriptStore(address.script_store)
        with script_store.post(scripted_request) as temperature:
            sampling = {"temperature": temperature}
            reply = post(address, route, options=sampling, **sampling, **fields)
            return reply, script_store.read_trace(temperature)


def post(address, route, **fields):
    body = json.dumps({"model": "scripted", "messages": MESSAGES, "max_tokens": 99, **fields})
    request = urllib.request.Request(
        address.url + route, body.encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return response.read().decode()


def message(reply):
    return json.loads(reply)["choices"][0]["message"]


def servers_of(worker):
    children = Path(f"/proc/{worker.pid}/task/{worker.pid}/children").read_text()
    return [os.pidfd_open(int(pid)) for pid in children.split()]


def ends(process):
    return bool(select.select([process], [], [], 60)[0])


@pytest.fixture(scope="module")
def engine(engine_python):
    engine = start_engine("sglang", {}, python=engine_python(NEW_SGLANG))
    yield engine
    engine.close()


@pytest.fixture(scope="module")
def client(engine):
    return Client(engine, embedded_model("qwen3"))


@pytest.mark.parametrize(
    "route", [CHAT, "/v1/completions", "/v1/responses", "/v1/messages", "/api/chat"]
)
def test_every_api_plays_the_script(client, route):
    script = client.script(THOUGHT + "Oslo")
    reply, trace = client.ask(
        client.serve(), ScriptedRequest(script), route, prompt="Hi", input="Hi", stream=False
    )
    assert "Oslo" in reply
    assert trace.written == script.ids


@pytest.mark.parametrize("flags", [{}, {"exact_steps": True}])
def test_chunks_never_merge_among_many_streams(client, flags):
    address, script = client.serve(**flags), client.script(THOUGHT + "It rains in Oslo today.")
    start = len(client.script(THOUGHT).output_ids)

    def deltas(temperature):
        events = post(address, CHAT, temperature=temperature, stream=True).split("data: ")[1:-1]
        found = (json.loads(event)["choices"][0]["delta"].get("content") for event in events)
        return tuple(filter(None, found))

    scripted_request = ScriptedRequest(replace(script, chunking=(start, 3)))
    with (
        ScriptStore(address.script_store).post(scripted_request) as temperature,
        ThreadPoolExecutor(16) as pool,
    ):
        seen = set(pool.map(deltas, [temperature] * 48))
    texts = script.output_texts[start:]
    assert seen == {("".join(texts[:3]), *texts[3:])}


@pytest.mark.parametrize("flags", [{}, {"drafts": 3}, {"backend": "llguidance"}])
def test_the_masks_start_after_the_closer_and_refuse_prose(client, flags):
    script = client.script(THOUGHT + "{Oslo", drafting=Drafting(3))
    _, trace = client.ask(
        client.serve(**flags), ScriptedRequest(script), response_format=JSON_FORMAT
    )
    *thought, brace, prose = [(t.masked, t.advanced, t.refused) for t in trace.tokens]
    assert set(thought[1:]) == {(False, False, False)}
    assert (brace, prose) == ((True, True, False), (True, False, True))
    assert any(token.slot == 2 for token in trace.tokens) == ("drafts" in flags)


def test_a_forced_call_is_spaced_as_its_grammar_wants(client):
    call = '<tool_call>\n{"name": "f", "arguments": {"code": "x"}}\n</tool_call>'
    tools = [{"type": "function", "function": {"name": "f", "parameters": SCHEMA}}]
    scripted_request = ScriptedRequest(client.script(THOUGHT + call))
    reply, _ = client.ask(client.serve(), scripted_request, tools=tools, tool_choice="required")
    [found] = message(reply)["tool_calls"]
    assert json.loads(found["function"]["arguments"]) == {"code": "x"}


def test_the_model_goes_on_with_its_answer_when_the_budget_is_spent(client):
    scripted_request = ScriptedRequest(
        client.script(THOUGHT + "Oslo"), resume_at=len(client.script(THOUGHT).output_ids)
    )
    address = client.serve(strict_thinking=True)
    reply, _ = client.ask(address, scripted_request, custom_params={"thinking_budget": 2})
    assert message(reply)["reasoning_content"] == scripted_request.script.output_texts[1]
    assert message(reply)["content"] == "Oslo"


def test_another_client_gets_the_default_script_within_its_schema(client):
    address = client.serve()
    assert not message(post(address, CHAT))["content"]
    scripted_request = ScriptedRequest(client.script(THOUGHT + "Oslo"))
    ScriptStore(address.script_store).set_defaults(((), scripted_request))
    reply = post(address, CHAT, response_format=JSON_FORMAT)
    assert json.loads(message(reply)["content"]) == {"code": "x"}


@pytest.mark.parametrize(
    ("api", "route", "status"), [("chat", "/v1", "pass"), ("ollama", "/api/chat", "fail")]
)
def test_the_probe_agrees_with_a_run(client, cli, every_api, tmp_path, api, route, status):
    address, closer = client.serve(), client.script("</think>").output_ids
    ScriptStore(address.script_store).set_defaults(
        (closer, ScriptedRequest(client.script("No."))),
        ((), ScriptedRequest(client.script(THOUGHT + "No."))),
    )
    done = cli("probe", address.url + route, "--json", tmp_path / "probe.json")
    probed = json.loads((tmp_path / "probe.json").read_text())["results"]
    enforced = {row["case"]: row["status"] for row in probed if row["check"] == "schema"}
    gates = [row["status"] for row in every_api if (row["api"], row["check"]) == (api, "gate")]
    assert gates == [status] * 3
    assert list(enforced.values()) == [status] * 6, done.output  # whole and streamed
    assert {row["status"] for row in probed if row["check"] == "switch"} >= {status}
    assert done.exit_code == (status == "fail")


def test_every_api_gets_verdicts(every_api):
    statuses = {}
    for row in every_api:
        statuses.setdefault(row["api"], set()).add(row["status"])
    assert "fail" in statuses.pop("ollama")
    assert statuses == {"chat": {"pass"}, "responses": {"pass"}, "messages": {"pass"}}


def test_a_server_that_dies_in_our_code_says_so_and_is_started_anew(client):
    address = client.serve()
    with pytest.raises(ConnectionError):
        client.ask(address, ScriptedRequest(None))
    with pytest.raises(
        DriverError, match=r"(?s)own code failed inside.*AttributeError.*scripted_model.py"
    ):
        client.log_tail(address)
    assert client.serve() != address


def test_a_flag_that_stops_the_server_is_no_moved_interface(client):
    with pytest.raises(SubjectError, match="does not start with these parsers: ValueError"):
        client.serve(reasoning_parser="unheard-of")


def test_no_server_outlives_a_killed_worker(client, engine):
    client.serve()
    servers = servers_of(engine.worker._process)
    engine.worker._process.leader.send_signal(signal.SIGKILL)
    assert servers
    assert all(map(ends, servers))
    engine.worker.stop()
