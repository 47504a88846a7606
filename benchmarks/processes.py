"""The time and the memory of a command, with all the processes that it starts."""

import compileall
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import thinkcheck.parsers


def compile_kit() -> None:
    """Write the bytecode, as pip does for an installed copy."""
    for package in (thinkcheck, thinkcheck.parsers):
        compileall.compile_dir(package.__path__[0], quiet=1)


def measure(
    *arguments: object, watch_memory: bool = False, folder: Path | None = None
) -> tuple[float, float]:
    """Seconds, and peak gigabytes in which shared pages count once. Watching takes time.

    The command runs in `folder`. `python -m` finds a package there before the installed one.
    """
    start, peak = time.perf_counter(), 0
    command = [sys.executable, *map(str, arguments)]
    quiet = subprocess.DEVNULL
    with psutil.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):  # one of them ended meanwhile
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(1)
    assert process.returncode in (0, 1), f"{command} gave no verdict"
    return time.perf_counter() - start, peak / 2**30


def row(what: str, value: float, limit: float, unit: str, note: str = "") -> None:
    verdict = "met" if value <= limit else "MISSED"
    print(f"| {what} | {value:.2f} {unit}{note} | ≤ {limit:g} {unit} | {verdict} |", flush=True)
