"""`thinkcheck fuzz`, as it is typed."""

import re
import shlex
import signal
import subprocess
import sys

import pytest
from guides import blocks, commands, shell
from releases import NEW_VLLM, folder_name
from running import ROOT, SHIPPED

PAGE = "docs/fuzzing.md"
FUZZ, RUN, ON_AN_ENGINE = commands(PAGE)
EMBEDDED = ("--tokenizers", "embedded")


def test_the_guides_commands_write_its_file_and_fail_on_it(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    done = shell(FUZZ, tmp_path)
    assert done.returncode == 1
    assert "FAIL  With thinking off, the schema is never enforced" in done.stdout
    assert "Not varied: " in done.stdout and re.search("Not checked: .*no-delimiter", done.stdout)
    assert "40 of 40 examples" in done.stderr
    written = [path.read_text().partition("\n")[2] for path in (tmp_path / "fuzzed").iterdir()]
    assert blocks(PAGE, "yaml")[0] in written
    assert {path.name for path in tmp_path.iterdir()} == {"examples", "fuzzed"}
    assert shell(RUN, tmp_path).returncode == 1


@pytest.mark.slow
def test_a_right_command_passes_and_leaves_nothing_behind(cli, tmp_path):
    command = shlex.join(["node", str(ROOT / "examples/qwen3_parser.js")])
    done = cli(
        "fuzz", "--parser-command", command, "--examples=20", "--seed=0", *EMBEDDED, cwd=tmp_path
    )
    assert (done.exit_code, list(tmp_path.iterdir())) == (0, [])
    assert "No failures in 20 examples, with --seed 0." in done.stdout


@pytest.mark.parametrize(
    ("parser", "status", "files"),
    [(SHIPPED, 1, True), pytest.param("gemma4", 2, False, marks=pytest.mark.slow)],
)
def test_ctrl_c_keeps_what_was_found_and_is_no_pass(parser, status, files, tmp_path):
    words = ["fuzz", "--parser", parser, "--examples=1000", "--seed=1", *EMBEDDED]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "thinkcheck", *words],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` ignores it
        **pipes,
    ) as it:
        it.stderr.readline()
        it.send_signal(signal.SIGINT)
        stdout, stderr = it.communicate()
    assert (it.returncode, any(tmp_path.glob("fuzzed/*.yaml"))) == (status, files)
    assert "it was interrupted" in stdout and "Traceback" not in stderr


def test_a_file_in_the_place_of_the_folder_is_refused_at_once(cli, tmp_path):
    (tmp_path / "taken").write_text("mine")
    done = cli("fuzz", "--out", tmp_path / "taken")
    assert (done.exit_code, (tmp_path / "taken").read_text()) == (2, "mine")
    assert "cannot write there" in done.stderr


@pytest.mark.engines
def test_on_a_real_engine_known_bugs_are_named_and_get_no_file(engine_python, tmp_path):
    (tmp_path / folder_name(NEW_VLLM)).symlink_to(engine_python(NEW_VLLM).parents[1])
    done = shell(f"{ON_AN_ENGINE} --check split --tokenizers embedded", tmp_path)
    assert (done.returncode, list(tmp_path.glob("fuzzed/*"))) == (1, []), done.stdout
    assert "KNOWN vllm-" in done.stdout and "No new failures" in done.stdout
