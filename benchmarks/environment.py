"""How long `env create` takes, beside an earlier commit: python environment.py [COMMIT]

Each side builds the newest vLLM twice, and the second build is timed, so its package cache is warm.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from thinkcheck.engines.releases import known_releases

ROOT = Path(__file__).parents[1]
RELEASE = f"vllm=={known_releases()['vllm'].matrix[-1]}"


def quietly(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


def seconds_to_build(package_folder):
    for _ in range(2):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            command = (sys.executable, "-m", "thinkcheck", "env", "create", RELEASE, folder)
            quietly(*command, cwd=package_folder)
            seconds = time.perf_counter() - started
    return seconds


def main(commit="efe7222"):
    with tempfile.TemporaryDirectory() as folder:
        clone, package = Path(folder, "clone"), Path(folder, "package")
        quietly("git", "clone", ROOT, clone)
        quietly("git", "checkout", commit, cwd=clone)
        quietly(sys.executable, "-m", "pip", "install", "--no-deps", "--target", package, clone)
        before, now = seconds_to_build(package), seconds_to_build(folder)
    print(f"env create {RELEASE}: {now:.0f} s, and {before:.0f} s at {commit}")
    print(f"ratio {now / before:.2f} (target: at most 0.5)")


if __name__ == "__main__":
    main(*sys.argv[1:])
