"""A parser may declare request features that it does not support."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from running import a_case, run, write_cases

from thinkcheck.core.errors import InputError
from thinkcheck.engines.builtin.scope import FEATURES
from thinkcheck.parsers import Qwen3Parser
from thinkcheck.suite.options import ParserCommand


class SupportsNothing(Qwen3Parser):
    unsupported_features = tuple(FEATURES)


@pytest.fixture(scope="module")
def finished():
    return run(f"{__file__}:SupportsNothing", checks=["prompt", "no-delimiter"])


@pytest.mark.parametrize(
    ("feature", "case"),
    [
        ("continue_final_message", "continued-with-its-markers"),
        ("earlier_turns", "later-turn-on"),
        ("raw_prompt", "raw-completion"),
        ("stop", "stop-string-delays-text"),
        ("tools", "tool-call-after-closer"),
    ],
)
def test_a_case_that_uses_the_feature_is_skipped_and_named(finished, feature, case):
    own = [result for result in finished.results if result.case.partition("[")[0] == case]
    assert {(result.status, result.skip) for result in own} == {("skip", "out-of-scope")}
    (remark,) = (remark for remark in finished.remarks if f"`{feature}`" in remark)
    assert remark.startswith("SupportsNothing was not checked on ") and case in remark


def test_the_switch_and_the_first_turn_are_always_checked(finished):
    always = ("thinking-on[", "thinking-off[", "no-marker[", "no-tokens")
    statuses = [result.status for result in finished.results if result.case.startswith(always)]
    assert len(statuses) >= 7 and set(statuses) == {"pass"}
    assert finished.exit_status == 0


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("('tool',)", "names `tool`, which is no feature; did you mean `tools`"),
        ("'enable_thinking'", "every parser is checked on the thinking switch"),
        ("['first-turn']", "and on a first turn"),
        ("3", "must be a tuple of feature names"),
    ],
)
def test_a_wrong_declaration_is_an_error(tmp_path, declared, message):
    source = "from thinkcheck.parsers import Qwen3Parser\nclass Mine(Qwen3Parser):\n"
    (tmp_path / "mine.py").write_text(f"{source}    unsupported_features = {declared}\n")
    with pytest.raises(InputError, match=message):
        run(f"{tmp_path}/mine.py:Mine")


def command(*unsupported):
    me = {"protocol": 1, "name": "mine", "offers": ["split"], "unsupported_features": unsupported}
    script = str(Path(__file__).parent / "command/scripted_command.py")
    words = [sys.executable, "-IS", script, json.dumps(me), "say(content=text)"]
    return ParserCommand(shlex.join(words))


def test_a_command_declares_them_in_its_handshake(tmp_path):
    tools = [{"type": "function", "function": {"name": "look", "parameters": {}}}]
    own = [
        a_case(id=choice, tools=tools, request={"tool_choice": choice})
        for choice in ("auto", "none")
    ]
    cases = [write_cases(tmp_path / "cases.yaml", "qwen3", *own)]
    results = run(command("tool_choice"), case_paths=cases, checks=["split"]).results
    assert [(r.status, r.skip) for r in results] == [("pass", None), ("skip", "out-of-scope")]
    with pytest.raises(InputError, match="mine: `unsupported_features` names `images`"):
        run(command("images"), case_paths=cases)
