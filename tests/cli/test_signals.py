"""A command that is told to stop leaves no temporary folder and no process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from thinkcheck.core.process import fork
from thinkcheck.core.scratch import ScratchFolder
from thinkcheck.core.signals import STOP_SIGNALS

pytestmark = pytest.mark.slow

SLOW_PROGRAM = '#!/bin/sh\nsleep 600 &\ntouch "$(dirname "$0")/started"\nwait\n'
SLOW_PARSER = """
import pathlib, time

class Slow:
    families = ("qwen3",)

    def __init__(self, tokenizer, *, chat_template_kwargs): ...

    def is_reasoning_end(self, input_ids):
        pathlib.Path("started").touch()
        time.sleep(600)
"""
AUDIT = "thinkcheck audit --python ./slow -- vllm serve org/chat"
LLAMA = "thinkcheck run --engine llama.cpp --program ./slow --family qwen3"
PARSER = "--parser slow.py:Slow --tokenizers embedded"


def eventually(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def has_its_exit_hook(process):
    with suppress(psutil.Error):
        return any("kill -s KILL" in " ".join(child.cmdline()) for child in process.children())
    return False


@pytest.fixture
def started(tmp_path):
    """Start a command, and wait until it is stuck in the slow program or parser."""
    (tmp_path / "slow").write_text(SLOW_PROGRAM)
    (tmp_path / "slow").chmod(0o755)
    (tmp_path / "slow.py").write_text(SLOW_PARSER)
    (tmp_path / "tmp").mkdir()
    processes = []

    def start(command, ignored=None):
        def set_actions():
            for number in STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN if number == ignored else signal.SIG_DFL)

        process = psutil.Popen(
            [sys.executable, "-m", *command.replace("./", f"{tmp_path}/").split()],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=set_actions,
        )
        processes.append(process)
        assert eventually((tmp_path / "started").exists)
        if "./slow" in command:  # the hook is set just after the program has started
            assert eventually(lambda: has_its_exit_hook(process))
        return process

    yield start
    for process in processes:
        with process, suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.mark.parametrize(
    ("command", "number", "status"),
    [
        (AUDIT, signal.SIGTERM, 143),
        (AUDIT, signal.SIGHUP, 129),
        (AUDIT, signal.SIGINT, 130),
        (AUDIT, signal.SIGKILL, -9),
        (LLAMA, signal.SIGTERM, 143),
        (f"thinkcheck run {PARSER}", signal.SIGHUP, 129),
        (f"thinkcheck explain qwen3/thinking-on[true] {PARSER}", signal.SIGTERM, 143),
        (f"thinkcheck fuzz {PARSER}", signal.SIGTERM, 2),
        ("pytest --thinkcheck-engine=vllm --thinkcheck-python=./slow", signal.SIGTERM, -15),
    ],
)
def test_a_signal_leaves_nothing_behind(started, tmp_path, command, number, status):
    process = started(command)
    descendants = process.children(recursive=True)
    process.send_signal(number)
    assert b"Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == status
    if status < 0:  # it had no time to clean up, so its exit hooks do
        eventually(lambda: not any((tmp_path / "tmp").iterdir()))
    assert list((tmp_path / "tmp").iterdir()) == []
    assert eventually(lambda: not any(map(is_running, descendants)))


def test_a_signal_that_the_caller_ignores_stays_ignored(started):
    process = started(AUDIT, ignored=signal.SIGHUP)
    process.send_signal(signal.SIGHUP)
    process.send_signal(signal.SIGTERM)
    assert process.wait(120) == 143


def test_a_forked_worker_that_is_killed_removes_its_own_folder_and_no_other(tmp_path):
    def work():
        parents.remove()
        (tmp_path / "own").symlink_to(ScratchFolder().path)
        time.sleep(600)

    parents = ScratchFolder()
    with parents as folder:
        worker = fork(work)
        assert eventually((tmp_path / "own").exists)
        worker.stop()
        assert eventually(lambda: not (tmp_path / "own").exists())
        assert folder.is_dir()
    assert not folder.exists()
