"""Measure how the time of each reader grows, for ten times the input.

    python benchmarks/readers.py [WORD]

With WORD, only the rows whose names hold it are measured. Times are processor times.
"""

import gc
import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import yaml
from processes import row

from thinkcheck.apis.codecs import CODECS
from thinkcheck.apis.history import read_turns
from thinkcheck.casegen.incident.incident_case import IncidentReader
from thinkcheck.core.errors import InputError
from thinkcheck.formats.inference.infer import FactOverrides, infer_family
from thinkcheck.formats.inference.syntax import Syntax
from thinkcheck.formats.inference.template_probe import TemplateProbe
from thinkcheck.formats.sources import stated_model
from thinkcheck.onboarding.compare.code_changes import CodeChanges
from thinkcheck.onboarding.compare.compare import compare
from thinkcheck.onboarding.compare.comparison import RenderedPair
from thinkcheck.onboarding.compare.screen import _excerpts
from thinkcheck.onboarding.compare.template_code import parse_pair
from thinkcheck.suite.cases import load_cases
from thinkcheck.suite.family import load_families, load_family

# Linear growth gives 10 and quadratic growth 100. Processor caches add to the 10.
LIMIT = 20
REPEATS = 3
FAMILIES = load_families()
QWEN3 = FAMILIES["qwen3"].template_path.read_text("utf-8")
QUESTION = {"role": "user", "content": "Name a city."}
ANSWER = "<think>\nHm.\n</think>\n\nOslo<|im_end|>"
FOLDER = tempfile.TemporaryDirectory()

Work = Callable[[], object]


def saved(name: str, text: str) -> Path:
    path = Path(FOLDER.name, name)
    path.write_text(text, "utf-8")
    return path


def refused(work: Work) -> Work:
    def run() -> None:
        with suppress(InputError):
            work()
            raise AssertionError("the input was not refused")

    return run


def case_file(cases: int = 1, **keys: object) -> Work:
    case = {"messages": [QUESTION], "expect": {"is_reasoning_end": False}} | keys
    entries = [{"id": f"case-{number}"} | case for number in range(cases)]
    path = saved("cases.yaml", json.dumps({"format": 1, "family": "qwen3", "cases": entries}))
    return lambda: load_cases([path], FAMILIES)


def family_file(size: int) -> Work:
    facts = FAMILIES["qwen3"].model_dump(exclude_defaults=True)
    names = [f"name{number}" for number in range(size)]
    facts["tokens"] += [{"text": name} for name in names]
    facts |= {"engines": {"vllm": names}, "unsplit": names, "stop": names}
    path = saved("family.yaml", yaml.safe_dump(facts))
    return lambda: load_family(path)


@cache
def incident_reader(family: str) -> IncidentReader:
    return IncidentReader(stated_model(FAMILIES[family]))


def incident(request: object = None, output: str = ANSWER, family: str = "qwen3") -> Work:
    text = request if isinstance(request, str) else json.dumps(request or {"messages": [QUESTION]})
    files, reader = (saved("request.json", text), saved("output", output)), incident_reader(family)
    return lambda: reader.read(*files)


def with_tools(count: int = 1) -> dict[str, object]:
    names = ["go", *(f"tool{number}" for number in range(count))]
    tools = [{"type": "function", "function": {"name": name}} for name in names]
    return {"messages": [QUESTION], "tools": tools}


def xml_call(arguments: str) -> Work:
    output = f"Hm.</think><tool_call>\n<function=go>\n{arguments}</function>\n</tool_call>"
    return incident(with_tools(), f"{output}<|im_end|>", "qwen3.5")


def tool_results(count: int) -> Work:
    ids = [f"id{number}" for number in range(count)]
    calls = {"role": "assistant", "tool_calls": [{"id": one, "name": "go"} for one in ids]}
    results = [{"role": "tool", "tool_call_id": one} for one in reversed(ids)]
    return lambda: read_turns([calls, *results])


def stream(events: int) -> Work:
    delta = {"choices": [{"delta": {"content": "word " * 20}, "finish_reason": "stop"}]}
    text = f"data: {json.dumps(delta)}\n\n" * events
    return lambda: CODECS["chat"].read(text, streamed=True)


def repeated(code: str, count: int) -> str:
    """The code `count` times, with N replaced by the number of the copy."""
    return "".join(code.replace("N", str(number)) for number in range(count))


def syntax(code: str) -> Work:
    return lambda: Syntax(code).constants("v0")


def inference(code: str) -> Work:
    path = saved("template.jinja", code + QWEN3)
    return lambda: infer_family(TemplateProbe(str(path)), FactOverrides())


def code_diff(old: str, new: str) -> Work:
    return lambda: CodeChanges(*parse_pair(old, new, ()))


def comparison(size: int) -> Work:
    code = "{% if messages[0].content == 'WORD N' %}text N{% endif %}\n"
    old, new = (repeated(code.replace("WORD", word), size) + QWEN3 for word in ("old", "new"))
    paths = saved("old.jinja", old), saved("new.jinja", new)
    return lambda: compare(*map(str, paths))


def prompt_diff(size: int) -> Work:
    words = [f"w{number % 150}" for number in range(size)]
    pair = RenderedPair("", " ".join(words), " ".join(word for word in words if word != "w7"))
    return lambda: _excerpts(pair, only_last=False)


CALL = '<tool_call>\n{"name": "go", "arguments": {}}\n</tool_call>\n'
THOUGHT = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant"
# For each row: the smaller size, and what prepares the work for a size.
ROWS: dict[str, tuple[int, Callable[[int], Work]]] = {
    "case file: cases": (300, case_file),
    "case file: messages": (1000, lambda n: case_file(messages=[QUESTION] * n)),
    "case file: one long text": (400_000, lambda n: case_file(why="x" * n)),
    "case file: errors": (300, lambda n: refused(case_file(n, unknown=1))),
    "family file: tokens and parsers": (1000, family_file),
    "request log: messages": (300, lambda n: incident({"messages": [QUESTION] * n})),
    "request log: an SDK's debug line": (
        300,
        lambda n: incident(f"Request options: { ({'json_data': {'messages': [QUESTION] * n}}) }"),
    ),
    "request log: Responses items": (
        1000,
        lambda n: incident(
            {"input": [*[{"role": "assistant", "content": "x" * 99}] * n, QUESTION]}
        ),
    ),
    "request log: text that resembles secrets": (
        1000,
        lambda n: incident({"prompt": "curl ://a api_key=api_key=Bearer sk-sk-" * n}),
    ),
    "request log: tools, with a long answer": (
        300,
        lambda n: incident(with_tools(n), "to " * 20 * n),
    ),
    "request: results of parallel calls": (500, tool_results),
    "server's stream: events": (2000, stream),
    "output: prose": (3000, lambda n: incident(output="<think>" + "word " * n)),
    "output: lines of JSON": (2000, lambda n: incident(output='{"a": [\n' * n)),
    "output: JSON calls": (200, lambda n: incident(with_tools(), f"<think></think>{CALL * n}")),
    "output: XML arguments": (
        200,
        lambda n: xml_call(repeated("<parameter=kN>\nv\n</parameter>\n", n)),
    ),
    "output: unclosed XML arguments": (
        200,
        lambda n: xml_call(repeated("<parameter=kN>\n[v>\n", n)),
    ),
    "output: channel messages": (300, lambda n: incident(output=THOUGHT * n, family="gpt-oss")),
    "template: aliases": (500, lambda n: syntax(repeated("{% set aN = v0 %}", n))),
    "template: one long list": (500, lambda n: syntax(f"{{{{ v0 in [{repeated('vN,', n)}] }}}}")),
    "template: prose": (2000, lambda n: inference(repeated("Rule N is this.\n", n))),
    "template: tags": (200, lambda n: inference(repeated("<tagN>x</tagN>\n", n))),
    "template: conditions": (
        100,
        lambda n: inference(repeated("{% if 'word N' in messages[0].content %}N{% endif %}", n)),
    ),
    "template: arguments": (30, lambda n: inference(repeated("{% if vN %}N{% endif %}", n))),
    "compare: every other statement edited": (
        500,
        lambda n: code_diff(repeated("{{ a }}{{ b.xN }}", n), repeated("{{ a }}{{ b.yN }}", n)),
    ),
    "compare: the whole command": (20, comparison),
    "compare: the excerpts of two prompts": (3000, prompt_diff),
}


def seconds(work: Work) -> float:
    times = []
    gc.collect()
    while len(times) < REPEATS and sum(times) < 2:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    gc.disable()  # as timeit does: a full collection would count the whole heap against one row
    print("| ten times the input | time | target | |\n|---|---|---|---|")
    for name, (size, prepare) in ROWS.items():
        if all(word in name for word in sys.argv[1:]):
            small, large = seconds(prepare(size)), seconds(prepare(10 * size))
            row(name, large / small, LIMIT, "×", f" ({small:.3f} s, then {large:.3f} s)")
