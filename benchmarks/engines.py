"""Measure runs on a real engine against their targets.

    python benchmarks/engines.py MODELS ENGINE PYTHON [--sample]

With --sample, the run of all families is left out. It takes most of the time.
"""

import os
import sys

from processes import measure, row

MAIN_FAMILIES = ["qwen3", "gemma4", "gpt-oss", "nemotron-v3"]


def main(models: str, engine: str, python: str, sample: str = "") -> None:
    os.environ["HF_HUB_OFFLINE"] = "1"  # a download is no part of the time
    run = ("-m", "thinkcheck", "run", "--engine", engine, "--python", python, f"--models={models}")
    real = (*run, "--tokenizers=real")
    first, *further = (f"--family={name}" for name in MAIN_FAMILIES)
    floor, _ = measure(*real, first, "--check=split", "-k", "thinking-off[false]")
    one, _ = measure(*real, first)
    four, gigabytes = measure(*real, first, *further, watch_memory=True)
    row(f"{engine}, one family", one / floor, 2, "×", f" ({one:.0f} s / {floor:.0f} s)")
    row(f"{engine}, each further family", (four - one) / len(further), 20, "s")
    row(f"{engine}, peak memory, four main families", gigabytes, 4, "GB")
    if not sample:  # each family with its real tokenizer where there is one
        seconds, gigabytes = measure(*run, watch_memory=True)
        row(f"{engine}, all families", seconds / 60, 15, "min")
        row(f"{engine}, peak memory, all families", gigabytes, 5, "GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
