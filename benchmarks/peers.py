"""Replays per second beside canitoolcall, and cost per token beside vLLM's own parsers.

    python benchmarks/peers.py MODELS VLLM_PYTHON CANITOOLCALL

Both kits stream Qwen3 outputs through the same vLLM, each with its own cases. Start-up is left out.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from token_cost import microseconds_per_token, parser_on

from thinkcheck.judging.chunkings import chunkings
from thinkcheck.running.runner import Runner
from thinkcheck.suite.options import Options

OFFLINE = {"HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1"}
OFFLINE |= {"VLLM_HOST_IP": "127.0.0.1"}
# The model of canitoolcall's Qwen3 fixtures. It shares Qwen3-8B's tokenizer.
PEER_MODEL, PEER_COMMIT = "Qwen/Qwen3-0.6B", "c1899de289a04d12100db370d81485cdf75e47ca"
PEER_REPLAYS = 9  # for each fixture: one whole, and eight ways to stream it
PEER_COPIES = 20  # of each fixture, so that the replays outweigh the noise of start-up


def our_rate(models: Path, **engine: object) -> float:
    options = Options(
        parsers=["qwen3"], families=["qwen3"], checks=["stream"], models=models, **engine
    )
    with closing(Runner(options)) as runner:
        first, *tasks = runner.plan.tasks()
        runner.run(first)
        start = time.perf_counter()
        passed = [task for task in tasks if runner.run(task).status == "pass"]
        seconds = time.perf_counter() - start
        trials = [runner.trial(task.case) for task in passed]
    cuts = (
        chunkings(len(trial.script.output_ids), trial.marker_spans, exhaustive=not engine)
        for trial in trials
    )
    return (sum(map(len, cuts)) + len(tasks) - len(passed)) / seconds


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


def main(models: Path, vllm: str, peer: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(f"canitoolcall, vLLM: {peer_rate(models, vllm, peer, Path(scratch)):,.0f} replays/s")
    print(f"thinkcheck, vLLM: {our_rate(models, engine='vllm', python=Path(vllm)):,.0f} replays/s")
    print(f"thinkcheck, builtin: {our_rate(models):,.0f} replays/s")
    for family, name in (("qwen3", "qwen3"), ("gemma4", "gemma4"), ("nemotron-v3", "nemotron_v3")):
        make, tokenizer, opener = parser_on(family, models)
        ours = microseconds_per_token(make, tokenizer, opener, lengths=(1_000, 100_000))
        script = Path(__file__).with_name("token_cost.py")
        command = [vllm, script, models / family, name, opener]
        printed = subprocess.check_output(command, env={**os.environ, **OFFLINE}, text=True)
        theirs = map(float, printed.splitlines()[-1].split())
        print(f"{family}, µs for a token at 1,000 and 100,000:", end=" ")
        print("ours {:.1f}, {:.1f}; vLLM's {:.1f}, {:.1f}".format(*ours, *theirs))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
