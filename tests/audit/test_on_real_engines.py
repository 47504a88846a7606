"""The audit of real commands, on the real engines."""

import json
import shlex
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from guides import blocks, commands
from releases import NEW_SGLANG, NEW_VLLM, OLD_SGLANG, OLD_VLLM, label, version
from running import embedded_model

from thinkcheck.audit.auditor import Auditor
from thinkcheck.audit.deployments.reading import from_words
from thinkcheck.audit.local_files import LocalFiles
from thinkcheck.audit.options import AuditOptions
from thinkcheck.audit.served_model import ServedModel, load_model
from thinkcheck.audit.setup import read_command
from thinkcheck.core.errors import InputError
from thinkcheck.core.results import KEY_FIELDS
from thinkcheck.engines.registry import start_engine
from thinkcheck.engines.worker.serve_command import ServerConfig
from thinkcheck.findings.known_failures import KnownFailures
from thinkcheck.suite.family import load_families

pytestmark = pytest.mark.engines

GUIDE = "docs/operators.md"
QWEN3 = "vllm serve Qwen/Qwen3-8B --reasoning-parser qwen3"
CALLING = f"{QWEN3} --enable-auto-tool-choice --tool-call-parser"
NGRAM = '{"method": "ngram", "num_speculative_tokens": 2}'
SECRET = "sk-not-to-be-shown"


@pytest.fixture
def audit(cli, engine_python, cache, tmp_path):
    """On a stand-in tokenizer unless it gets a folder. The tests' cache is the audit's."""

    def run(spec, model, words):
        engine_python(spec)
        if isinstance(model, str):
            embedded_model(model).save(model := tmp_path / "model")
        options = ["--model-path", model, "--json", "out.json"]
        options += (
            [] if "--release" in words or "--file" in words else ["--release", spec.split("==")[1]]
        )
        variables = {"THINKCHECK_CACHE": str(cache), "VLLM_API_KEY": SECRET}
        done = cli("audit", *options, *shlex.split(words), cwd=tmp_path, env=variables)
        assert done.exit_code in (0, 1), done.output
        text = (tmp_path / "out.json").read_text()
        assert SECRET not in done.output + text
        stored = json.loads(text)
        failures = [row for row in stored["results"] if row["status"] in ("fail", "error")]
        return SimpleNamespace(**vars(done), **stored, failures=failures)

    return run


def guides_words():
    return commands(GUIDE)[0].removeprefix("thinkcheck audit ")


def step_for(effect, screen):
    """The next step that the screen shows for the first finding with these words."""
    return screen[screen.index(effect) :].partition("→")[2].splitlines()[0].strip()


def assert_never_enforced_with_its_fix(done):
    assert done.exit_code == 1
    bypass = next(f for f in done.findings if f["id"] == "vllm-gemma4-thinking-off")
    assert "never enforced" in bypass["title"]
    assert bypass["title"] in done.stdout
    assert bypass["fixed_in"] in done.stdout


def test_the_guides_command_is_never_enforced_and_the_plugin_cures_that(audit, models, tmp_path):
    done = audit(OLD_VLLM, models / "gemma4", f"--fix fixed {guides_words()}")
    assert_never_enforced_with_its_fix(done)
    assert step_for("never enforced", done.stdout).startswith("tried: use the reference parser")
    assert "enable_in_reasoning" not in done.stdout + done.stderr + json.dumps(done.findings)
    assert len(done.stdout.splitlines()) <= 45
    for line in blocks(GUIDE, "text")[0].splitlines():
        assert all(part.strip() in done.stdout for part in line.split("…")), line

    command = (tmp_path / "fixed/command.txt").read_text()
    assert "--quantization fp8" in command
    again = audit(OLD_VLLM, models / "gemma4", f"-k gemma4/thinking-o -- {command}")
    gates = {row["case"]: row["status"] for row in again.results if row["check"] == "gate"}
    assert gates["thinking-on[true]"] == gates["thinking-off[false]"] == "pass"
    assert (again.exit_code, {row["parser"] for row in again.results}) == (0, {"thinkcheck"})


def test_a_compose_file_that_holds_it_gives_the_release(audit, tmp_path):
    [compose] = blocks(GUIDE, "yaml")
    (tmp_path / "compose.yaml").write_text(compose)
    (tmp_path / ".env").write_text(f"HF_TOKEN={SECRET}")
    words = commands(GUIDE)[1].removeprefix("thinkcheck audit ")
    done = audit(OLD_VLLM, "gemma4", f"{words} -k thinking-off")
    assert_never_enforced_with_its_fix(done)
    assert {row["engine"] for row in done.results} == {label(OLD_VLLM)}


def test_enable_in_reasoning_returns_the_json_as_reasoning(audit):
    flag = "--structured-outputs-config.enable_in_reasoning true"
    done = audit(OLD_VLLM, "qwen3", f"-k thinking-on -- {QWEN3} {flag}")
    assert done.exit_code == 1
    assert 'the client gets reasoning ‹{"city": "Oslo"}›, content nothing' in done.stdout


def test_qwen3_on_the_old_vllm_is_wrong_on_later_turns(audit):
    done = audit(OLD_VLLM, "qwen3", f"-k earlier-reasoning-key --strict -- {QWEN3}")
    assert done.exit_code == 1
    assert "With a closer earlier in the prompt" in done.stdout


def test_deepseek_with_another_models_switch_has_no_content(audit):
    done = audit(
        NEW_VLLM,
        "deepseek-v3.1",
        "-- vllm serve deepseek-ai/DeepSeek-V3.1 --reasoning-parser deepseek_v3 "
        """--tokenizer-mode slow --default-chat-template-kwargs '{"enable_thinking": true}'""",
    )
    assert done.exit_code == 1
    assert step_for("content nothing", done.stdout).startswith(
        """tried: set --default-chat-template-kwargs '{"thinking": true}'"""
    )
    assert "may change what clients get: --tokenizer-mode." in done.stdout
    assert "Not checked: tool calls" in done.stdout
    assert not [row for row in done.failures if row["check"] in ("calls", "forced")]


@pytest.mark.parametrize(
    ("spec", "command", "step"),
    [
        (
            NEW_VLLM,
            f"{CALLING} qwen3_xml --host 0.0.0.0 --api-key {SECRET}",
            "tried: set --tool-call-parser hermes",
        ),
        (
            NEW_SGLANG,
            "python -m sglang.launch_server --model-path Qwen/Qwen3-8B --reasoning-parser auto "
            "--tool-call-parser qwen3_coder",
            # It loses text that arrives in one step with a call, and the wrong parser does not.
            "cures this, but is not suggested: set --tool-call-parser qwen",
        ),
    ],
    ids=["vllm", "sglang"],
)
def test_a_wrong_tool_parser_comes_with_the_right_one(audit, models, spec, command, step):
    done = audit(spec, models / "qwen3", f"-- {command}")
    assert done.exit_code == 1
    assert step_for("call is lost", done.stdout).startswith(step)


def test_the_right_parsers_hold_on_a_plain_first_turn_and_an_ordinary_call(audit):
    done = audit(NEW_VLLM, "qwen3", f"-- {CALLING} hermes")
    assert done.exit_code == 0
    assert {f["id"]: f["condition"] for f in done.findings if f["affects"] != "rare"} == {
        "vllm-call-behind-a-stop-string": "stop",
        "vllm-null-switch": "enable_thinking: null",
    }
    plain = ("thinking-on[true]", "thinking-on[absent]", "thinking-off[false]")
    first_turns = [row for row in done.results if row["case"] in plain]
    assert {row["case"] for row in first_turns if row["check"] == "gate"} == set(plain)
    assert {row["status"] for row in first_turns} == {"pass"}
    calls = [row for row in done.results if row["check"] in ("calls", "forced")]
    assert sum(row["status"] == "pass" for row in calls) > 20
    failed = [row for row in calls if row in done.failures and not row.get("rare")]
    assert [(row["case"], row["finding"]) for row in failed] == [
        (f"stop-string-delays-text-of-a-call{setting}", "vllm-call-behind-a-stop-string")
        for setting in ("", "[absent]")
    ]


def test_a_nested_argument_on_qwen35_fails_only_the_clients_that_send_a_ref(audit, models):
    clients = "--client pydantic-ai --client langchain -k tool-call"
    command = f"{CALLING.replace('Qwen3-8B', 'Qwen3.5-9B')} qwen3_coder"
    done = audit(NEW_VLLM, models / "qwen3.5", f"{clients} -- {command}")
    assert done.exit_code == 1
    assert "Not safe for pydantic-ai. No failure for langchain," in done.stdout


def test_a_named_clients_tools_need_a_tool_parser_and_the_fix_has_one(audit, tmp_path):
    command = f"{QWEN3} --tensor_parallel_size=2 --api-key {SECRET}"
    done = audit(NEW_VLLM, "qwen3", f"--client langchain --fix fixed -- {command}")
    assert (done.exit_code, done.findings[0]["id"]) == (1, "missing-tool-parser")
    assert (tmp_path / "fixed/command.txt").read_text() == (
        f"{QWEN3} --tensor_parallel_size=2 --enable-auto-tool-choice --tool-call-parser hermes\n"
    )


def test_the_users_own_case_counts_whatever_it_sends(audit, tmp_path):
    case = {
        "id": "mine",
        "messages": [{"role": "user", "content": "Look."}],
        "tools": [{"type": "function", "function": {"name": "look", "parameters": {}}}],
        "request": {"stop": ["ABCDE"]},
        "reply": {"reasoning": "I will.", "tool_calls": [{"name": "look", "arguments": {"a": 1}}]},
    }
    (tmp_path / "mine.yaml").write_text(json.dumps({"format": 1, "cases": [case]}))
    done = audit(NEW_VLLM, "qwen3", f"--cases mine.yaml -k mine -- {CALLING} hermes")
    assert (done.exit_code, [f["affects"] for f in done.findings]) == (1, ["default"])
    assert "Not safe for your cases." in done.stdout


def test_a_template_that_refuses_a_tool_loop_is_replaced_by_the_engines_own(audit, models):
    command = "vllm serve deepseek-ai/DeepSeek-V3.1 --reasoning-parser deepseek_v3"
    done = audit(NEW_VLLM, models / "deepseek-v3.1", f"-- {command}")
    assert "examples/tool_chat_template_deepseekv31.jinja" in step_for("HTTP 400", done.stdout)


def test_the_older_sglang_gets_a_verdict(audit):
    command = "sglang serve --model-path Qwen/Qwen3-8B --reasoning-parser qwen3"
    done = audit(OLD_SGLANG, "qwen3", f"-k thinking-o -- {command}")
    assert {row["engine"] for row in done.results} == {label(OLD_SGLANG)}
    gates = {row["case"]: row["status"] for row in done.results if row["check"] == "gate"}
    assert gates["thinking-on[true]"] == gates["thinking-off[false]"] == "pass"


def test_a_model_of_no_family_is_onboarded_and_the_rust_front_end_is_used(audit, tmp_path):
    template = embedded_model("qwen3").template.text.replace("enable_thinking", "ponder")
    (tmp_path / "own.jinja").write_text(template)
    command = f"VLLM_USE_RUST_FRONTEND=1 {QWEN3} --chat-template own.jinja"
    done = audit(NEW_VLLM, "qwen3", f"-k later-turn -- {command}")
    assert "onboarded on the spot" in " ".join(done.stdout.split())
    assert {row["engine"] for row in done.results} == {f"vllm-rust {version(NEW_VLLM)}"}
    assert "pass" in {row["status"] for row in done.results}


@pytest.fixture(scope="module")
def engine(engine_python):
    python = engine_python(OLD_VLLM)
    with closing(start_engine("vllm", load_families(), python=python, variables={})) as engine:
        yield engine


@pytest.fixture
def read(engine, tmp_path_factory):
    def read(command, run_plugins=False):
        [deployment] = from_words(["vllm", "serve", *shlex.split(command)])
        local = LocalFiles(replace(deployment, is_typed=False), tmp_path_factory.mktemp("read"))
        return read_command(engine, local, run_plugins=run_plugins)

    return read


def test_flags_are_read_as_vllm_reads_them(read, tmp_path):
    config = tmp_path / "serve.yaml"
    config.write_text(
        f"model: org/model\nreasoning-parser: granite\napi-key: {SECRET}\nhost: 0.0.0.0\n"
    )
    command = read(
        f"--config {config} --reasoning_parser=qwen3 --revision v2 "
        "--structured-outputs-config.enable_in_reasoning true -tp 8 --trust-remote-code "
        """--speculative-config '{"method": "ngram", "num_speculative_tokens": 2}'""",
    )
    assert command.config == ServerConfig(
        "qwen3", enable_in_reasoning=True, drafts=2, exact_steps=True, asynchronous=False
    )
    assert (command.model, command.revision) == ("org/model", "v2")
    assert command.left_out == (
        "--api-key",
        "--host",
        "--tensor-parallel-size",
        "--trust-remote-code",
    )
    assert SECRET not in repr(command)


@pytest.mark.parametrize(
    ("flags", "fault"), [("", None), ("--speculative-config.num_speculative_tokens 2", "bypass")]
)
def test_drafts_are_tried_only_where_the_command_has_them(engine, read, flags, fault):
    command = read(f"m --reasoning-parser qwen3 {flags}")
    runner = Auditor(
        engine, command, ServedModel(embedded_model("qwen3")), AuditOptions(keyword="thinking-on")
    )
    [result] = runner.run_checks(command.config, "", {("thinking-on[true]", "gate", "chat")})
    assert (result.status, result.fault) == ("fail" if fault else "pass", fault)


@pytest.mark.parametrize(
    ("flags", "shows"), [("", False), ("--speculative-config.num_speculative_tokens 2", True)]
)
def test_tokens_follow_a_stop_string_only_where_the_command_has_drafts(
    engine, read, models, flags, shows
):
    command = read(f"m {flags}")
    served = load_model("m", str(models / "gpt-oss"), None, load_families())
    auditor = Auditor(engine, command, served, AuditOptions(keyword="stop-string-in"))
    run = auditor.summarize(auditor.run_checks(auditor.config, ""))
    found = {finding.id for finding in run.findings}
    assert ("vllm-harmony-text-past-a-stop-string" in found) == shows


def test_a_known_failure_in_a_case_that_the_command_cannot_serve_is_reported(
    engine, read, tmp_path
):
    command = read("m --reasoning-parser qwen3")  # this release needs a flag for a budget
    served = ServedModel(embedded_model("qwen3"))
    auditor = Auditor(engine, command, served, AuditOptions(keyword="budget"))
    run = auditor.summarize(auditor.run_checks(command.config, ""))
    skip = next(r for r in run.results if r.check == "split" and "budget needs" in r.message)
    entry = dict(zip(KEY_FIELDS, skip.key, strict=True)) | {"backend": "*", "reason": "a bug"}
    (file := tmp_path / "known.yaml").write_text(
        json.dumps({"format": 1, "known_failures": [entry]})
    )
    [sentence] = KnownFailures.load(file).apply(run).unchecked_entries
    assert "can no longer be checked" in sentence and "budget needs" in sentence


def test_a_parser_that_vllm_implies_is_the_one_in_the_results(engine, read):
    config = engine.detect_parsers(read("openai/gpt-oss-20b").config, embedded_model("gpt-oss"))
    assert config.reasoning_parser == "openai_gptoss"


def test_a_broken_config_is_not_quoted(read, tmp_path):
    (tmp_path / "serve.yaml").write_text(f"port: 1\napi-key: *{SECRET}\n")
    with pytest.raises(InputError, match=r"serve\.yaml:2: this is not valid YAML$"):
        read(f"m --config {tmp_path / 'serve.yaml'}")


def test_a_plugin_runs_only_when_that_is_asked_for(read, tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    command = f"m --tool-parser-plugin {tmp_path / 'mine.py'}"
    with pytest.raises(InputError, match="add --run-plugins"):
        read(command)
    assert not (tmp_path / "ran").exists()
    read(command, run_plugins=True)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("--reasoning-parser qwen3", "names no model"),
        ("m --config absent.yaml", "absent.yaml"),
        ("m --enable-auto-tool-choice", "needs --tool-call-parser"),
        ("m --default-chat-template-kwargs '{oops'", "--default-chat-template-kwargs"),
        ("m --default-chat-template-kwargs '[1]'", "must be a JSON object"),
        ("""m --structured-outputs-config '{"backend": "other"}'""", "backend"),
        ("""m --speculative-config '{"num_speculative_tokens": -1}'""", "from 1 to 64"),
        ("m --reasoning-parsr qwen3", "no flag --reasoning-parsr; did you mean `--reasoning-p"),
        ("m --port 1 stray", "a value that belongs to no flag"),
        ("m --gpu-memory-utilization 1.5", "gpu_memory_utilization: .* less than or equal to 1"),
        ("m --quantization awk", "no method `awk`"),
        ("m --enable-log-outputs", "requires --enable-log-requests"),
        ("m --max-num-seqs 64 --max-num-batched-tokens 32", "must be greater than or equal"),
        ("m --speculative-config.method egle", "method: Input should be"),
        ("m --speculative-config.num_tokens 2", "no key `num_tokens`"),
        (f"m --async-scheduling --speculative-config '{NGRAM}'", "async scheduling is only"),
        ("m --data-parallel-hybrid-lb --data-parallel-external-lb", "Cannot use"),
        ("m --skip-tokenizer-init", "no chat API"),
    ],
)
def test_a_command_that_cannot_start_is_bad_input(read, command, message):
    with pytest.raises(InputError, match=message):
        read(command)


@pytest.mark.parametrize(
    "flags",
    [
        "-tp 6 -pp 2 --max-model-len 1M --quantization awq --kv-cache-dtype fp8 --enable-lora",
        "--max-num-seqs 4096 --no-enable-chunked-prefill --long-prefill-token-threshold 4096",
        "--speculative-config.method eagle3 --speculative-config.model a/b --async-scheduling",
    ],
)
def test_a_command_is_not_refused_for_lack_of_a_gpu_or_of_weights(read, flags):
    assert read(f"m {flags}").model == "m"


def test_the_servers_own_default_decides_which_cases_send_no_switch(engine, read):
    command = read(
        "m --reasoning-parser qwen3 --default-chat-template-kwargs.enable_thinking false"
    )
    options = AuditOptions(keyword="thinking-off[absent]")
    auditor = Auditor(engine, command, ServedModel(embedded_model("qwen3")), options)
    assert [case.server_default for case in auditor.cases] == ["false"]
    assert {result.status for result in auditor.run_checks(auditor.config, "")} == {"pass"}


def test_sglang_judges_its_own_command(engine_python):
    refused = {
        "--reasoning-parsr qwen3": "no flag --reasoning-parsr",
        "--tp 3 --nnodes 2": "divisible by number of nodes",
        "--speculative-algorithm EGLE": "Unknown speculative algorithm",
        "--mem-fraction-static 1.5": "at most 1",
        "--chat-template chatml": "cannot read the chat template",
    }
    python = engine_python(NEW_SGLANG)
    with closing(start_engine("sglang", {}, python=python, variables={})) as sglang:
        valid = "m --tp 16 --nnodes 2 --page-size 64 --speculative-algorithm NEXTN"
        assert sglang.read_command(valid.split()).config.drafts == 3
        for flags, cause in refused.items():
            with pytest.raises(InputError, match=cause):
                sglang.read_command(["m", *flags.split()])
