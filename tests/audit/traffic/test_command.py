"""`audit --requests`, from the command line."""

import json
import shlex

import pytest
from logged_requests import CANARY, EVERY_API, chat, tool, with_schema
from releases import NEW_VLLM
from typer.testing import CliRunner

from thinkcheck.cli.app import app
from thinkcheck.core.errors import InputError

QWEN3 = ["--", "vllm", "serve", "Qwen/Qwen3-8B", "--reasoning-parser", "qwen3"]
HERMES = ["--enable-auto-tool-choice", "--tool-call-parser", "hermes"]
REPORTS = {"--json": "out.json", "--html": "out.html", "--markdown": "out.md", "--junit": "out.xml"}


def invoke(*words):
    return CliRunner().invoke(app, ["audit", *map(str, words), *QWEN3])


def test_a_dry_run_sums_up_the_log(write_log):
    path = write_log(chat(), "{", chat(stream=True), chat())
    log = json.loads(invoke("--dry-run", "--requests", path).stdout)["log"]
    shapes = [(shape["line"], shape["stream"], shape["requests"]) for shape in log["shapes"]]
    assert (log["requests"], log["unread_lines"], shapes) == (3, 1, [(1, False, 2), (3, True, 1)])


def test_no_report_overwrites_the_log(write_log):
    path = write_log(chat())
    done = invoke("--requests", path, "--markdown", path)
    assert isinstance(done.exception, InputError)
    assert "name another file" in str(done.exception)
    assert json.loads(path.read_text()) == chat()


@pytest.mark.engines
def test_only_a_streamed_tool_request_with_stop_fails_qwen3(
    cli, engine_python, models, write_log, tmp_path
):
    """Each run costs a start of vLLM, so it keeps only the log's own cases."""
    engine = ["--python", engine_python(NEW_VLLM), "--model-path", models / "qwen3", "-k", "log-"]
    reports = [word for pair in REPORTS.items() for word in pair]

    def audit(*lines, tool_flags=HERMES):
        words = [*engine, *reports, "--requests", write_log(*lines), *QWEN3, *tool_flags]
        done = cli("audit", *words, cwd=tmp_path)
        written = [(tmp_path / name).read_text() for name in REPORTS.values()]
        assert CANARY not in "".join([done.output, *written])
        return done, json.loads(written[0])

    with_stop = chat(tools=[tool()], stop=["\nObservation:"])
    safe = [chat(), chat(**with_schema()), EVERY_API["chat"], with_stop, f'{{"{CANARY}']
    done, _ = audit(*safe)
    assert done.exit_code == 0, done.output
    assert "log.jsonl:5: not JSON" in done.stdout

    done, stored = audit(*safe, with_stop | {"stream": True})
    [finding] = stored["findings"]
    assert (done.exit_code, finding["id"]) == (1, "vllm-call-behind-a-stop-string")
    assert (finding["affects"], finding["share"]) == ("default", 0.2)

    [failure, *_] = (row for row in stored["results"] if row["status"] == "fail")
    repeated = cli(*shlex.split(failure["command"])[1:], cwd=tmp_path)
    assert repeated.exit_code == 1
    assert "Not safe for 20% of the logged requests" in repeated.stdout

    done, stored = audit(chat(tools=[tool()]), tool_flags=[])
    assert done.exit_code == 1
    assert "needs a tool parser" in json.dumps(stored["results"])
