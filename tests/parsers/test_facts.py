"""Facts that no bundled family has, and that a user's family may."""

import pytest
from scripted import model_of

from thinkcheck.engines.builtin.registry import reference_parser
from thinkcheck.suite.family import States, Switch

MODEL = model_of("qwen3")
ASKED = "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"
WORDS = Switch(argument="mode", on="deep", off="quick")


def parser(arguments, **facts):
    built = reference_parser(MODEL.family.model_copy(update=facts))
    return built(MODEL.tokenizer, chat_template_kwargs=arguments)


@pytest.mark.parametrize("switch", [Switch(), WORDS, Switch(argument="quick", on=False, off=True)])
@pytest.mark.parametrize("absent", ["undecided", "closed"])
@pytest.mark.parametrize("null", ["undecided", "closed", None])
def test_with_no_marker_each_setting_means_what_the_family_file_states(switch, absent, null):
    states = States(on="undecided", off="closed", absent=absent, null=null)
    values = {"true": switch.on, "false": switch.off, "null": None}
    for setting in (*values, "absent"):
        arguments = {switch.argument: values[setting]} if setting in values else {}
        built = parser(arguments, switch=switch, states=states)
        assert built.is_reasoning_end(MODEL.encode(ASKED)) is (states.of(setting) == "closed")


@pytest.mark.parametrize(
    ("turn", "ended"),
    [("", False), ("<think>Hm", False), ("<think></think>", True), ("Oslo", True)],
)
def test_a_turn_may_start_with_plain_text(turn, ended):
    prompt = f"Bot:\n<think></think>Yes.\nUser:\nAnd </think>?\nBot:\n{turn}"
    assert parser({}, turn_starts=["Bot:"]).is_reasoning_end(MODEL.encode(prompt)) is ended


@pytest.mark.parametrize("before", ["", "<think>Hm."])
def test_a_tool_marker_of_many_tokens_ends_reasoning_with_its_last(before):
    marker = "<｜quite_a_long_marker｜>"
    built, prompt = parser({}, tool_call=marker), MODEL.encode(ASKED)
    ids = [*prompt, *MODEL.encode(before + marker)]
    ends = range(len(prompt) + 1, len(ids) + 1)
    assert [n for n in ends if built.is_reasoning_end_streaming(ids[:n], ids[n - 1 : n])] == [
        len(ids)
    ]


def test_a_bridge_before_the_closer_is_on_neither_side():
    built = parser({}, bridge="<|im_end|>")
    assert built.extract_reasoning("<think>Hm.<|im_end|></think>Oslo", None) == ("Hm.", "Oslo")


def test_a_stop_token_that_also_starts_turns_does_not_hide_the_closer_before_it():
    built, step = parser({}, stop=["<|im_start|>"]), MODEL.encode("</think>{}<|im_start|>")
    assert built.is_reasoning_end_streaming([*MODEL.encode(ASKED + "<think>Hm."), *step], step)


def test_channels_whose_calls_name_no_functions_keep_a_call_out_of_the_reasoning():
    model = model_of("gpt-oss")
    family = model.family.model_copy(update={"tool_call": " to="})
    built = reference_parser(family)(model.tokenizer, chat_template_kwargs={})
    call = " to=f<|channel|>analysis<|message|>x"
    assert built.extract_reasoning(f"{family.opener}Hm.{family.bridge}{call}", None)[0] == "Hm."
