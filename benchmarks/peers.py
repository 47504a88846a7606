"""Replays per second beside canitoolcall, and cost per token beside vLLM's own parsers.

    python benchmarks/peers.py MODELS VLLM_PYTHON CANITOOLCALL

Both kits stream outputs through the same vLLM, each with its own cases. Start-up is left out.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from replay_rate import replays_per_second
from token_cost import microseconds_per_token, parser_on

OFFLINE = {"HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1"}
OFFLINE |= {"VLLM_HOST_IP": "127.0.0.1"}
# The model of canitoolcall's Qwen3 fixtures. It shares Qwen3-8B's tokenizer.
PEER_MODEL, PEER_COMMIT = "Qwen/Qwen3-0.6B", "c1899de289a04d12100db370d81485cdf75e47ca"
PEER_REPLAYS = 9  # for each fixture: one whole, and eight ways to stream it
PEER_COPIES = 20  # of each fixture, so that the replays outweigh the noise of start-up
PARSERS = {"qwen3": "qwen3", "gemma4": "gemma4", "nemotron-v3": "nemotron_v3"}  # vLLM's, by family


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
        print(done.stdout.strip()[-300:], done.stderr[-600:], file=sys.stderr)  # its own tally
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


def class_rates(models: Path, vllm: str, scratch: Path) -> list[float]:
    command = [vllm, Path(__file__).with_name("replay_rate.py"), models]
    command += [f"{family}={name}" for family, name in PARSERS.items()]
    printed = subprocess.check_output(command, env=kit_beside(vllm, scratch / "kit"), text=True)
    return list(map(float, printed.splitlines()[-1].split()))


def main(models: Path, vllm: str, peer: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        theirs = peer_rate(models, vllm, peer, Path(scratch))
        print(f"canitoolcall, vLLM's qwen3: {theirs:,.0f} replays/s")
        for name, rate in zip(
            PARSERS.values(), class_rates(models, vllm, Path(scratch)), strict=True
        ):
            verdict = "met" if rate >= 2 * theirs else "MISSED"
            print(f"thinkcheck, vLLM's {name} class: {rate:,.0f} replays/s,", end=" ")
            print(f"{rate / theirs:.1f} times that (at least 2: {verdict})")
    served = replays_per_second(models, "qwen3", "qwen3", engine="vllm", python=Path(vllm))
    print(f"thinkcheck, vLLM's server: {served:,.0f} replays/s")
    print(f"thinkcheck, builtin: {replays_per_second(models, 'qwen3', 'qwen3'):,.0f} replays/s")
    for family, name in PARSERS.items():
        make, tokenizer, opener = parser_on(family, models)
        ours = microseconds_per_token(make, tokenizer, opener, lengths=(1_000, 100_000))
        script = Path(__file__).with_name("token_cost.py")
        command = [vllm, script, models / family, name, opener]
        printed = subprocess.check_output(command, env={**os.environ, **OFFLINE}, text=True)
        times = map(float, printed.splitlines()[-1].split())
        print(f"{family}, µs for a token at 1,000 and 100,000:", end=" ")
        print("ours {:.1f}, {:.1f}; vLLM's {:.1f}, {:.1f}".format(*ours, *times))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
