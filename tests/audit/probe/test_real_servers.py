import json
import re
import subprocess
from pathlib import Path

import pytest
from local_servers import llama_server, ollama
from probe_model import PROSE
from server_matrix import write_matrix

from thinkcheck.audit.probe.experiment import probe
from thinkcheck.reports.results_file import read_run

pytestmark = pytest.mark.engines

GUIDE = Path(__file__).parents[3] / "docs/probe.md"
OFF = {("thinking-off", "schema"), ("thinking-off-streamed", "schema")}


@pytest.fixture(scope="module")
def matrix(cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrix")
    write_matrix(folder, cache)
    return {path.stem: read_run(path) for path in folder.iterdir()}


def failures(run):
    return {(result.case, result.check) for result in run.results if result.failed}


@pytest.mark.parametrize("api", ["openai-api", "ollama-api"])
@pytest.mark.parametrize(
    ("server", "expected"),
    [
        ("0.20.2-gemma4", OFF),
        ("0.20.2-qwen3.5", OFF),
        ("0.24.0-gemma4", set()),
        ("0.24.0-qwen3.5", OFF),
    ],
)
def test_ollama_ignores_the_schema_only_where_it_is_known_to(matrix, server, expected, api):
    run = matrix[f"ollama-{server}-{api}"]
    assert failures(run) == expected
    assert all(r.status != "skip" for r in run.results if r.case.startswith("thinking-on"))


def test_llama_server_holds_in_every_mode(matrix):
    runs = [run for name, run in matrix.items() if name.startswith("llama.cpp-")]
    assert [run.exit_status for run in runs] == [0, 0]
    for run in runs:
        assert all(r.status == "pass" for r in run.results if r.case.startswith("thinking-on"))


@pytest.mark.parametrize("family", ["qwen3", "gemma4"])
def test_llama_server_without_chat_parsing_is_caught(cli, cache, family):
    with llama_server(cache, family, "--skip-chat-parsing") as url:
        done = cli("probe", url)
    assert done.exit_code == 1
    assert "marker leaked" in done.stdout


def test_the_guides_command_finds_the_fault_and_its_curl_command_repeats_it(cli, cache, tmp_path):
    [command] = re.findall(r"^thinkcheck (probe .*)", GUIDE.read_text("utf-8"), re.MULTILINE)
    with ollama(cache, "0.20.2") as url:
        command = re.sub(r"http://\S+", url, command).replace("probe.html", str(tmp_path / "page"))
        done = cli(*command.split(), "--json", tmp_path / "r.json")
        first = next(result for result in read_run(tmp_path / "r.json").results if result.failed)
        reply = subprocess.check_output(f"{first.command} --noproxy '*'", shell=True)
    assert done.exit_code == 1
    assert "not enforced" in done.stdout
    assert json.loads(reply)["choices"][0]["message"]["content"] == PROSE


def test_valid_json_that_no_grammar_produced_does_not_pass(cache):
    with ollama(cache, "0.20.2", answer='{"code": "0123456789abcdef"}') as url:
        run = probe(url, model="gemma4")
    assert failures(run) == OFF


def test_a_reply_that_runs_out_of_tokens_is_inconclusive(cache):
    with llama_server(cache, "qwen3") as url:
        run = probe(url, extra_body='{"max_tokens": 1}')
    assert {result.status for result in run.results} == {"skip"}
    assert "ran out of tokens" in run.unfinished[0]
