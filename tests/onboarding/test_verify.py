"""Made-up templates with something that the first inference does not explain."""

import pytest

from thinkcheck.core.errors import InputError
from thinkcheck.formats.inference.facts_json import facts_as_json
from thinkcheck.formats.inference.infer import FactOverrides, infer_family
from thinkcheck.formats.inference.template_probe import TemplateProbe
from thinkcheck.onboarding.onboard import onboard

WRITES = "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
CALLS = "{% for c in m.tool_calls %}<call>{{ c.function | tojson }}</call>{% endfor %}"


def closed_if(condition):
    return f"{{% if {condition} %}}<think></think>{{% endif %}}"


def in_system(word):
    return f"(messages[0].role == 'system' and {word!r} in messages[0].content)"


@pytest.fixture
def facts_of(make_model):
    def infer(history=WRITES + CALLS, **parts):
        model = make_model(history=history, **parts)
        return infer_family(TemplateProbe(str(model)), FactOverrides())

    return infer


def test_any_word_in_the_system_prompt_can_be_the_switch(facts_of):
    facts = facts_of(tail=closed_if(f"not {in_system('PONDER')}"))
    assert facts.switch.model_dump() == {"argument": None, "on": "PONDER", "off": ""}
    assert (facts.states["on"], facts.states["absent"], facts.gaps) == ("undecided", "closed", [])


@pytest.mark.parametrize(
    "parts",
    [
        {"tail": f"{{% if not {in_system('HURRY')} %}}<think>{{% endif %}}"},
        {"head": f"{{% if {in_system('HURRY_THINKING')} %}}<|go|>{{% endif %}}"},
    ],
    ids=["opener-taken-away", "no-marker"],
)
def test_a_word_that_no_switch_can_express_is_unknown(facts_of, parts):
    details = facts_of(**parts).unknown.details
    assert details["fact"] == "switch"
    assert "HURRY" in details["why"]


@pytest.mark.parametrize(
    "parts",
    [
        {"tail": closed_if("messages[-1].content.endswith('HURRY')")},
        {"head": "{% set w = 'HURRY' %}", "tail": closed_if("w in messages[-1].content")},
    ],
    ids=["directly", "through-a-variable"],
)
def test_a_word_that_works_only_in_a_user_message_is_a_gap(facts_of, parts):
    facts = facts_of(**parts)
    assert (facts.unknown, facts.switch, list(facts.assumed)) == (None, None, ["switch"])
    assert "‹HURRY› in a user message makes the prompt closed" in facts.assumed["switch"]


def test_the_checklist_names_a_word_that_works_only_in_a_user_message(make_model, tmp_path):
    model = make_model(history=WRITES, tail=closed_if("'/no_think' in messages[-1].content"))
    done = onboard(str(model), tmp_path / "out", None, FactOverrides(), force=False)
    first_screen = done.checklist.partition("## Evidence")[0]
    assert "The switch is a word in a user message: `/no_think`" in first_screen


def test_an_item_that_needs_no_work_has_no_to_do(make_model, tmp_path):
    model = make_model(history=WRITES)
    done = onboard(str(model), tmp_path / "out", None, FactOverrides(), force=False)
    item = done.checklist.partition("**The markers are known**")[2].partition("- [x]")[0]
    assert "`<think>`" in item
    assert "To do" not in item


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (in_system("/hurry"), "‹/hurry› in a system message"),
        ("'/hurry' in messages[-1].content", "‹/hurry› in a user message"),
        ("pace == 'brisk'", 'the argument ‹pace="brisk"› on a first turn'),
        ("(hurry and tools)", "the argument ‹hurry=true› on a turn with tools"),
        ("tools", "a list of tools"),
    ],
)
def test_a_second_switch_is_named(facts_of, condition, cause):
    facts = facts_of(tail=closed_if(f"enable_thinking is false or {condition}"))
    assert facts.switch.argument == "enable_thinking"
    assert facts_as_json(facts)["other_switches"] == [f"{cause} makes the prompt closed"]
    assert facts.gaps == []


def test_a_switch_that_is_a_long_sentence_is_found(facts_of):
    sentence = "Answer at once, " + "and do not dwell on any part of the question, " * 2 + "please"
    assert facts_of(tail=closed_if(in_system(sentence))).switch.off == sentence


def test_a_switch_that_is_a_phrase_in_a_variable_is_found(facts_of):
    tail = closed_if("messages[0].role == 'system' and phrase in messages[0].content")
    facts = facts_of(head="{% set phrase = 'Answer at once' %}", tail=tail)
    assert facts.switch.off == "Answer at once"


def test_a_word_is_tried_however_many_strings_come_before_it(facts_of):
    head = f"{{% if flavour in {[f'flavour{n}' for n in range(450)]} %}}{{% endif %}}"
    assert facts_of(head=head, tail=closed_if(in_system("/hurry"))).switch.off == "/hurry"


def test_a_value_is_tried_however_many_come_before_it(facts_of):
    head = f"{{% if pace in {[f'pace{n}' for n in range(70)]} %}}{{% endif %}}"
    switch = facts_of(head=head, tail=closed_if("pace == 'brisk'")).switch
    assert (switch.argument, switch.off) == ("pace", "brisk")


def test_a_state_that_nothing_explains_is_a_gap(facts_of):
    tail = "{% if not raw %}<think>{{ '</think>' if enable_thinking is false }}{% endif %}"
    assert "raw=true" in facts_of(tail=tail).assumed["switch"]


def test_a_reply_that_the_markers_do_not_predict_is_a_gap(facts_of):
    facts = facts_of(history=WRITES + "{{ '<said>' if tools }}", tail="<think>")
    assert "on a turn with tools" in facts.assumed["spelling"]


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("{% if false and enable_thinking %}Hm.{% endif %}", ["enable_thinking"]),
        ("{% set enable_thinking = true %}", ["enable_thinking"]),
        ("{% if think_mode == 'off' %}{% endif %}", ["think_mode"]),
        ("{% set thinking = 'x' %}Effort: {{ reasoning_effort }}", []),
    ],
)
def test_a_dead_switch_is_named(facts_of, head, names):
    assert facts_as_json(facts_of(head=head, tail="<think>"))["dead_switches"] == names


@pytest.mark.slow
def test_the_checklist_has_these_hazards(make_model, tmp_path):
    head = "{% set enable_thinking = true %}"
    model = make_model(history=WRITES, head=head, tail=closed_if("not enable_thinking or tools"))
    checklist = onboard(str(model), tmp_path / "out", None, FactOverrides(), force=False).checklist
    assert "- [ ] The template has a dead thinking switch" in checklist
    assert "a list of tools makes the prompt closed" in checklist


@pytest.mark.parametrize(
    ("parts", "source"),
    [
        ({"history": ""}, "assumed"),
        ({"history": "", "head": "Keep to a logical chain of reasoning."}, "assumed"),
        ({}, "assumed"),
        ({"tail": "<think></think>"}, "assumed"),
        ({"tail": "<think>"}, "template"),
        ({"head": "Effort: {{ reasoning_effort }}"}, "template"),
    ],
    ids=["no-sign", "prose", "old-turns-only", "always-closed", "opener", "effort"],
)
def test_only_a_first_turn_shows_that_a_model_reasons(facts_of, parts, source):
    found = facts_as_json(facts_of(**parts))
    assert found["evidence"]["reasons"] == source
    assert ("reasons" in found["gaps"]) == (source == "assumed")


def test_a_call_marker_is_not_taken_from_the_middle_of_a_call(facts_of):
    template = (
        "{% for m in messages %}"
        "{% if m.reasoning %}<|im_start|>assistant<|mind|>{{ m.reasoning }}<|im_end|>{% endif %}"
        "<|im_start|>{{ m.role }}{% for c in m.tool_calls %} run:{{ c.function.name }}<|as|>json"
        "{% endfor %}<|say|>{{ m.content }}<|im_end|>{% endfor %}"
        "{% if add_generation_prompt %}<|im_start|>assistant{% endif %}"
    )
    assert facts_of(template=template).family.tool_call == "run:"


@pytest.mark.slow
def test_a_template_that_needs_tools_gets_a_copy_that_does_not(make_model, tmp_path, run_generated):
    model = str(make_model(head="{% for t in tools %}{{ t }}{% endfor %}", history=CALLS))
    with pytest.raises(InputError, match="renders only requests that have tools"):
        TemplateProbe(model)
    done = onboard(model, out := tmp_path / "out", None, FactOverrides(), force=False)
    assert "- [ ] The template raises on a request that has no tools" in done.checklist
    assert done.facts.family.tool_call == "<call>"
    copy = out / "families/model.jinja"
    assert f"--chat-template {copy}" in done.checklist
    results = run_generated(out, chat_template=copy, checks=["split"], keyword="/thinking-")
    assert {result.status for result in results} == {"pass"}


def test_a_call_is_found_in_a_template_that_raises_when_it_is_offered_tools(facts_of):
    assert facts_of(head="{{ raise_exception('No.') if tools }}").family.tool_call == "<call>"
