"""Time a run and an audit beside an earlier commit.

    python benchmarks/against_release.py MODELS VLLM_ENVIRONMENT [COMMIT]

The two sides take turns, and the best of two times counts.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from processes import measure, row

ROOT = Path(__file__).parents[1]
COMMIT = "efe7222"
SERVE = (
    "vllm serve Qwen/Qwen3-8B --reasoning-parser qwen3 --enable-auto-tool-choice "
    "--tool-call-parser hermes"
)


def install(commit: str, folder: Path) -> Path:
    """The folder of the package at that commit, and of the libraries that only it needs."""
    clone, package = folder / "clone", folder / "package"
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--target", package)
    for command in (
        ("git", "clone", ROOT, clone),
        ("git", "-C", clone, "checkout", commit),
        (*pip, clone, "tree-sitter", "tree-sitter-bash", "python-dotenv"),
    ):
        subprocess.run(command, check=True, capture_output=True)
    return package


def main(models: str, environment: str, commit: str = COMMIT) -> None:
    audit = ("audit", f"--python={Path(environment).resolve()}")
    audit += (f"--model-path={Path(models).resolve()}/qwen3", "--", *SERVE.split())
    work = {"all families, embedded": ("run", "--tokenizers=embedded"), "an audit of Qwen3": audit}
    with tempfile.TemporaryDirectory() as folder:
        places = {"before": install(commit, Path(folder)), "now": Path(folder)}
        for what, arguments in work.items():
            seconds: dict[str, list[float]] = {side: [] for side in places}
            for side, place in [*places.items()] * 2:
                seconds[side].append(measure("-m", "thinkcheck", *arguments, folder=place)[0])
            before, now = min(seconds["before"]), min(seconds["now"])
            row(what, now / before, 1.3, "×", f" ({now:.0f} s, and {before:.0f} s at {commit})")


if __name__ == "__main__":
    main(*sys.argv[1:])
