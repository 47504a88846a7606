"""The real SGLang, through the commands that a user types."""

import json

import pytest
from releases import NEW_SGLANG, label

pytestmark = pytest.mark.engines


@pytest.fixture(scope="module")
def qwen(run):
    return run(NEW_SGLANG, "--family", "qwen3", "--tokenizers", "embedded")


def test_only_the_confirmed_faults_fail(qwen):
    exit_code, results, _ = qwen
    failed = {(r["case"], r["fault"]) for r in results.values() if r["status"] in ("fail", "error")}
    assert (exit_code, failed) == (
        1,
        {
            ("continued-with-its-markers", "bypass"),
            ("continued-answer-on", "other-prompt"),
            ("continued-without-reasoning-on", "other-prompt"),
            ("raw-prompt-inside-reasoning", "too-early"),
            ("one-call-at-most", "call-wrong"),
            ("two-choices", "protocol"),
            ("only-call-stands-in-reasoning", "stream-differs"),
            ("opener-in-answer-off", "answer-in-reasoning"),
            ("space-before-opener", "stream-differs"),
            ("words-before-opener", "stream-differs"),
            ("answer-ends-like-marker-with-tools", "text-lost"),
            ("tool-call-drafted-in-reasoning", "text-lost"),
            ("tool-call-after-text[true]", "text-lost"),
            ("tool-call-after-text[false]", "text-lost"),
        },
    )


@pytest.mark.parametrize("case", ["thinking-on[true]", "thinking-off[false]"])
def test_an_ordinary_request_passes_every_check(qwen, case):
    checks = ("template", "prompt", "gate", "split", "stream")
    assert {qwen[1]["qwen3", case, check]["status"] for check in checks} == {"pass"}


def test_each_failure_is_one_known_bug(qwen, every_api_file, unexplained):
    assert unexplained(qwen[2]) == ""
    assert unexplained(every_api_file) == ""


def test_both_backends_stop_at_their_stop_token(qwen):
    ended = {(r["parser"], r["status"]) for r in qwen[1].values() if r["check"] == "termination"}
    assert ended == {("xgrammar", "pass"), ("llguidance", "pass")}


def test_a_budget_is_no_crash_on_a_backend_that_keeps_none(run):
    flags = "--family=qwen3", "--tokenizers=embedded", "--backend=llguidance", "--check=gate"
    gate = run(NEW_SGLANG, *flags, "--check=template", "-k", "budget-not-spent")[1]
    assert gate["qwen3", "budget-not-spent", "gate"]["status"] == "skip"


def test_a_parser_that_was_not_checked_is_not_covered(qwen):
    assert "gemma4" in qwen[2]["not_covered"][label(NEW_SGLANG)]


def test_the_pytest_plugin_runs_an_engine_and_catches_a_parser_that_does_not_fit(
    engine_python, pytester
):
    done = pytester.runpytest_subprocess(
        *("--thinkcheck-engine=sglang", f"--thinkcheck-python={engine_python(NEW_SGLANG)}"),
        *(
            "--thinkcheck-parser=gpt-oss",
            "--thinkcheck-parser=qwen3",
            "--thinkcheck-family=gpt-oss",
        ),
        *("--thinkcheck-tokenizers=embedded", "--thinkcheck-json=r.json", "-k", "strict-schema"),
    )
    rows = json.loads((pytester.path / "r.json").read_text())["results"]
    gates = {row["parser"]: row["status"] for row in rows if row["check"] == "gate"}
    assert (done.ret, gates) == (1, {"gpt-oss": "warn", "qwen3": "fail"})
