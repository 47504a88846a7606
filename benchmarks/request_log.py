"""Measure the time and the memory that `audit --requests` takes to read a log.

python benchmarks/request_log.py

Each log has the same kinds of request: plain, with a schema, and a tool loop with ten tools. Texts,
ids, lengths and sampling values differ on every line. The audit that follows depends only on the
number of shapes.
"""

import json
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import row

SIZES = (100, 10_000, 100_000)
TEXT = "the order of <b>two</b> atlases went to Oslo on Monday and has not yet come"
SCHEMA = {
    "type": "object",
    "properties": {
        "city": {"type": "string", "description": "Where the parcel goes."},
        "count": {"type": "integer", "minimum": 1},
    },
    "required": ["city"],
}
TOOLS = [
    {"type": "function", "function": {"name": f"tool_{n}", "parameters": SCHEMA}} for n in range(10)
]
# After the command's own output, it prints its processor time, and its peak memory in kB.
READER = """
import atexit, resource, time
from thinkcheck.cli.app import main
usage = lambda: print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
atexit.register(usage)
main()
"""


def request(rng: random.Random) -> dict:
    def said(role: str) -> dict:
        return {"role": role, "content": " ".join(rng.choices(TEXT.split(), k=rng.randint(5, 80)))}

    messages = [said("system"), said("user")]
    for _ in range(rng.randint(0, 3)):
        messages += [said("assistant"), said("user")]
    body = {"messages": messages, "stream": rng.random() < 0.5, "temperature": rng.random()}
    body |= {"max_tokens": rng.randint(1, 4000), "user": f"u{rng.random()}"}
    kind = rng.choice(["plain", "schema", "tools"])
    if kind == "schema":
        named = {"name": "order", "schema": SCHEMA}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    if kind == "tools":
        body["tools"] = TOOLS
        for _ in range(rng.randint(0, 3)):
            function = {"name": f"tool_{rng.randrange(10)}", "arguments": '{"city": "Rome"}'}
            call = {"id": f"c{rng.random()}", "type": "function", "function": function}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            messages.append(said("tool") | {"tool_call_id": call["id"]})
    return body


def read(path: Path) -> tuple[float, float, int]:
    """Processor seconds, peak megabytes and the number of shapes."""
    words = ["audit", "--dry-run", "--requests", str(path), "--", "vllm", "serve", "org/chat"]
    summary, usage = subprocess.check_output([sys.executable, "-c", READER, *words]).splitlines()
    seconds, peak = map(float, usage.split())
    return seconds, peak / 1024, len(json.loads(summary)["log"]["shapes"])


def main() -> None:
    rng, figures = random.Random(0), []
    print("| lines | size | processor time | peak memory | shapes |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        path = Path(folder, "requests.jsonl")
        for size in SIZES:
            with path.open("w") as file:
                file.writelines(json.dumps(request(rng)) + "\n" for _ in range(size))
            seconds, peak, shapes = read(path)
            megabytes = path.stat().st_size / 1e6
            print(f"| {size:,} | {megabytes:.1f} MB | {seconds:.1f} s | {peak:.0f} MB | {shapes} |")
            figures.append((seconds, peak))
    print()
    row("time for 100,000 lines, beyond that for 100", figures[-1][0] - figures[0][0], 15, "s")
    row("memory for 100,000 lines, beyond that for 100", figures[-1][1] - figures[0][1], 5, "MB")


if __name__ == "__main__":
    main()
