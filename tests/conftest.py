import fcntl
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from requirements import missing

pytest_plugins = ["pytester"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# The tests choose their tokenizers and their output themselves.
MODELS = os.environ.pop("THINKCHECK_MODELS", None)
for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "FORCE_COLOR"):
    os.environ.pop(name, None)
os.environ["THINKCHECK_TORCH_INDEX"] = ""  # so that no build contacts PyTorch's own index
if MODELS:
    os.environ["THINKCHECK_TEST_MODELS"] = MODELS  # for pytest-xdist's workers


@dataclass
class Finished:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr


@pytest.fixture(scope="session")
def cli():
    """Run the real command. No input may make it print a traceback."""

    def run(*args, cwd=None, env=None, timeout=600):
        done = subprocess.run(
            [sys.executable, "-m", "thinkcheck", *map(str, args)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return Finished(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def models():
    """Real tokenizers, one folder for each family."""
    folder = os.environ.get("THINKCHECK_TEST_MODELS")
    main_families = ("gemma4", "gpt-oss", "nemotron-v3", "qwen3")
    if not folder or not all(Path(folder, name).is_dir() for name in main_families):
        missing("no real tokenizers of the four main families: run `make models`")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def templates():
    """The publishers' chat templates, as NAME.jinja. `make models` puts them beside the rest."""
    beside_models = Path(os.environ.get("THINKCHECK_TEST_MODELS", ""), "templates")
    folder = Path(os.environ.get("THINKCHECK_TEMPLATES") or beside_models)
    if not folder.is_dir():
        missing("no publishers' templates: run `make models`")
    return folder.resolve()


@pytest.fixture(scope="session")
def cache():
    """A folder that outlives the run, for environments that take minutes to build."""
    folder = Path(os.environ.get("THINKCHECK_TEST_CACHE", Path.home() / ".cache/thinkcheck-tests"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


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
