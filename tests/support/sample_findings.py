"""A run of several releases, with its findings written out, for the tests of the page."""

from dataclasses import replace

from sample_results import TOKENS, failed, passed, run_of

from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Evidence, Finding, Token, TokenizerSource
from thinkcheck.core.trace import TraceStep

OLD, MIDDLE, NEW = "vllm 0.9.0", "vllm 0.19.0", "vllm 0.24.0"
BYPASS = "With thinking off, the schema is never enforced"
LEAK = "The closer leaks into a streamed answer"
QUOTED = "When a message holds the closer, the schema is forced onto reasoning"
PROMPT = f"system\n{'Be brief. ' * 40}Never write </think> here. {'Be kind. ' * 40}assistant\n"

_LEAKED = Evidence(
    'reasoning ‹Any›, content ‹{"a": 1}›',
    'reasoning ‹Any›, content ‹</think>{"a": 1}›, streamed token by token',
    tokens=TOKENS,
    expected_boundary=3,
    token_at_fault=2,
)
_EARLY = Evidence("false", "true", "", "…" + PROMPT[-56:], TOKENS, 3, 0, True, 0)

_CALLS = (
    TraceStep("feed", "Any", (6,), "reasoning ‹Any›"),
    TraceStep("feed", "</think>", (7,), "content ‹</think>›", "the closer is sent on"),
    TraceStep("finish", "", (), "nothing"),
)
TRACED = failed(
    "plain", "stream", fault=Fault.MARKER_LEAKED, evidence=replace(_LEAKED, trace=_CALLS)
)
TERMINATION = failed(
    "json-schema[stop-mid-batch]",
    "termination",
    parser="xgrammar",
    backend="xgrammar",
    fault=Fault.TERMINATION,
    evidence=Evidence(
        "accept gives True",
        "False",
        tokens=(Token("{}", "answer"), Token("<|im_end|>", "stop")),
        trace=(
            TraceStep("compile", '{"type": "object"}', (), ""),
            TraceStep("accept", "{}<|im_end|>x", (1, 2, 3), "False", "expected: True"),
        ),
    ),
)


def on(engine, make, case, check="prompt", **changes):
    return make(case, check, **{"engine": engine, "parser": "qwen3", "api": "chat"} | changes)


def finding(name, title, results, **facts):
    """Its first result is its example."""
    own = [result for result in results if result.finding == name]
    first = own[0]
    required = {"rare": first.rare, "results": len(own), "fixed_in": None, "refs": ()}
    names = (name, title, own[-1].engine, (first.parser,), (first.family,))
    engines = tuple(dict.fromkeys(result.engine for result in own))
    return Finding(*names, example=first.key, engines=engines, **required | facts)


def three_releases():
    bypass = {"finding": "bypass", "fault": Fault.BYPASS, "family": "gemma4", "parser": "gemma4"}
    bypass["command"] = (
        "thinkcheck explain gemma4/off --models /home/someone/models "
        "--engine vllm --python /home/someone/venv"
    )
    bypass["request"] = {"messages": [{"role": "user", "content": "Name a city."}]}
    gemma = {"family": "gemma4", "parser": "gemma4"}
    leak = {"finding": "leak", "fault": Fault.MARKER_LEAKED, "evidence": _LEAKED}
    quoted = {"finding": "quoted", "fault": Fault.TOO_EARLY, "evidence": _EARLY, "rare": True}
    results = [
        on(MIDDLE, failed, "off", **bypass),
        on(MIDDLE, failed, "later-turn-off", **bypass),
        on(NEW, passed, "off", **gemma),
        on(NEW, passed, "later-turn-off", **gemma),
        on(NEW, failed, "plain", "stream", api="responses", **leak),
        on(NEW, failed, "plain", "stream", api="responses", **leak, **gemma),
        on(MIDDLE, passed, "plain", "stream", api="responses"),
        on(OLD, failed, "quotes-closer", **quoted),
        on(MIDDLE, passed, "quotes-closer", status="skip", message="the API lacks a field"),
        on(NEW, failed, "quotes-closer", **quoted),
    ]
    catalogued = {
        "catalogued": True,
        "fixed_in": "0.24.0",
        "refs": ("vllm-project/vllm#39130",),
        "cause": "`is_reasoning_end` waits for a closer.",
        "workaround": "Start the server without a reasoning parser.",
    }
    return run_of(
        *results,
        findings=(
            finding("bypass", BYPASS, results, **catalogued),
            finding("leak", LEAK, results),
            finding("quoted", QUOTED, results, catalogued=True),
        ),
        cases={"qwen3/quotes-closer": CaseFacts(prompt=PROMPT, markers=("</think>",))},
        families={
            "gemma4": TokenizerSource("folder", "/home/someone/models/gemma4", "0123456789"),
            "qwen3": TokenizerSource("hub", "Qwen/Qwen3-0.6B", "abcdef0123"),
        },
    )


def fixed_in_part():
    """The fix cures `plain`. Another bug hits the same check of `forced`, and one of `calls`."""
    results = [
        *(on(MIDDLE, failed, case, finding="bypass") for case in ("plain", "forced", "calls")),
        *(on(NEW, passed, case) for case in ("plain", "calls")),
        on(NEW, failed, "forced", finding="leak"),
        on(NEW, failed, "calls", "stream", finding="leak"),
    ]
    bypass = finding("bypass", BYPASS, results, fixed_in="0.24.0")
    return run_of(*results, findings=(bypass, finding("leak", LEAK, results)))
