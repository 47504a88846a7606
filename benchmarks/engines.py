"""Measure a run on a real engine against its targets.

python benchmarks/engines.py MODELS ENGINE PYTHON
"""

import sys

from processes import measure, row

MAIN_FAMILIES = ["qwen3", "gemma4", "gpt-oss", "nemotron-v3"]


def main(models: str, engine: str, python: str) -> None:
    run = ("-m", "thinkcheck", "run", "--engine", engine, "--python", python)
    run += ("--tokenizers=real", f"--models={models}")
    first, *further = (f"--family={name}" for name in MAIN_FAMILIES)
    floor, _ = measure(*run, first, "--check=split", "-k", "thinking-off[false]")
    one, _ = measure(*run, first)
    four, gigabytes = measure(*run, first, *further, watch_memory=True)
    row(f"{engine}, one family", one / floor, 2, "×", f" ({one:.0f} s / {floor:.0f} s)")
    row(f"{engine}, each further family", (four - one) / len(further), 20, "s")
    row(f"{engine}, peak memory", gigabytes, 4, "GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
