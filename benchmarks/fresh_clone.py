"""Time `make run` in a fresh clone, with its install, beside an earlier commit.

    python benchmarks/fresh_clone.py [COMMIT] [ROUNDS]

The two sides take turns, and the best time of each counts. With two rounds, which is the default,
the first also warms the package cache. Only what is committed is measured.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from processes import row

ROOT = Path(__file__).parents[1]
# The interpreter that a user's `python3` would be, and not this environment's.
PYTHON = Path(sys.executable).resolve()
_OF_AN_OUTER_MAKE = ("MAKEFLAGS", "MAKELEVEL", "ARGS", "VENV", "PYTHONPATH")


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def make_run(commit: str) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU."""
    variables = {name: value for name, value in os.environ.items() if name not in _OF_AN_OUTER_MAKE}
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
        start, cpu_at_start = time.perf_counter(), cpu_seconds()
        command = ["make", "run", f"PYTHON={PYTHON}"]
        done = subprocess.run(command, cwd=clone, env=variables, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"`make run` failed at {commit}:\n{done.stdout}{done.stderr}")
        return time.perf_counter() - start, cpu_seconds() - cpu_at_start


def main(commit: str = "efe7222", rounds: str = "2") -> None:
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    times = [(make_run(commit), make_run(head)) for _ in range(int(rounds))]
    (before, cpu_before), (now, cpu_now) = map(min, zip(*times, strict=True))
    note = (
        f" ({now:.0f} s, and {before:.0f} s at {commit};"
        f" CPU time {cpu_now:.0f} s and {cpu_before:.0f} s)"
    )
    row("`make run` in a fresh clone", now / before, 0.6, "×", note)


if __name__ == "__main__":
    main(*sys.argv[1:])
