"""The audit of real commands, on the real vLLM."""

import re
import shlex
from pathlib import Path

import pytest
from running import embedded_model

from thinkcheck.audit.verdicts import judge
from thinkcheck.engines.remote import RemoteEngine
from thinkcheck.engines.workers.serve_command import Serving
from thinkcheck.errors import InputError

pytestmark = pytest.mark.engines

GUIDE = (Path(__file__).parents[2] / "docs/operators.md").read_text()


def guides_command():
    text = re.search(r"-- (vllm serve google.*?)\n```", GUIDE, re.DOTALL)[1]
    return shlex.split(text.replace("\\\n", ""))


@pytest.fixture(scope="module")
def old_vllm(engine_python):
    engine = RemoteEngine("vllm", engine_python("vllm==0.19.0"))
    yield engine
    engine.close()


def read(engine, command):
    return engine.worker.call("adapter", "read_command", shlex.split(command))


def test_the_guides_command_is_never_enforced_on_the_old_vllm(cli, engine_python, models):
    flags = ("--python", engine_python("vllm==0.19.0"), "--model-path", models / "gemma4")
    done = cli("audit", *flags, "--", *guides_command())
    assert done.exit_code == 1
    assert "thinking off  FAIL  schema never enforced" in done.stdout
    assert done.stdout in GUIDE


def test_the_guides_command_is_enforced_on_the_new_vllm(cli, engine_python, tmp_path):
    embedded_model("gemma4").save(tmp_path)
    flags = ("--python", engine_python("vllm==0.35.0"), "--model-path", tmp_path)
    done = cli("audit", *flags, "--", *guides_command())
    assert (done.exit_code, done.stdout.count(" ok ")) == (0, 3), done.output


def test_flags_are_read_as_vllm_reads_them(old_vllm, tmp_path):
    config = tmp_path / "serve.yaml"
    config.write_text("model: org/model\nreasoning-parser: granite\nchat-template: own.jinja\n")
    command = read(
        old_vllm,
        f"--config {config} --reasoning_parser=qwen3 --revision v2 --from-the-future 1 "
        "--structured-outputs-config.enable_in_reasoning true -tp 8 "
        """--speculative-config '{"method": "ngram", "num_speculative_tokens": 2}'""",
    )
    assert command.serving == Serving(
        "qwen3", enable_in_reasoning=True, drafts=2, asynchronous=False
    )
    assert (command.tokenizer, command.chat_template) == ("org/model@v2", "own.jinja")
    assert command.unknown == ("--from-the-future",)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("--reasoning-parser qwen3", "names no model"),
        ("m --config absent.yaml", "absent.yaml"),
        ("m --default-chat-template-kwargs '{oops'", "--default-chat-template-kwargs"),
        ("m --default-chat-template-kwargs '[1]'", "must be a JSON object"),
        ("""m --structured-outputs-config '{"backend": "other"}'""", "backend"),
        ("""m --speculative-config '{"num_speculative_tokens": -1}'""", "from 1 to 64"),
    ],
)
def test_a_command_that_cannot_start_is_bad_input(old_vllm, command, message):
    with pytest.raises(InputError, match=message):
        read(old_vllm, command)


@pytest.mark.parametrize(
    ("serving", "holds", "effect"),
    [
        (Serving("qwen3"), True, "enforced"),
        (Serving(), False, "too early: schema forced onto reasoning"),
        (Serving("qwen3", enable_in_reasoning=True), True, "so the model cannot think"),
        (Serving("qwen3", drafts=2), False, "schema never enforced, with 2 draft tokens"),
        (Serving("qwen3", drafts=1, asynchronous=False), False, "enforced, with 1 draft token"),
    ],
)
def test_the_verdict_follows_the_flags(old_vllm, serving, holds, effect):
    verdicts = judge(old_vllm, embedded_model("qwen3"), serving)
    assert verdicts["true"].holds == holds
    assert verdicts["true"].effect.endswith(effect)
    assert verdicts["false"].holds
