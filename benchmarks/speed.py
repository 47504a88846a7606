"""Measure thinkcheck against its targets, in one run.

    python benchmarks/speed.py [MODELS]

MODELS is a folder of real tokenizers; without it, the rows that need them are left out.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from processes import compile_kit, measure, row
from token_cost import microseconds_per_token, parser_on

from thinkcheck.runner.plan import Plan
from thinkcheck.suite.options import Options

MAIN_FAMILIES = ["gemma4", "gpt-oss", "nemotron-v3", "qwen3"]
REPEATS = 3
# The least that any tool must do. llguidance is set up as the kit does it, which is its fastest.
FLOOR = """
import sys, llguidance, transformers
for folder in sys.argv[1:]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    source = tokenizer.backend_tokenizer.to_str()
    llguidance.LLTokenizer(source, eos_token=tokenizer.eos_token_id, slices=[])
"""


def best(*arguments: object) -> float:
    return min(measure(*arguments)[0] for _ in range(REPEATS))


def commands(models: Path | None) -> None:
    kit = ("-m", "thinkcheck")
    if models:
        real = (*kit, "run", "--tokenizers=real", f"--models={models}")
        floor = best("-c", FLOOR, *(models / name for name in MAIN_FAMILIES))
        four = best(*real, *(f"--family={name}" for name in MAIN_FAMILIES))
        row("four main families, real", four / floor, 1.5, "×", f" ({four:.1f} s / {floor:.1f} s)")
        seconds, gigabytes = measure(*real, watch_memory=True)
        row("peak memory, all families, real", gigabytes, 1.5, "GB", f" (in {seconds:.0f} s)")
    embedded = (*kit, "run", "--tokenizers=embedded")
    core = (f"--family={name}" for name in [*MAIN_FAMILIES, "smollm2"])
    row("four main families and smollm2, embedded", best(*embedded, *core), 10, "s")
    row("all families, embedded", measure(*embedded)[0], 30, "s")
    for command in ("--help", "list parsers", "list families", "list cases", "list checks"):
        row(f"`{command}`", best(*kit, *command.split()), 0.4, "s")
    row("`list cases --family qwen3`", best(*kit, "list", "cases", "--family=qwen3"), 2, "s")
    timed = "import pytest, time; start = time.time(); import thinkcheck.cli.pytest_plugin"
    timed += "; print(time.time() - start)"
    idle = min(
        float(subprocess.check_output([sys.executable, "-c", timed])) for _ in range(REPEATS)
    )
    row("importing the idle pytest plugin", idle * 1000, 30, "ms")


def seconds_above_floor(cases: int = 10, prompt: int = 20, reasoning: int = 20) -> float:
    """Loading and checking Qwen3 cases, with the tokenizer loaded. Sizes are in sentences."""
    sentence = "Let me think about the answer. "
    thought = (sentence * reasoning).strip()
    case = {
        "messages": [{"role": "user", "content": sentence * prompt}],
        "output": f'<think>\n{thought}\n</think>\n\n{{"city": "Oslo"}}',
        "expect": {
            "is_reasoning_end": False,
            "boundary": {"after": "</think>"},
            "reasoning": thought,
        },
    }
    entries = [{"id": f"case-{number}", **case} for number in range(cases)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.yaml")
        path.write_text(json.dumps({"format": 1, "family": "qwen3", "cases": entries}))
        plan = Plan(Options(parsers=["qwen3"], case_paths=[path], tokenizers="embedded"))
        plan.runner.model(plan.families["qwen3"])
        start = time.perf_counter()
        assert all(plan.runner.run(task).status == "pass" for task in plan.tasks())
        return time.perf_counter() - start


def least(measurement: Callable[..., float], **arguments: int) -> float:
    return min(measurement(**arguments) for _ in range(REPEATS))


def growth() -> None:
    base = least(seconds_above_floor)
    for what, size in (("cases", 100), ("prompt", 200), ("reasoning", 200)):
        row(f"ten times the {what}", least(seconds_above_floor, **{what: size}) / base, 12, "×")
    for family in [*MAIN_FAMILIES, "nemotron-nano-v2"]:
        short, long = microseconds_per_token(*parser_on(family), lengths=(1_000, 100_000))
        change = abs(long / short - 1) * 100
        note = f" ({short:.1f} and {long:.1f} µs)"
        row(f"`{family}` per token, at 1,000 and 100,000", change, 20, "%", note)


if __name__ == "__main__":
    compile_kit()
    print("| what | measured | target | |\n|---|---|---|---|")
    commands(Path(sys.argv[1]) if sys.argv[1:] else None)
    growth()
