import os
import re
import subprocess

import pytest
from running import ROOT

pytestmark = pytest.mark.engines


@pytest.mark.parametrize(("engine", "version"), [("vllm", "0.35.0"), ("sglang", "1.0.1")])
def test_each_reproduction_shows_its_fault_and_is_in_the_guide(
    engine_python, models, engine, version
):
    script = ROOT / f"docs/reproductions/{engine}_faults.py"
    offline = {"THINKCHECK_MODELS": str(models), "HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1"}
    command = [engine_python(f"{engine}=={version}"), script]
    done = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    names = set(re.findall(r"def test_(\w+)", script.read_text()))
    assert set(re.findall(r"^FAIL: test_(\w+)", done.stderr, re.MULTILINE)) == names, done.stderr
    guide = (ROOT / f"docs/{engine}.md").read_text()
    assert [name for name in names if f"`{name}`" not in guide] == []
