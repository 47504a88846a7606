"""Tests that are exported from the real vLLM, and run against its server."""

import re
import subprocess
import sys
from contextlib import closing

import pytest
from releases import NEW_VLLM
from running import ROOT

from thinkcheck.reports.regression.export import export_test
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.options import Options

pytestmark = pytest.mark.engines

APIS = ("chat", "messages")


def test_the_stop_string_bug_fails_its_test_until_the_stop_is_removed(engine_python, tmp_path):
    python = engine_python(NEW_VLLM)
    options = Options(
        parsers=["qwen3"],
        keyword="qwen3/stop-string-delays-text-of-a-call",
        checks=["stream", "calls"],
        tokenizers="embedded",
        engine="vllm",
        python=python,
        apis=APIS,
    )
    with closing(Plan(options)) as plan:
        tasks = [task for task in plan.tasks() if (task.api, task.check) != ("messages", "stream")]
        run = plan.summarize(map(plan.runner.run, tasks))
        for task in tasks:
            export_test(plan, [task], run, tmp_path / f"test_{task.api}_{task.check}.py")
    for result in run.results:
        assert "right without `stop`" in result.evidence.advice
        (wrong,) = (step for step in result.evidence.trace if step.mistake)
        assert ("content ‹" if result.check == "stream" else "}}") in wrong.returned + wrong.mistake

    with_stop = sorted(tmp_path.glob("test_*.py"))
    without_stop = [path.with_stem(f"{path.stem}_without_stop") for path in with_stop]
    for old, new in zip(with_stop, without_stop, strict=True):
        text, count = re.subn(r" +'stop(_sequences)?': \['ABCDE'\],\n", "", old.read_text())
        assert count == 1
        new.write_text(text)
    script = ROOT / "docs/reproductions/run_exported.py"
    command = [sys.executable, script, "--python", python, *with_stop, *without_stop]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    outcomes = re.findall(r"^=+ (\d \w+).* in [\d.]+s", done.stdout, re.MULTILINE)
    assert outcomes == ["2 failed"] * 3 + ["2 passed"] * 3, done.stdout + done.stderr
    assert "assert '<tool_c' == ''" in done.stdout and '"Oslo"}}' in done.stdout
