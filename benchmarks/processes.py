"""The time and the memory of a command, with all the processes that it starts."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def measure(*arguments: object, watch_memory: bool = False) -> tuple[float, float]:
    """Seconds, and peak gigabytes in which shared pages count once. Watching takes time."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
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
