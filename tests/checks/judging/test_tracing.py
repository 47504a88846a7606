"""A trace marks the first step that went wrong, and advice names only a cause that it shows."""

import json
import shlex
import sys
from functools import cache

import pytest
from api_replies import REPLY, WRITERS
from running import ROOT, SHIPPED, a_case, run, write_cases
from scripted import ANSWER, OSLO, Scripted, calls, thinks
from typer.testing import CliRunner

from thinkcheck.apis.chat import ChatCodec
from thinkcheck.apis.codecs import CODECS
from thinkcheck.checks import CHECKS
from thinkcheck.checks.judging import causes
from thinkcheck.checks.judging.run_check import run_check
from thinkcheck.checks.judging.stream_events import recording_of
from thinkcheck.cli.app import app
from thinkcheck.core.trace import LEFT_OUT, TraceStep, bounded
from thinkcheck.engines.builtin.subject import BuiltinSubject
from thinkcheck.reports.results_file import read_run, to_json
from thinkcheck.suite.options import ParserCommand

STREAMING = "extract_reasoning_streaming"
LAGS = "PassesTextOnOnceTheIdsHoldTheCloser.qwen3"


@cache
def finished(parser, case, check):
    spec = parser if ":" in parser else f"broken_parsers:{parser}"
    return run(spec, families=[case.partition("/")[0]], keyword=case, checks=[check])


def evidence_of(parser, case, check):
    return next(r.evidence for r in finished(parser, case, check).results if r.evidence)


def wrong_step(trace):
    (step,) = (step for step in trace if step.mistake)
    return step


@pytest.mark.parametrize(
    ("parser", "case", "check", "method", "text", "advice"),
    [
        (LAGS, "qwen3/stop-string-delays-text[t", "stream", STREAMING, "in", causes.TEXT_LAGS),
        ("RepeatsAWord", "qwen3/thinking-on[t", "stream", STREAMING, " will", causes.SENT_TWICE),
        ("NeverFlushes", "qwen3/cut-off-like-marker", "stream", "finish", "", causes.FLUSH),
        ("OneSideOfAStep", "nemotron-v3/thinking-on[t", "stream", STREAMING, "</think>",
         causes.BOTH_SIDES),
        ("DropsEveryCloser", "qwen3/closer-in-answer", "stream", STREAMING, "</think>",
         causes.MARKER_IN_ANSWER),
        ("CloserMustFitOneDelta", "nemotron-nano-v2/thinking-on[t", "stream", STREAMING, "</",
         causes.MARKER_IN_PIECES),
        ("StreamsTheChannelName", "gpt-oss/thinking-on[t", "stream", STREAMING, "analysis", ""),
        ("DecodesEachStepAlone", "nemotron-v3/cjk", "stream", STREAMING, "",
         causes.HALF_A_CHARACTER),
        ("KeepsTheLabel", "gemma4/thinking-on[t", "split", "extract_reasoning", "thought",
         causes.LABEL),
        ("KeepsARepeatedOpener", "nemotron-v3/opener-repeated-is", "split", "extract_reasoning",
         "<think>", causes.REPEATED_OPENER),
        ("CutOffReasoningIsTheAnswer", "nemotron-v3/cut-off-in-reasoning", "split",
         "extract_reasoning", "", causes.NO_CLOSER),
        ("NeverToldOfThePrompt", "nemotron-v3/thinking-off[f", "split", "extract_reasoning", "",
         causes.CLOSED_PROMPT),
        ("DropsTheNameOfACall", "gpt-oss/tool-call-after-closer", "split", "extract_reasoning",
         "get_weather", ""),
        ("vllm_shaped_parsers:RepeatsReasoningAsTheAnswer", "gemma4/cut-off-in-reasoning", "stream",
         "get_streaming_fallback_content", "", ""),
        ("vllm_shaped_parsers:StreamsNoCalls", "gemma4/tool-call-after-closer", "calls",
         "parse_delta", "", ""),
    ],
)  # fmt: skip
def test_the_wrong_step_and_its_cause_are_named(parser, case, check, method, text, advice):
    found = evidence_of(parser, case, check)
    step = wrong_step(found.trace)
    assert step.method == method and text in step.text
    assert found.advice == advice


@pytest.mark.parametrize(
    ("parser", "case", "check", "advice"),
    [
        ("WrongDefaultOff", "qwen3/thinking-on[absent]", "prompt", "left out, it means on"),
        ("NullMeansOff", "qwen3/thinking-on[null]", "prompt", "null, it means on"),
        ("ToolDescriptionEndsReasoning", "qwen3/tool-call-after-closer", "prompt",
         "<tool_call> in an earlier message"),
        ("QuotedOpenerReopens", "gemma4/user-quotes-opener-off", "prompt", "an earlier message"),
        ("ToolCallStaysReasoning", "qwen3/tool-call-ends-reasoning", "boundary", "with no closer"),
        ("WaitsWhenThinkingIsSkipped", "qwen3/thinking-skipped", "boundary", "no closer will come"),
        ("CountsTheAnswerAsReasoning", "qwen3/thinking-on[t", "protocol", "takes in the answer"),
    ],
)  # fmt: skip
def test_the_other_checks_advice_fits_the_cause(parser, case, check, advice):
    assert advice in evidence_of(parser, case, check).advice


def test_each_call_is_shown_with_its_text_its_ids_and_its_answer():
    trace = evidence_of(LAGS, "qwen3/stop-string-delays-text[t", "stream").trace
    prompt, start, first, *_ = trace
    assert (prompt.method, prompt.returned, start.method) == ("is_reasoning_end", "False", "start")
    assert first == TraceStep(STREAMING, "<th", tuple(thinks().model.encode("<think>")), "None")
    assert wrong_step(trace).returned == "reasoning ‹</th›, content ‹in›"


def test_the_trace_is_in_the_results_file(tmp_path):
    whole = finished(LAGS, "qwen3/stop-string-delays-text[t", "stream")
    (tmp_path / "run.json").write_text(to_json(whole))
    trace = read_run(tmp_path / "run.json").results[0].evidence.trace
    assert trace and trace == whole.results[0].evidence.trace


def test_a_check_that_passes_records_nothing(monkeypatch):
    monkeypatch.setattr(BuiltinSubject, "record", lambda *_: pytest.fail("it was recorded"))
    results = run("qwen3", keyword="qwen3/thinking-on[t", checks=["split", "stream"]).results
    assert {result.status for result in results} == {"pass"}


def test_a_long_trace_keeps_the_steps_around_its_mistake():
    steps = [TraceStep("step", "x" * 1000, tuple(range(1000)), str(n)) for n in range(1000)]
    steps[500] = TraceStep("step", "", (), "500", "wrong")
    first, *kept, last = bounded(steps)
    assert [step.returned for step in kept] == [str(n) for n in range(476, 506)]
    assert (first.method, first.returned) == (LEFT_OUT, "476 steps left out")
    assert last.returned == "494 steps left out"
    assert len(kept[0].text) == 241 and kept[0].ids == tuple(range(952, 1000))


def test_a_command_is_blamed_for_the_step_whose_text_it_lost(tmp_path):
    me = {"protocol": 1, "name": "mine", "families": ["qwen3"], "offers": ["split"]}
    script = str(ROOT / "tests/engines/builtin/command/scripted_command.py")
    words = [sys.executable, "-IS", script, json.dumps(me), "say(content=text.replace('a', ''))"]
    cases = [write_cases(tmp_path / "cases.yaml", "qwen3", a_case())]
    (result,) = run(ParserCommand(shlex.join(words)), case_paths=cases, checks=["stream"]).results
    assert wrong_step(result.evidence.trace).text == "a"
    assert result.evidence.trace[-1].returned == 'content ‹{"": 1}›'


def served(*deltas):
    choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": "stop"}]
    text = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return ChatCodec().read(text, streamed=True)


def test_the_steps_of_a_server_are_its_events():
    stream = served({"reasoning": "think"}, {"content": "</think>"}, {"content": ANSWER})
    trace = run_check(CHECKS["stream"], thinks(), Scripted(stream=stream)).evidence.trace
    assert [step.returned for step in trace[:2]] == ["reasoning ‹think›", "content ‹</think>›"]
    assert wrong_step(trace) is trace[1] and len(trace) == 4


@pytest.mark.parametrize("api", ["chat", "responses", "messages", "ollama"])
def test_the_events_of_each_api_add_up_to_the_reply(api):
    seen = CODECS[api].read(WRITERS[api](REPLY).text(streamed=True), streamed=True)
    steps = recording_of(seen, api, streamed=True).steps
    assert "".join(step.reasoning for step in steps) == REPLY.reasoning
    assert "".join(step.content for step in steps) == REPLY.content
    assert steps[-1].calls == seen.tool_calls
    assert sum("call ‹weather›" in step.shown.returned for step in steps) == 1


def test_the_event_that_spoils_a_call_is_marked():
    def stream(*arguments):
        functions = [{"name": OSLO.name}, *({"arguments": text} for text in arguments)]
        return served(*({"tool_calls": [{"index": 0, "function": one}]} for one in functions))

    subject = Scripted(tool_calls=stream(ANSWER), stream=stream('{"city"', '"city"', ': "Oslo"}'))
    trace = run_check(CHECKS["calls"], calls(), subject).evidence.trace
    assert wrong_step(trace).returned == 'arguments ‹"city"›'


@pytest.mark.parametrize(
    ("parser", "case", "shows_the_gate", "shows_a_trace"),
    [
        ("broken_parsers:RepeatsAWord", "qwen3/thinking-on[true]", False, True),
        (SHIPPED, "gemma4/thinking-off[false]", True, False),
        ("qwen3", "qwen3/thinking-on[true]", True, False),
    ],
)
def test_explain_shows_the_steps_of_what_failed(parser, case, shows_the_gate, shows_a_trace):
    words = ["explain", case, "--parser", parser, "--tokenizers", "embedded"]
    output = CliRunner().invoke(app, words, catch_exceptions=False).output
    assert ("draft slot" in output) is shows_the_gate
    assert ("first mistake: the reasoning gets ‹will ›" in output) is shows_a_trace
