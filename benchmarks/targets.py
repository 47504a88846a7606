"""Measure the waits that users feel, each as a ratio of two times from this same run.

    python benchmarks/targets.py MODELS VLLM_ENVIRONMENT [NAME...] [--family FAMILY]...

The names are one-parser, one-family and all-families, and the default is all three. The last takes
nearly all of the time. To try it quickly, narrow it with --family.

Give all-families an environment with vLLM 0.35.0. On 0.36.0 the earlier commit cannot start a
server for Gemma 4, so it does less work.
"""

import argparse
import os
import tempfile
from pathlib import Path

from against_release import COMMIT, install
from engines import one_family, run_on
from processes import compile_kit, measure, row

TURNS = 5


def one_parser(_: argparse.Namespace) -> None:
    """The two sides take turns, and the best time of each counts."""
    imports = ("-c", "from transformers import PreTrainedTokenizerFast")
    run = ("-m", "thinkcheck", "run", "--tokenizers=embedded", "--parser=gemma4")
    turns = [(measure(*imports)[0], measure(*run)[0]) for _ in range(TURNS)]
    floor, ours = map(min, zip(*turns, strict=True))
    note = f" ({ours:.2f} s, and {floor:.2f} s to import transformers)"
    row("one parser, one family, embedded", ours / floor, 1.5, "×", note)


def one_family_on_vllm(options: argparse.Namespace) -> None:
    one_family(options.models, "vllm", options.environment)


def all_families(options: argparse.Namespace) -> None:
    """Each side runs once, and has its memory watched, because watching takes time too."""
    run = run_on(options.models, "vllm", options.environment)
    run += tuple(f"--family={name}" for name in options.family)
    with tempfile.TemporaryDirectory() as folder:
        before, _ = measure(*run, watch_memory=True, folder=install(COMMIT, Path(folder)))
    now, gigabytes = measure(*run, watch_memory=True)
    what = ", ".join(options.family) or "all families"
    row(f"vllm, {what}", now / before, 1, "×", f" ({now:.0f} s, and {before:.0f} s at {COMMIT})")
    row(f"vllm, peak memory, {what}", gigabytes, 5, "GB")


TARGETS = {"one-parser": one_parser, "one-family": one_family_on_vllm, "all-families": all_families}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("models", type=os.path.abspath)
    parser.add_argument("environment", type=os.path.abspath)
    parser.add_argument("names", nargs="*", default=list(TARGETS))
    parser.add_argument("--family", action="append", default=[])
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in TARGETS]:
        parser.error(f"unknown name {unknown[0]}; the names are {', '.join(TARGETS)}")
    compile_kit()
    print("| what | measured | target | |\n|---|---|---|---|")
    for name in options.names:
        TARGETS[name](options)


if __name__ == "__main__":
    main()
