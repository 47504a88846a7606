import os
import re
import subprocess
import sys

import pytest
from running import ROOT

pytestmark = pytest.mark.engines


def test_each_of_vllms_reproductions_shows_its_fault(engine_python, models):
    script = ROOT / "docs/reproductions/vllm_faults.py"
    paths = {"THINKCHECK_MODELS": str(models), "VLLM_PYTHON": str(engine_python("vllm==0.35.0"))}
    command = [sys.executable, script]
    done = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True)
    names = set(re.findall(r"def test_(\w+)", script.read_text()))
    assert set(re.findall(r"^FAIL: test_(\w+)", done.stderr, re.MULTILINE)) == names, done.stderr
