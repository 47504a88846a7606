"""Measure runs on a real engine against their targets.

    python benchmarks/engines.py MODELS ENGINE PYTHON [--sample]

With --sample, the run of all families is left out. It takes most of the time. For vLLM, targets.py
measures one family and all families, so both are left out here.
"""

import os
import sys

from processes import measure, row

FIRST, *FURTHER = (f"--family={name}" for name in ("qwen3", "gemma4", "gpt-oss", "nemotron-v3"))


def run_on(models: str, engine: str, python: str) -> tuple[str, ...]:
    """A run of each family, with its real tokenizer where there is one."""
    os.environ["HF_HUB_OFFLINE"] = "1"  # a download is no part of the time
    return ("-m", "thinkcheck", "run", "--engine", engine, "--python", python, f"--models={models}")


def one_family(models: str, engine: str, python: str) -> float:
    """The floor is a run that starts the server and sends it one request."""
    run = (*run_on(models, engine, python), "--tokenizers=real", FIRST)
    floor, _ = measure(*run, "--check=split", "-k", "thinking-off[false]")
    one, _ = measure(*run)
    row(f"{engine}, one family", one / floor, 2, "×", f" ({one:.0f} s / {floor:.0f} s)")
    return one


def main(models: str, engine: str, python: str, sample: str = "") -> None:
    run = run_on(models, engine, python)
    real = (*run, "--tokenizers=real", FIRST)
    one = measure(*real)[0] if engine == "vllm" else one_family(models, engine, python)
    four, gigabytes = measure(*real, *FURTHER, watch_memory=True)
    row(f"{engine}, each further family", (four - one) / len(FURTHER), 20, "s")
    row(f"{engine}, peak memory, four main families", gigabytes, 4, "GB")
    if not sample and engine != "vllm":
        seconds, gigabytes = measure(*run, watch_memory=True)
        row(f"{engine}, all families", seconds / 60, 15, "min")
        row(f"{engine}, peak memory, all families", gigabytes, 5, "GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
