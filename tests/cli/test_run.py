import importlib.util
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from running import PROPOSED, ROOT, SHIPPED, a_case, write_cases
from samples import FAMILIES

EMBEDDED = ("--tokenizers", "embedded")
MISBEHAVING = """\
import os, pathlib, sys, time
from thinkcheck.engines.builtin import subject
from thinkcheck.parsers import Qwen3Parser

subject.REPLAY_SECONDS = {patience}

class Odd(Qwen3Parser):
    def is_reasoning_end(self, ids):
        if "Answer in JSON" in self.decode(ids):
            {action}
        return super().is_reasoning_end(ids)
"""


@pytest.mark.slow
def test_with_none_named_every_registered_parser_passes_on_its_families(cli, tmp_path):
    env = {"HF_HUB_OFFLINE": "1", "COLUMNS": "80"}
    # `make report` runs the other cases.
    done = cli("run", "--verbose", "-k", "/thinking-o", "--json", tmp_path / "r.json", env=env)
    assert done.exit_code == 0
    stored = json.loads((tmp_path / "r.json").read_text())
    assert set(stored["families"]) == set(FAMILIES)
    assert {row["status"] for row in stored["results"]} == {"pass"}
    matrix = done.stdout.partition("\n\n")[0]
    assert max(map(len, matrix.splitlines())) <= 80 and "\x1b" not in done.output


@pytest.mark.parametrize(
    ("parser", "told", "case"),
    [(SHIPPED, "schema never enforced", "thinking-off"), (PROPOSED, "too early", "thinking-on")],
)
def test_one_bug_is_one_paragraph_with_a_command_that_replays_it(cli, parser, told, case):
    done = cli("run", "--parser", parser, *EMBEDDED)
    assert done.exit_code == 1
    assert done.stdout.count(f"Parser on gemma4: {told}") == 1
    paragraph = done.stdout.partition(told)[2]
    assert f"gemma4/{case}" in paragraph and "<|turn>model⏎" in paragraph
    command = next(line for line in paragraph.splitlines() if "thinkcheck explain" in line)
    replay = subprocess.run(
        f"{sys.executable} -m {command}", shell=True, capture_output=True, text=True
    )
    assert replay.returncode == 1 and told in replay.stdout


def test_explain_shows_each_token_with_phase_slot_and_mask(cli):
    done = cli("explain", "gemma4/thinking-on", *EMBEDDED)
    rows = [line.split()[2:] for line in done.stdout.splitlines()]
    assert ["<channel|>", "marker", "3", "1", "free", "-"] in rows
    assert ['{"', "answer", "3", "2", "masked", "advanced"] in rows
    assert done.exit_code == 0


@pytest.mark.parametrize(
    ("kind", "row"),
    [
        ("parsers", "gpt-oss"),
        ("families", "smollm2"),
        ("cases", "gemma4/thinking-off[false]"),
        ("checks", "no-delimiter"),
    ],
)
def test_list(cli, kind, row):
    assert row in [line.split()[0] for line in cli("list", kind).stdout.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --parser qwen", "unknown parser `qwen`; did you mean `qwen3`?"),
        ("run --family gema4", "did you mean `gemma4`?"),
        ("run --check promt", "did you mean `prompt`?"),
        ("run --parser gone.py:P", "gone.py: no such file"),
        ("run --parser gone:P", "No module named 'gone'"),
        ("run --parser syntax.py:P", "syntax.py:2: SyntaxError"),
        ("run --parser exits.py:P", "exits.py:1: SystemExit"),
        ("run --parser plain:Q", "plain has no `Q`"),
        ("run --parser plain.py:P", "give --family"),
        ("run --parser plain.py:Typo", "did you mean `qwen3`?"),
        ("run --parser plain.py:P --json plain.py", "it exists, and is no results file"),
        ("run -k nothing-has-this", "nothing is selected"),
        ("run --cases gone.yaml", "gone.yaml: no such file"),
        ("run --tokenizers fake", "auto, real, embedded"),
        ("run --model qwen3", "FAMILY=PATH"),
        ("run --chat-template plain.py", "name it with --family"),
        ("explain qwen3/thinking-of", "did you mean `qwen3/thinking-o"),
        ("explain qwen3", "FAMILY/CASE"),
    ],
)
def test_bad_input_is_one_message_and_exit_2(cli, tmp_path, arguments, message):
    (tmp_path / "syntax.py").write_text("\nclass P(:\n")
    (tmp_path / "exits.py").write_text("raise SystemExit(0)\n")
    (tmp_path / "plain.py").write_text(
        "class P:\n    is_reasoning_end = None\nclass Typo(P):\n    families = ('qwen-3')\n"
    )
    done = cli(*arguments.split(), cwd=tmp_path)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr and done.stderr.count("\n") == 1


def test_a_backend_that_is_not_installed_comes_with_its_install_command(cli, tmp_path):
    if importlib.util.find_spec("xgrammar"):
        (tmp_path / "xgrammar.py").write_text("raise ImportError('hidden')")
    done = cli("run", "--backend", "xgrammar", cwd=tmp_path)
    assert done.exit_code == 2 and "pip install xgrammar" in done.stderr


def test_case_text_stays_text_in_the_terminal(cli, tmp_path):
    case = a_case(
        why="[bold]x[/] \x1b[2J\n::error::y", expect={"is_reasoning_end": True, "content": "?"}
    )
    path = write_cases(tmp_path / "c.yaml", "qwen3", case)
    for command in (["run"], ["explain", "qwen3/mine"]):
        done = cli(*command, "--cases", path, *EMBEDDED)
        assert "[bold]x[/] \\x1b[2J⏎::error::y" in done.stdout and "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("while True: pass", "it hangs: odd.py:10: no answer"),
        ("sum(range(10**12))", "it hangs, in a call that cannot be interrupted"),
        ("sys.exit(0)", "odd.py:10: SystemExit"),
        ("os._exit(0)", "its process exits with status 0"),
        ("os.kill(os.getpid(), 9)", "killed by SIGKILL"),
    ],
)
@pytest.mark.slow
def test_a_parser_that_hangs_or_exits_is_named_and_the_results_are_kept(
    cli, tmp_path, action, cause
):
    (tmp_path / "odd.py").write_text(MISBEHAVING.format(action=action, patience=2))
    arguments = (
        "run --parser odd.py:Odd --parser gpt-oss --parser qwen3.5 --check prompt --json r.json"
    )
    assert cli(*arguments.split(), *EMBEDDED, cwd=tmp_path).exit_code == 1
    rows = json.loads((tmp_path / "r.json").read_text())["results"]
    error = next(
        row for row in rows if row["case"] == "system-prompt-on" and row["status"] == "error"
    )
    assert error["parser"] == "Odd" and cause in error["message"]
    assert any(row["status"] == "pass" for row in rows if row["parser"] == "Odd")
    assert {row["status"] for row in rows if row["parser"] != "Odd"} == {"pass", "skip"}
    assert {row["parser"] for row in rows if "not asked again" in row["message"]} <= {"Odd"}
    if "SystemExit" not in cause:  # it is given up, and only once, though two processes ask it
        assert [row for row in rows if row["status"] == "error"] == [error]


def test_a_parser_that_prints_is_named_once_and_does_not_spoil_the_report(cli, tmp_path):
    (tmp_path / "odd.py").write_text(MISBEHAVING.format(action="print('chatter')", patience=10))
    done = cli("run", "--parser", "odd.py:Odd", "--check", "prompt", *EMBEDDED, cwd=tmp_path)
    assert done.exit_code == 0 and "chatter" not in done.stdout
    assert done.stderr.count("Odd prints, first on qwen3/system-prompt-on: ‹chatter") == 1


def test_ctrl_c_leaves_the_old_report_and_no_child(tmp_path):
    action = "pathlib.Path('p').write_text(str(os.getpid())); os.rename('p', 'pid'); time.sleep(99)"
    (tmp_path / "odd.py").write_text(MISBEHAVING.format(action=action, patience=99))
    (tmp_path / "r.json").write_text(old := '{"format": 1, "results": []}')
    command = [
        sys.executable,
        "-m",
        "thinkcheck",
        "run",
        "--parser",
        "odd.py:Odd",
        "--json",
        "r.json",
    ]
    with subprocess.Popen(
        [*command, *EMBEDDED],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "pid").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert [path.read_text() for path in tmp_path.glob("*.json*")] == [old]
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "thinkcheck", "--help"]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in imported
    assert imported.isdisjoint(
        {"transformers", "pydantic", "httpx", "jinja2", "llguidance", "yaml"}
    )
