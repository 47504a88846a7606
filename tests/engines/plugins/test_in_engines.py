"""Plugins in the real engines, on cases that the engines' own parsers fail."""

import json
import os
import subprocess

import pytest
import yaml
from releases import NEW_SGLANG, NEW_VLLM, OLD_VLLM
from running import FAMILIES, ROOT

from thinkcheck.engines.plugins.writing import write_plugin

pytestmark = pytest.mark.engines

# Each row has the cases, and the checks that must pass on them.
RUNS = [
    (
        NEW_VLLM,
        "qwen3.5",
        "thinking-on[null] stop-string-delays-text-of-a-call tool-call-drafted-in-reasoning"
        " tool-call-ends-reasoning tool-choice-required[true]",
        "prompt split stream calls forced protocol",
    ),
    (
        OLD_VLLM,
        "gemma4",
        "thinking-on[true] thinking-off[false] cut-off-like-marker",
        "prompt split stream protocol",
    ),
    (
        NEW_SGLANG,
        "nemotron-v3",
        "thinking-off[null] opener-in-answer opener-in-answer-off",
        "prompt gate split stream",
    ),
]


def copy_of_shared_cases(names, folder):
    folder.mkdir()
    ids = {name.partition("[")[0] for name in names}
    for path in (ROOT / "cases/shared").glob("*.yaml"):
        file = yaml.safe_load(path.read_text())
        if chosen := [case for case in file.get("cases", ()) if case["id"] in ids]:
            (folder / path.name).write_text(json.dumps(file | {"cases": chosen}))
    return folder


@pytest.mark.parametrize(("release", "family", "cases", "checks"), RUNS)
def test_the_plugin_passes_where_the_engines_parser_fails(
    run, tmp_path, release, family, cases, checks
):
    plugin = write_plugin(release.partition("==")[0], FAMILIES[family], tmp_path)
    flags = ["--family", family, "--tokenizers", "embedded", "--parser", plugin.file]
    flags += ["--cases", copy_of_shared_cases(cases.split(), tmp_path / "cases")]
    _, results, _ = run(release, *flags, *(f"--check={check}" for check in checks.split()))
    for case in cases.split():
        found = {check: one["status"] for (_, name, check), one in results.items() if name == case}
        assert set(found.values()) == {"pass"}, (case, found)


def test_sglang_finds_the_plugin_with_the_variable_that_is_printed(engine_python, tmp_path):
    plugin = write_plugin("sglang", FAMILIES["gemma4"], tmp_path)
    program = """
from sglang.srt.plugins import load_plugins
load_plugins()
from sglang.srt.parser.reasoning_parser import ReasoningParser
print(ReasoningParser("thinkcheck").detector.think_end_token)
"""
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **plugin.variables}
    command = [engine_python(NEW_SGLANG), "-c", program]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout.splitlines()[-1:] == ["<channel|>"], done.stderr
    assert "Failed to" not in done.stderr
