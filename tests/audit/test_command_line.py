import pytest

from thinkcheck.audit.command_line import interpreter_beside, split_command
from thinkcheck.errors import InputError


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("vllm serve", "vllm"),
        ("CUDA_VISIBLE_DEVICES=0 uv run /opt/bin/vllm serve", "/opt/bin/vllm"),
        ("python3 -m vllm.entrypoints.openai.api_server", "python3"),
    ],
)
def test_the_arguments_follow_the_program(command, program):
    assert split_command([*command.split(), "--model", "m"]) == (program, ["--model", "m"])


@pytest.mark.parametrize("command", ["vllm", "vllm chat m", "sglang serve m", "serve vllm"])
def test_another_command_is_refused(command):
    with pytest.raises(InputError, match="thinkcheck audit -- vllm serve MODEL"):
        split_command(command.split())


def test_the_interpreter_is_that_of_the_installed_command(tmp_path, monkeypatch):
    for name in ("vllm", "python"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert interpreter_beside("vllm") == tmp_path.resolve() / "python"
    assert interpreter_beside("absent/vllm") is None


def test_with_no_vllm_the_audit_says_how_to_get_one(cli):
    done = cli("audit", "--", "absent/vllm", "serve", "org/model")
    assert done.exit_code == 2
    assert "thinkcheck env create vllm==" in done.stderr
