"""Replays per second beside canitoolcall, and cost per token beside vLLM's own parsers.

    python benchmarks/peers.py MODELS VLLM_PYTHON CANITOOLCALL NEWEST_VLLM_PYTHON

Both kits stream outputs through the same vLLM, each with its own cases. Start-up is left out.
The kits take turns, and the median rate of each counts.
Give it vLLM 0.35.0: on 0.36.0, every case of canitoolcall 0.1.1 ends in an error.
The cost per token is measured on the newest vLLM, where the plugin is tested.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from replay_rate import replays_per_second
from token_cost import LENGTHS, microseconds_per_token, parser_on

from thinkcheck.engines.plugins.writing import write_plugin
from thinkcheck.suite.family import load_families

OFFLINE = {"HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1"}
OFFLINE |= {"VLLM_HOST_IP": "127.0.0.1"}
# The model of canitoolcall's Qwen3 fixtures. It shares Qwen3-8B's tokenizer.
PEER_MODEL, PEER_COMMIT = "Qwen/Qwen3-0.6B", "c1899de289a04d12100db370d81485cdf75e47ca"
PEER_REPLAYS = 9  # for each fixture: one whole, and eight ways to stream it
PEER_COPIES = 20  # of each fixture, so that the replays outweigh the noise of start-up
PARSERS = {"qwen3": "qwen3", "gemma4": "gemma4", "nemotron-v3": "nemotron_v3"}  # vLLM's, by family
TURNS = 3
NOISE = 1.25  # a time that grows by less than this factor counts as flat


def peer_rate(models: Path, vllm: str, peer: Path, scratch: Path) -> float:
    snapshot = scratch / f"hub/models--{PEER_MODEL.replace('/', '--')}/snapshots/{PEER_COMMIT}"
    shutil.copytree(models / "qwen3", snapshot)
    (snapshot / "config.json").write_text('{"model_type": "qwen3"}')
    (bundled,) = peer.parent.parent.glob(
        "lib/*/site-packages/canitoolcall/_data/fixtures/qwen3-hermes"
    )
    lines = [line for path in bundled.glob("*.jsonl") for line in path.read_text().splitlines()]
    fixtures = [one for one in map(json.loads, lines) if one["models"][0] == PEER_MODEL]
    (folder := scratch / "fixtures/qwen3-hermes").mkdir(parents=True)
    shutil.copy(bundled / "family.json", folder)

    def seconds(copies: int) -> float:
        copied = ({**one, "id": f"{one['id']}-{n}"} for n in range(copies) for one in fixtures)
        (folder / "all.jsonl").write_text("".join(json.dumps(one) + "\n" for one in copied))
        command = [peer, "run", "--engine=vllm", f"--python={vllm}", "--jobs=1", "--no-validate"]
        command += ["--fixtures", folder.parent, "--out", scratch / "out"]
        start = time.perf_counter()
        environment = {**os.environ, **OFFLINE, "HF_HOME": str(scratch)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if not re.search(r"^ *total .* error=0 ", done.stdout, re.MULTILINE):
            sys.exit(f"canitoolcall did not replay every case.\n{done.stdout}{done.stderr}")
        return time.perf_counter() - start

    once = seconds(1)
    return len(fixtures) * PEER_COPIES * PEER_REPLAYS / (seconds(1 + PEER_COPIES) - once)


def kit_beside(vllm: str, folder: Path) -> dict[str, str]:
    """Variables with which vLLM's interpreter has thinkcheck too, and is left as it is."""
    pip = [sys.executable, "-m", "pip", "--python", vllm, "install", "--quiet"]
    root = Path(__file__).parents[1]
    planned = json.loads(subprocess.check_output([*pip, "--dry-run", "--report=-", root]))
    lacking = (one["metadata"] for one in planned["install"])
    pins = [f"{one['name']}=={one['version']}" for one in lacking if one["name"] != "thinkcheck"]
    subprocess.run([*pip, "--no-deps", f"--target={folder}", root, *pins], check=True)
    return {**os.environ, **OFFLINE, "PYTHONPATH": str(folder)}


def class_rates(models: Path, vllm: str, variables: dict[str, str]) -> list[float]:
    command = [vllm, Path(__file__).with_name("replay_rate.py"), models]
    command += [f"{family}={name}" for family, name in PARSERS.items()]
    printed = subprocess.check_output(command, env=variables, text=True)
    return list(map(float, printed.splitlines()[-1].split()))


def print_token_costs(models: Path, vllm: str) -> None:
    script, families = Path(__file__).with_name("token_cost.py"), load_families()
    for family, name in PARSERS.items():
        make, tokenizer, opener = parser_on(family, models)
        alone = microseconds_per_token(make, tokenizer, opener, LENGTHS)
        with tempfile.TemporaryDirectory() as scratch:
            plugin = write_plugin("vllm", families[family], Path(scratch)).file
            command = [vllm, script, models / family, name, opener, plugin]
            printed = subprocess.check_output(command, env={**os.environ, **OFFLINE}, text=True)
        theirs, theirs_late, ours, ours_late = map(float, printed.splitlines()[-1].split())
        verdict = "met" if ours <= theirs and ours_late <= NOISE * ours else "MISSED"
        print(f"{family}, µs for a token at 1,000 and 100,000:")
        print("  the reference parser alone {:.1f}, {:.1f}".format(*alone))
        print(f"  vLLM's parser {theirs:.1f}, {theirs_late:.1f}")
        print(f"  the plugin {ours:.1f}, {ours_late:.1f} (at most vLLM's, and flat: {verdict})")


def main(models: Path, vllm: str, peer: Path, newest_vllm: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        variables = kit_beside(vllm, Path(scratch, "kit"))
        turns = [
            (
                peer_rate(models, vllm, peer, Path(scratch, f"turn-{turn}")),
                *class_rates(models, vllm, variables),
            )
            for turn in range(TURNS)
        ]
    theirs, *ours = map(median, zip(*turns, strict=True))
    print(f"canitoolcall, vLLM's qwen3: {theirs:,.0f} replays/s")
    for name, rate in zip(PARSERS.values(), ours, strict=True):
        verdict = "met" if rate >= 5 * theirs else "MISSED"
        print(f"thinkcheck, vLLM's {name} class: {rate:,.0f} replays/s,", end=" ")
        print(f"{rate / theirs:.1f} times that (at least 5: {verdict})")
    served = replays_per_second(models, "qwen3", "qwen3", engine="vllm", python=Path(vllm))
    print(f"thinkcheck, vLLM's server: {served:,.0f} replays/s")
    print(f"thinkcheck, builtin: {replays_per_second(models, 'qwen3', 'qwen3'):,.0f} replays/s")
    print_token_costs(models, newest_vllm)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), sys.argv[4])
