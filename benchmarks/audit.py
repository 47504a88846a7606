"""Measure an audit against its target, with the environment at hand.

python benchmarks/audit.py MODELS VLLM_ENVIRONMENT
"""

import sys
import threading
from contextlib import suppress

import psutil
from processes import measure, row

SERVE = "vllm serve Qwen/Qwen3-8B --reasoning-parser qwen3 --enable-auto-tool-choice"
# The wrong one costs most: changes are tried, and then the whole audit is made again.
TOOL_PARSERS = {"the right tool parser": "hermes", "a wrong tool parser": "qwen3_xml"}


def watch(seconds: dict[int, float], done: threading.Event) -> None:
    """The servers are killed and never waited for, so the system does not add their time up."""
    while not done.wait(0.5):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                seconds[process.pid] = sum(process.cpu_times()[:2])


def main(models: str, environment: str) -> None:
    audit = ("-m", "thinkcheck", "audit", "--python", environment, f"--model-path={models}/qwen3")
    for what, name in TOOL_PARSERS.items():
        seconds: dict[int, float] = {}
        done = threading.Event()
        threading.Thread(target=watch, args=(seconds, done), daemon=True).start()
        wall, _ = measure(*audit, "--", *SERVE.split(), "--tool-call-parser", name)
        done.set()
        row(f"an audit, with {what}", wall, 90, "s", f" ({sum(seconds.values()):.0f} s of CPU)")


if __name__ == "__main__":
    main(*sys.argv[1:])
