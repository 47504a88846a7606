"""Made-up formats, each of which shows its facts in another way."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from thinkcheck.core.errors import InputError
from thinkcheck.formats.inference.facts_json import facts_as_json
from thinkcheck.formats.inference.infer import FactOverrides, infer_family
from thinkcheck.formats.inference.template_probe import TemplateProbe
from thinkcheck.formats.inference.unknown import UnknownFactError
from thinkcheck.onboarding.onboard import onboard

THINK = ("<think>", "</think>")
WRITES = "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
EMPTY = "<think></think>"
U, OPEN, C = "undecided", "open", "closed"

# The model's parts; then its markers, its switch, and the states for on, off and absent.
FORMATS = {
    "off-renders-no-marker": (
        {"history": WRITES, "head": "{% if enable_thinking %}Ponder.{% endif %}", "tokens": THINK},
        (THINK, "enable_thinking", (U, C, C)),
    ),
    "markers-with-an-unknown-name": (
        {
            "tail": "{{ '<|muse|>' if thinking else '<|/muse|>' }}",
            "tokens": ("<|muse|>", "<|/muse|>"),
        },
        (("<|muse|>", "<|/muse|>"), "thinking", (OPEN, C, C)),
    ),
    "the-template-outranks-the-tokens": (
        {"history": WRITES.replace("think>", "plan>"), "tokens": THINK},
        (("<plan>", "</plan>"), None, (U, U, U)),
    ),
    "true-turns-it-off": (
        {"tail": f"{{% if skip_thinking %}}{EMPTY}{{% endif %}}", "tokens": THINK},
        (THINK, "skip_thinking", (U, C, U)),
    ),
    "effort-with-an-off-value": (
        {"tail": f"{{% if reasoning_effort == 'none' %}}{EMPTY}{{% endif %}}"},
        (THINK, "reasoning_effort", (U, C, U)),
    ),
    "effort-that-is-only-a-dial": (
        {"history": WRITES, "head": "Effort: {{ reasoning_effort }}"},
        (THINK, None, (U, U, U)),
    ),
    "a-budget": (
        {"tail": "{% if thinking_budget == 0 %}<think></think>{% endif %}"},
        (THINK, "thinking_budget", (U, C, U)),
    ),
    "a-word-in-the-system-prompt": (
        {"tail": "<think>{% if '/no_think' in messages[0].content %}</think>{% endif %}"},
        (THINK, "/no_think", (OPEN, C, OPEN)),
    ),
    "only-the-opener-is-in-the-template": (
        {"tail": "<think>\n", "tokens": THINK},
        (THINK, None, (OPEN, OPEN, OPEN)),
    ),
    "reasoning-only-beside-a-tool-call": (
        {"history": f"{{% if m.tool_calls %}}{WRITES}{{% endif %}}"},
        (THINK, None, (U, U, U)),
    ),
    "an-empty-block-in-earlier-turns": (
        {"history": "{% if m.role == 'assistant' %}<think></think>{% endif %}"},
        (THINK, None, (U, U, U)),
    ),
    "a-turn-start-in-plain-text": (
        {
            "template": "{% for m in messages %}<{{ m.role }}>{{ m.content }}<|im_end|>{% endfor %}"
            "{% if add_generation_prompt %}<assistant><think>"
            "{% if not thinking %}</think>{% endif %}{% endif %}"
        },
        (THINK, "thinking", (OPEN, C, C)),
    ),
    "no-reasoning": ({}, ((None, None), None, (C, C, C))),
}

# The model's parts, the fact that they leave open, and what supplies it.
UNKNOWNS = {
    "tokens-that-the-template-never-uses": ({"tokens": THINK}, "markers", FactOverrides(*THINK)),
    "a-switch-and-no-markers": (
        {"head": "{% if thinking %}Go slowly.{% endif %}"},
        "markers",
        FactOverrides(*THINK),
    ),
    "two-pairs": ({"head": f"Use {EMPTY} or <reason></reason>."}, "markers", FactOverrides(*THINK)),
    "a-switch-that-only-takes-the-opener-away": (
        {"history": WRITES, "tail": "{% if mull %}<think>{% endif %}"},
        "switch",
        FactOverrides(switch="mull"),
    ),
    "a-mode-that-no-marker-shows": (
        {"history": WRITES, "head": "{% if think_mode == 'quick' %}Hurry.{% endif %}"},
        "switch",
        FactOverrides(switch="think_mode=deep,quick"),
    ),
    "a-phrase-that-may-be-a-switch": (
        {"history": WRITES, "head": "detailed thinking off"},
        "switch",
        FactOverrides(switch="none"),
    ),
}


@pytest.mark.parametrize(("parts", "expected"), FORMATS.values(), ids=FORMATS)
@pytest.mark.slow
def test_it_finds_the_format_and_writes_a_parser_for_it(make_model, tmp_path, parts, expected):
    done = onboard(str(make_model(**parts)), tmp_path / "out", None, FactOverrides(), force=False)
    facts = facts_as_json(done.facts)
    markers = facts["start_marker"], facts["end_marker"]
    assert (markers, facts["switch"], tuple(facts["states"].values())) == expected
    assert done.parser_results.own is None
    assert done.parser_results.cases >= 20


@pytest.mark.parametrize(("parts", "fact", "supplied"), UNKNOWNS.values(), ids=UNKNOWNS)
@pytest.mark.slow
def test_it_says_unknown_until_an_option_supplies_the_fact(
    make_model, tmp_path, parts, fact, supplied
):
    model, out = str(make_model(**parts)), tmp_path / "out"
    option = {"markers": "--start-marker", "switch": "--switch"}[fact]
    with pytest.raises(UnknownFactError, match=f"(?s)unknown {fact}.*{option}"):
        onboard(model, out, None, FactOverrides(), force=False)
    assert not out.exists()
    assert onboard(model, out, None, supplied, force=False).parser_results.own is None


def test_a_switch_that_the_template_ignores_is_refused(make_model):
    with pytest.raises(InputError, match="ignores this switch"):
        infer_family(
            TemplateProbe(str(make_model(history=WRITES))), FactOverrides(switch="thinking")
        )


@settings(
    max_examples=5,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.text("ab'\"\\`#:*&%思", min_size=1, max_size=6))
def test_any_marker_stays_text_in_the_generated_files(make_model, tmp_path_factory, name):
    markers = f"<{name}>", f"</{name}>"
    model = make_model(history=WRITES.replace("think>", f"{name}>"), tokens=markers)
    done = onboard(str(model), tmp_path_factory.mktemp("out"), None, FactOverrides(), force=False)
    assert (done.facts.markers.start, done.facts.markers.end) == markers
    assert done.parser_results.own is None
