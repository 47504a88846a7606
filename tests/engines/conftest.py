import fcntl
import subprocess
import sys

import pytest
from requirements import missing


@pytest.fixture(scope="session")
def engine_python(cache):
    """`engine_python("vllm==0.19.0")` is that engine's interpreter. It is built on first use."""

    def build(spec):
        folder = cache / spec.replace("==", "-")
        command = [sys.executable, "-m", "thinkcheck", "env", "create", spec, str(folder)]
        with (cache / f"{folder.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # parallel test processes take turns
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            missing(f"{spec} could not be built:\n{done.stderr}")
        return folder / "bin" / "python"

    return build
