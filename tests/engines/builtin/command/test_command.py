"""What a command is sent, and what becomes of one that misbehaves."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
from running import a_case, failures, run, write_cases

from thinkcheck.core.errors import BreakdownError, InputError
from thinkcheck.engines.builtin import subject
from thinkcheck.engines.builtin.command import parser
from thinkcheck.engines.builtin.command.messages import ReplayMessage
from thinkcheck.engines.builtin.command.process import CommandProcess
from thinkcheck.reports.commands import command_needs, portable_command
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.options import Options, ParserCommand

SCRIPT = str(Path(__file__).with_name("scripted_command.py"))
RIGHT = "say(content=text, ended_at=0, unknown=1)"


def command(statement=RIGHT, **keys):
    me = {"protocol": 1, "name": "mine", "families": ["qwen3"], "offers": ["split", "boundary"]}
    return ParserCommand(
        shlex.join([sys.executable, "-IS", SCRIPT, json.dumps(me | keys), statement])
    )


@pytest.fixture
def cases(tmp_path):
    return [write_cases(tmp_path / "cases.yaml", "qwen3", a_case(), a_case(id="other"))]


def eventually(holds, seconds=10):
    deadline = time.monotonic() + seconds
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.01)
    return holds()


def all_ended(folder):
    def runs(note):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(note.stem)).status() != psutil.STATUS_ZOMBIE

    pid_files = list(folder.glob("*.pid"))
    return pid_files and eventually(lambda: not any(map(runs, pid_files)))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("time.sleep(60)", "it hangs: no answer after"),
        ("sys.exit(3)", "it exits with status 3"),
        ("os.kill(os.getpid(), 9)", "it was killed by SIGKILL"),
        ("print('loading', flush=True)", "it prints ‹loading›, which is no answer"),
        ("say(level='info')", "which is no answer"),
        ("os.write(1, b'\\xff\\n')", "which is no answer"),
        ("os.write(1, b'{}\\n{}\\n')", "it prints ‹{}⏎›, after its answer"),
        ("os.write(1, b'x' * 9_000_000)", "it answers without end"),
        ("say(ended_at=True)", "breaks the protocol, at `ended_at`"),
    ],
)
def test_a_breakdown_costs_one_error_and_leaves_no_process(
    cases, tmp_path, monkeypatch, statement, cause
):
    if "sleep" in statement:
        monkeypatch.setattr(subject, "REPLAY_SECONDS", 1)
    finished = run(
        command(f"note_pids({str(tmp_path)!r}); log('oh no'); {statement}"), case_paths=cases
    )
    (error,) = failures(finished)
    assert error.status == "error" and cause in error.message
    assert error.message.endswith("its stderr: ‹oh no›")
    (unfinished,) = finished.unfinished
    assert "7 checks could not be made" in unfinished and "‹oh no›" not in unfinished
    assert all_ended(tmp_path)


@pytest.mark.parametrize("script", ["sleep 60", "yes >&2", "exec <&- 2>&-; sleep 60"])
def test_a_command_that_does_not_read_cannot_block_the_run(script):
    with closing(CommandProcess(["sh", "-c", script])) as process:
        with pytest.raises(BreakdownError, match="it hangs"):
            process.exchange(b"x" * 1_000_000, 0.1)
        assert len(process.stderr) <= 4096


def test_a_line_longer_than_a_pipe_arrives_whole():
    line = b"x" * 1_000_000 + b"\n"
    with closing(CommandProcess(["cat"])) as process:
        assert [process.exchange(line, 10) for _ in range(2)] == [line, line]


def test_an_error_or_a_failure_shows_stderr_and_the_run_goes_on(cases):
    statement = "log('hm'); say(error='no') if replay['stream'] else say(content='x')"
    finished = run(mine := command(statement, offers=["split"]), case_paths=cases)
    found = [(r.check, r.status) for r in failures(finished)]
    assert found == [("split", "fail"), ("stream", "error")] * 2
    assert all(r.message.endswith("its stderr: ‹hm›") for r in failures(finished))
    assert finished.remarks == (
        "mine was not checked for prompt, no-delimiter, boundary, buffering, calls, gate, forced, "
        "isolation, cost: it is a command that offers split.",
    )
    assert {r.check for r in finished.results} == {"template", "split", "stream"}
    first = failures(finished)[0]
    assert shlex.split(first.command)[3:5] == ["--parser-command", mine]
    assert SCRIPT not in portable_command(finished, first)
    assert "scripted_command.py" in " ".join(command_needs(finished, first))


def test_a_command_sees_the_same_whatever_is_expected(tmp_path):
    def seen(name, content):
        expect = {"is_reasoning_end": True, "content": content, "reasoning": None}
        path = write_cases(tmp_path / "c.yaml", "qwen3", a_case(id=name, why=name, expect=expect))
        statement = f"open({str(tmp_path / name)!r}, 'a').write(line); {RIGHT}"
        run(command(statement), case_paths=[path], checks=["prompt", "split"])
        return dict.fromkeys((tmp_path / name).read_text().splitlines())

    lines = seen("one", '{"a": 1}')
    assert lines == seen("two", "something else") and len(lines) == 2
    for line in lines:
        assert ReplayMessage.model_validate_json(line).model_dump(exclude_unset=True) == json.loads(
            line
        )


@pytest.mark.parametrize(
    ("arguments", "status"), [({"a": 1}, "pass"), ('{"a": 1}', "pass"), ({"a": 2}, "fail")]
)
def test_tool_calls_are_judged_where_offered(tmp_path, arguments, status):
    case = a_case(
        tools=[{"type": "function", "function": {"name": "f", "parameters": {"type": "object"}}}],
        request={"tool_choice": "required"},
        output='<tool_call>\n{"name": "f", "arguments": {"a": 1}}\n</tool_call>',
        expect={"is_reasoning_end": True, "tool_calls": [{"name": "f", "arguments": {"a": 1}}]},
    )
    name = "replay['tools'][0]['function']['name']"
    statement = f"say(tool_calls=[dict(name={name}, arguments={arguments!r})])"
    path = write_cases(tmp_path / "cases.yaml", "qwen3", case)
    finished = run(command(statement, offers=["tool_calls"]), case_paths=[path])
    assert {r.check: r.status for r in finished.results} == {"template": "pass", "calls": status}


def test_a_boundary_past_the_last_step_is_an_error(cases):
    finished = run(command("say(ended_at=99)"), case_paths=cases, checks=["prompt"])
    assert [r.message[:16] for r in failures(finished)] == ["`ended_at` is 99"] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "is empty"),
        ("node 'a", "no closing quotation"),
        ("./no-such-parser", "cannot run ‹./no-such-parser›: No such file"),
        ("sh -c 'echo why >&2; exit 4'", "it exits with status 4; its stderr: ‹why›"),
        ("cat", "at `name`: field required"),
        (command(protocol=2), "at `protocol`: input should be 1"),
        (command(offers=["splits"]), "did you mean `split`"),
    ],
    ids=range(7),
)
def test_a_command_that_fails_the_handshake_is_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        parser.CommandParser(ParserCommand(text))


def test_asking_for_a_check_that_is_not_offered_is_no_pass():
    with pytest.raises(InputError, match=r"`boundary` does not apply to mine: .* offers split"):
        run(command(offers=["split"]), checks=["split", "boundary"])


def test_a_command_runs_in_no_engine():
    with pytest.raises(InputError, match="leave out --engine"):
        Plan(Options(parsers=[command()], engine="vllm"))


@pytest.mark.parametrize(("statement", "errors"), [(RIGHT, 0), ("sys.exit()", 1)])
def test_the_runners_children_leave_no_process(cases, tmp_path, statement, errors):
    mine = command(f"note_pids({str(tmp_path)!r}); {statement}")
    with closing(Plan(Options([mine], case_paths=cases, tokenizers="embedded"))) as plan:
        with closing(plan.executor()) as executor:
            outcomes = list(executor.run(plan.tasks()))
        assert all_ended(tmp_path)
    assert sum(outcome.result.failed for outcome in outcomes) == errors


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("front", ["run", "explain", "pytest"])
def test_a_run_that_is_stopped_leaves_no_process(tmp_path, front, stop):
    mine = command(f"note_pids({str(tmp_path)!r}); time.sleep(60)")
    own = ["--tokenizers=embedded", f"--parser-command={mine}"]
    words = {
        "run": ["thinkcheck", "run", *own],
        "explain": ["thinkcheck", "explain", "qwen3/thinking-on", *own],
        "pytest": ["pytest", *(word.replace("--", "--thinkcheck-", 1) for word in own)],
    }[front]
    with subprocess.Popen(
        [sys.executable, "-m", *words],
        cwd=tmp_path,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as kit:
        started = eventually(lambda: len(list(tmp_path.glob("*.pid"))) >= 2, 60)
        os.killpg(kit.pid, stop)  # as a terminal does
    assert started and all_ended(tmp_path)
