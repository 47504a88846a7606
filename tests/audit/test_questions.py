from dataclasses import replace

import pytest
from running import embedded_model

from thinkcheck.audit.questions import SETTINGS, question
from thinkcheck.checks.template import check_case
from thinkcheck.errors import InputError
from thinkcheck.suite.family import load_families
from thinkcheck.tokenizing.template import Template

FAMILIES = load_families()
ANSWER = '{"river": "Nile"}'


@pytest.mark.parametrize("name", FAMILIES)
def test_the_reply_suits_the_prompt_in_every_family(name):
    model = embedded_model(name)
    for setting in SETTINGS:
        trial, state = question(model, setting, {}), model.family.states.of(setting)
        assert trial.expect.is_reasoning_end == (state == "closed")
        assert trial.output.startswith(model.family.opener or "<") == (state == "undecided")
        assert trial.text(trial.latest_boundary) == ANSWER
        assert check_case(trial) is None


def test_the_servers_default_decides_and_stays_out_of_the_request():
    model, defaults = embedded_model("gemma4"), {"enable_thinking": True}
    trial = question(model, "absent", defaults)
    assert not trial.expect.is_reasoning_end
    assert trial.request.chat_template_kwargs == {}
    assert question(model, "false", defaults).expect.is_reasoning_end


def test_a_template_that_opens_reasoning_gets_a_reply_with_no_opener():
    model = replace(
        embedded_model("qwen3"), template=Template("<|im_start|>assistant\n<think>\n", "own")
    )
    trial = question(model, "false", {})
    assert not trial.expect.is_reasoning_end
    assert "<think>" not in trial.output


def test_a_template_with_no_switch_and_no_marker_gets_no_verdict():
    model = replace(embedded_model("gemma4"), template=Template("<|turn>model\n", "own"))
    with pytest.raises(InputError, match="own gives the same prompt with thinking on and off"):
        question(model, "true", {})
