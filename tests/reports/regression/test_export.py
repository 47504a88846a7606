"""An exported test fails while the bug is there, and passes on a parser that is right."""

import ast
import json
import shlex
import shutil
import sys
from contextlib import closing

import broken_parsers
import pytest
import vllm_shaped_parsers
from exported import export, pytest_without_thinkcheck, the_test_in
from hypothesis import given
from hypothesis import strategies as st
from running import RIGHT, ROOT, SHIPPED, a_case, write_cases
from samples import FAMILIES

from thinkcheck.core.errors import InputError
from thinkcheck.engines.builtin.registry import reference_parser
from thinkcheck.reports.regression.export import export_test, require_new_file
from thinkcheck.reports.regression.source import comment, literal
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.options import Options, ParserCommand

SCRIPTED_COMMAND = str(ROOT / "tests/engines/builtin/command/scripted_command.py")
OFF = {"keyword": "gemma4/thinking-off[false]", "checks": ["prompt"]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test_exported.py"


def assert_tells_them_apart(path, right):
    with pytest.raises(AssertionError):
        the_test_in(path)()
    the_test_in(path, Parser=right)()


@pytest.mark.slow
def test_it_fails_on_the_shipped_parser_until_that_file_is_fixed(cli, path):
    parser = path.with_name("gemma4_shipped.py")
    shutil.copy(ROOT / "examples/gemma4_shipped.py", parser)
    flags = ("--parser", f"{parser}:Parser", "--tokenizers", "embedded")
    done = cli("explain", "gemma4/thinking-off[false]", *flags, "--test", path)
    assert done.exit_code == 1 and f"Wrote {path}" in done.stdout
    broken = pytest_without_thinkcheck(path)
    assert broken.returncode == 1 and "assert False is True" in broken.stdout
    shutil.copy(ROOT / "examples/gemma4_right.py", parser)
    assert "1 passed" in pytest_without_thinkcheck(path).stdout


def test_the_text_lags_behind_the_ids_as_it_did_in_the_failure(path):
    parser = "broken_parsers:PassesTextOnOnceTheIdsHoldTheCloser.qwen3"
    export(path, parser, keyword="qwen3/stop-string-delays-text[true]", checks=["stream"])
    assert the_test_in(path).__globals__["STEPS"][0][0] == "<th"  # of `<think>`, with a lag of 4
    assert_tells_them_apart(path, reference_parser(FAMILIES["qwen3"]))


EXPORTABLE = [
    name
    for name, (check, fault, status) in broken_parsers.CAUGHT.items()
    if check in ("prompt", "boundary", "split", "stream", "buffering") and status == "fail"
]


@pytest.fixture(scope="module")
def planned():
    parsers = [f"broken_parsers:{name}" for name in EXPORTABLE]
    with closing(Plan(Options(parsers=parsers, tokenizers="embedded"), models_kept=30)) as plan:
        yield plan, plan.tasks()


def export_first(planned, name, check, path):
    plan, tasks = planned
    own = (task for task in tasks if (task.parser, task.check) == (name, check))
    task, failure = next((t, result) for t in own if (result := plan.runner.run(t)).failed)
    export_test(plan, [task], plan.summarize([failure]), path)
    return failure


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPORTABLE)
def test_each_broken_parser_fails_its_test_and_the_reference_passes(planned, path, name):
    failure = export_first(planned, name, broken_parsers.CAUGHT[name][0], path)
    assert_tells_them_apart(path, reference_parser(FAMILIES[failure.family]))


@pytest.mark.parametrize(
    ("kind", "case", "check"),
    [
        ("LosesTheAnswerAfterAMention.qwen3", "qwen3/tool-marker-in-reasoning", "split"),
        ("StreamsUnclosedReasoningAsTheAnswer.qwen3", "qwen3/stops-without-closer", "stream"),
    ],
)
@pytest.mark.slow
def test_lost_text_and_a_stream_that_differs_are_exported(path, kind, case, check):
    export(path, f"broken_parsers:{kind}", keyword=case, checks=[check])
    assert_tells_them_apart(path, reference_parser(FAMILIES[case.partition("/")[0]]))


@pytest.mark.parametrize(
    ("name", "case", "check"),
    [
        ("LetsMarkersBeSkipped", "thinking-on", "stream"),
        ("StreamsNoCalls", "tool-call-after-closer", "calls"),
        *(
            pytest.param(*row, marks=pytest.mark.slow)
            for row in [
                ("LetsMarkersBeSkipped", "thinking-on", "split"),
                ("IgnoresThePrompt", "after-tool-result-on", "split"),
                ("FindsOnlyALeadingCloser", "thinking-on", "boundary"),
                ("ConfirmsTooEarly", "thinking-on", "stream"),
                ("NeverFlushes", "cut-off-like-marker", "stream"),
                ("RepeatsReasoningAsTheAnswer", "cut-off-in-reasoning", "stream"),
                ("SwallowsAClosedStream", "thinking-off", "stream"),
                ("WaitsForText", "thinking-on", "stream"),
                ("ParsesNoCalls", "tool-call-after-closer", "calls"),
            ]
        ),
    ],
)
def test_vllms_shapes_are_called_in_vllms_order(path, name, case, check):
    export(path, f"vllm_shaped_parsers:{name}", keyword=f"gemma4/{case}", checks=[check])
    broken = getattr(vllm_shaped_parsers, name)
    right = broken.__base__
    if name == "SwallowsAClosedStream":  # it is right once it passes that stream on

        class right(broken):
            def extract_reasoning_streaming(self, previous, current, text, *ids):
                return vllm_shaped_parsers.delta(content=text)

    assert_tells_them_apart(path, right)


def test_an_exception_is_exported_as_the_call_that_raises_it(path):
    parser = "broken_parsers:RaisesOnASecondCloser.qwen3"
    export(path, parser, keyword="qwen3/closer-in-answer", checks=["split"])
    with pytest.raises(ValueError, match="nothing is open"):
        the_test_in(path)()
    the_test_in(path, Parser=reference_parser(FAMILIES["qwen3"]))()


def command(statement):
    me = {"protocol": 1, "name": "mine", "families": ["qwen3"], "offers": ["split", "boundary"]}
    return [sys.executable, "-IS", SCRIPTED_COMMAND, json.dumps(me), statement]


@pytest.mark.parametrize("check", ["prompt", "stream"])
def test_a_command_is_sent_the_same_line(path, check):
    cases = [write_cases(path.with_name("cases.yaml"), "qwen3", a_case())]
    broken = ParserCommand(shlex.join(command("say(reasoning=text)")))
    export(path, broken, case_paths=cases, checks=[check])
    with pytest.raises(AssertionError):
        the_test_in(path)()
    the_test_in(path, COMMAND=command("say(content=text, ended_at=0)"))()


def test_a_users_text_stays_text(path):
    text = "\"\"\"'''\\\nraise SystemExit('ran')\r# coding: utf-7 {x} %s\u2028"
    case = a_case(why=text, messages=[{"role": "user", "content": text}], output=f"{text}.")
    case["expect"] = {"is_reasoning_end": True, "content": f"{text}."}
    cases = [write_cases(path.with_name("cases.yaml"), "nemotron-v3", case)]
    export(path, "broken_parsers:NeverToldOfThePrompt", case_paths=cases, checks=["split"])
    assert text in the_test_in(path).__globals__["PROMPT"]
    assert_tells_them_apart(path, reference_parser(FAMILIES["nemotron-v3"]))


TEXTS = st.text(st.sampled_from("a '\"\\\n\r\x00\x0c\x85\u2028\ud800#é"), max_size=150)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(TEXTS, inner),
    max_leaves=8,
)


@given(VALUES, TEXTS)
def test_a_literal_reads_back_and_a_comment_is_no_code(value, text):
    assert ast.literal_eval(literal(value, 20).encode().decode()) == value
    assert ast.parse("\n".join(comment(text))).body == []


@pytest.mark.parametrize(
    ("parser", "options", "reason"),
    [
        (RIGHT, OFF, "this case has no failure"),
        (
            SHIPPED,
            OFF | {"checks": ["gate"]},
            "`gate` cannot be written as a test: it takes a gram",
        ),
        ("broken_parsers:ReturnsNone", OFF | {"keyword": "qwen3/thinking-on[t"}, "the protocol"),
        (
            "qwen3",
            OFF | {"families": ["gemma4"], "keyword": "thinking-on[t", "checks": ["split"]},
            "is a part of thinkcheck",
        ),
    ],
)
def test_what_cannot_be_exported_is_refused_and_nothing_is_written(path, parser, options, reason):
    with pytest.raises(InputError, match=reason):
        export(path, parser, **options)
    assert list(path.parent.iterdir()) == []


def test_no_file_or_folder_is_replaced(path):
    path.write_text("mine")
    with pytest.raises(InputError, match="it exists"):
        require_new_file(path)
    with pytest.raises(InputError, match="name a Python file"):
        require_new_file(path.with_suffix(".txt"))
    path.rename(taken := path.with_name("test_exported_tokenizer"))
    with pytest.raises(InputError, match="test_exported_tokenizer: it exists"):
        export(path, SHIPPED, **OFF)
    assert taken.read_text() == "mine" and not path.exists()
