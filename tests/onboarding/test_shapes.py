"""Made-up templates that show more than a pair of markers, under names that give nothing away."""

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from thinkcheck.formats.inference.facts_json import facts_as_json
from thinkcheck.formats.inference.infer import FactOverrides, infer_family
from thinkcheck.formats.inference.template_probe import TemplateProbe
from thinkcheck.onboarding.onboard import onboard

WRITES = "{% if m.reasoning_content %}<mull>{{ m.reasoning_content }}</mull>{% endif %}"
CALLS = "{% for c in m.tool_calls %}<do>{{ c.function | tojson }}</do>{% endfor %}"
MESSAGES = (
    "{% if m.reasoning %}<|mind|>{{ m.reasoning }}<|im_end|><|im_start|>assistant\n"
    "{% endif %}<|say|>ANSWER"
)
WRAPPER = {"begin": "<b>", "end": "</b>"}


def template(turn, tail="", head=""):
    return (
        f"{head}{{% for m in messages %}}<|im_start|>{{{{ m.role + '\\n' }}}}"
        f"{{% if m.role == 'assistant' %}}{turn}{{% else %}}{{{{ m.content }}}}{{% endif %}}"
        "<|im_end|>{% endfor %}"
        f"{{% if add_generation_prompt %}}<|im_start|>assistant{{{{ '\\n' }}}}{tail}{{% endif %}}"
    ).replace("ANSWER", "{{ m.content }}")


# The template, and the keys that it shows.
SHAPES = {
    "a-wrapper": (
        template(WRITES + "{% if m.content %}<b>ANSWER</b>{% endif %}" + CALLS),
        {"wrapper": WRAPPER, "tool_call": "<do>"},
    ),
    "calls-instead-of-the-wrapper": (
        template(f"{WRITES}{{% if m.tool_calls %}}{CALLS}{{% else %}}<b>ANSWER</b>{{% endif %}}"),
        {"wrapper": WRAPPER | {"calls": "instead"}, "tool_call": "<do>"},
    ),
    "calls-inside-the-wrapper": (
        template(f"{WRITES}<b>ANSWER{CALLS}</b>"),
        {"wrapper": WRAPPER | {"calls": "inside"}, "tool_call": "<do>"},
    ),
    "calls-after-the-wrapper-and-a-trailer": (
        template(f"{WRITES}<b>ANSWER</b>{CALLS}<fin>"),
        {"wrapper": WRAPPER | {"calls": "after"}, "trailer": "<fin>", "tool_call": "<do>"},
    ),
    "a-wrapper-only-after-reasoning": (
        template(WRITES + "{% if m.reasoning_content %}<b>ANSWER</b>{% else %}ANSWER{% endif %}"),
        {"wrapper": WRAPPER | {"after_reasoning_only": True}},
    ),
    "a-wrapper-that-is-cut-from-old-turns": (
        template(WRITES + "{{ m.content | replace('<b>', '') | replace('</b>', '') }}"),
        {"wrapper": WRAPPER | {"after_reasoning_only": True}},
    ),
    "variants": (
        template(WRITES + "ANSWER", "{{ '<z>' if pace == 'brisk' else '<mull>' }}"),
        {"variants": [{"opener": "<z>", "closer": "</z>"}]},
    ),
    "messages": (
        template(MESSAGES),
        {"opener": "<|mind|>", "closer": "<|say|>", "bridge": "<|im_end|><|im_start|>assistant\n"},
    ),
    "reasoning-in-blocks": (
        template(
            "{% if m.content is mapping %}{% for b in m.content.blocks %}"
            "{{ '<|in|>' ~ b.text ~ '<|out|>' if b.type == 'thoughts' else b.text }}"
            "{% endfor %}{% else %}ANSWER{% endif %}"
        ),
        {"opener": "<|in|>", "closer": "<|out|>"},
    ),
    "an-opener-that-only-a-prompt-has": (
        template("{{ m.reasoning ~ '[SO THEN]' if m.reasoning }}ANSWER", "Let me see:"),
        {"opener": "Let me see:", "closer": "[SO THEN]"},
    ),
    "cut-out-of-all-but-the-newest-answer": (
        template("{{ m.content.split('</mull>')[-1] if loop.revindex > 2 else m.content }}"),
        {},
    ),
    "every-answer-must-have-reasoning": (
        template(
            "{{ raise_exception('No.') if m.reasoning_content is undefined }}"
            f"{WRITES}ANSWER{CALLS}"
        ),
        {"tool_call": "<do>"},
    ),
    "a-call-named-by-its-id": (
        template(
            WRITES + "ANSWER" + CALLS.replace("c.function |", "c.id }}{{ c.function.arguments |")
        ),
        {"tool_call": "<do>"},
    ),
    "a-call-that-only-the-system-prompt-shows": (
        template(
            WRITES + "ANSWER",
            head='{% if tools %}Say <do>{"name": <name>, "arguments": <args>}</do>{% endif %}',
        ),
        {
            "tool_call": "<do>",
            "call_syntax": '<do>{"name": "${name}", "arguments": ${arguments}}</do>',
        },
    ),
}
KEYS = {"opener", "closer", "variants", "bridge", "wrapper", "trailer", "tool_call", "call_syntax"}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "made-up.jinja").write_text(text, encoding="utf-8")
        return str(tmp_path / "made-up.jinja")

    return save


@pytest.mark.parametrize(("text", "keys"), SHAPES.values(), ids=SHAPES)
def test_it_states_the_keys_that_the_template_shows(saved, text, keys):
    family = infer_family(TemplateProbe(saved(text)), FactOverrides()).family
    stated = family.model_dump(include=KEYS, exclude_defaults=True)
    assert stated == {"opener": "<mull>", "closer": "</mull>"} | keys


@pytest.mark.parametrize(
    ("shape", "item"),
    [
        ("a-wrapper-only-after-reasoning", "The answer is between `<b>` and `</b>`"),
        ("messages", "Reasoning and the answer are messages"),
        ("a-call-named-by-its-id", "The tool call syntax is known"),
    ],
)
def test_the_parser_and_the_checklist_know_the_shape(saved, tmp_path, shape, item):
    done = onboard(saved(SHAPES[shape][0]), tmp_path / "out", None, FactOverrides(), force=False)
    assert done.parser_results.own is None
    assert item in done.checklist
    assert ("No generated case has a call" in done.checklist) == (
        bool(done.facts.calls.marker) and not done.parser_results.has_calls
    )


@pytest.mark.parametrize(
    ("text", "fact", "reason"),
    [
        (template(WRITES + "<b>ANSWER"), "wrapper", "nothing ends: ‹<b>›"),
        (template("ANSWER", "<think>"), "wrapper", "never writes reasoning"),
        (template("ANSWER", head="{{ tools }}"), "tool_call", "offers tools, but"),
        (template("ANSWER{{ m.tool_calls or '' }}"), "tool_call", "with no marker"),
        (template("ANSWER{{ raise_exception('Nay') if m.tool_calls }}"), "tool_call", "Nay"),
    ],
)
def test_what_the_template_leaves_open_is_said(saved, text, fact, reason):
    facts = infer_family(TemplateProbe(saved(text)), FactOverrides())
    assert getattr(facts.family, fact) is None
    assert reason in facts_as_json(facts)["gaps"][fact]


@pytest.mark.parametrize("dump", ["p | tojson", "p | tojson(indent=1, sort_keys=true)", "p"])
@pytest.mark.parametrize("reasoning", [WRITES, ""], ids=["written", "only-cut-out"])
def test_content_that_is_printed_as_data_shows_no_markers(saved, reasoning, dump):
    turn = (
        reasoning + "{% if m.content is string %}{{ m.content.split('</mull>')[-1] }}{% else %}"
        "{% for p in m.content %}{{ p.text or DUMP }}{% endfor %}{% endif %}"
    )
    markers = infer_family(
        TemplateProbe(saved(template(turn.replace("DUMP", dump)))), FactOverrides()
    ).markers
    assert markers.pairs == [("<mull>", "</mull>")]


@pytest.mark.parametrize(
    ("instruction", "opener"),
    [
        ("Before you answer, think in <z></z>.", "<z>"),
        ("Give thoughts and a solution so: <z>thoughts on the answer</z> solution.", "<z>"),
        ("Think, then put the answer in <z></z>.", None),
        ("Think, then write <z>the solution</z>.", None),
        ("Think, then write [BEGIN FINAL] this [END FINAL].", None),
    ],
)
def test_a_pair_that_is_asked_for_the_answer_is_not_the_markers(saved, instruction, opener):
    facts = infer_family(
        TemplateProbe(saved(template("ANSWER", head=instruction))), FactOverrides()
    )
    assert facts.family.opener == opener
    assert ("reasons" in facts.assumed) == (opener is None)


def test_a_value_that_fills_in_the_reasoning_message_is_a_switch(saved, tmp_path):
    tail = "{{ '<|mind|><|im_end|><|im_start|>assistant\\n' if pace == 'brisk' }}"
    done = onboard(
        saved(template(MESSAGES, tail)), tmp_path / "out", None, FactOverrides(), force=False
    )
    assert done.facts.switch.model_dump() == {"argument": "pace", "on": "high", "off": "brisk"}
    assert set(done.facts.states.values()) == {"undecided"}
    assert "the answer still needs its header" in done.checklist
    assert "never write a closer" not in done.checklist
    assert done.parser_results.own is None


def test_a_calls_last_tag_is_no_stop_token_where_the_turn_ends_as_usual(saved):
    text = template(WRITES + "ANSWER" + CALLS).replace("<|im_end|>", "[e~[")
    assert infer_family(TemplateProbe(saved(text)), FactOverrides()).family.stop == ["[e~["]


WORDS = st.text("bcdfgklmuy", min_size=3, max_size=8)


@settings(
    max_examples=15,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(WORDS, WORDS, WORDS, st.sampled_from(["<{}>", "<|{}|>", "◁{}▷"]), st.booleans())
def test_no_name_matters(saved, first, second, switch, form, closing):
    assume(first != second)
    opener, closer = form.format(first), form.format(second)
    turn = WRITES.replace("</mull>", closer).replace("<mull>", opener) + "ANSWER"
    tail = f"{{% if {switch} is {str(closing).lower()} %}}{opener}{closer}{{% endif %}}"
    family = infer_family(TemplateProbe(saved(template(turn, tail))), FactOverrides()).family
    assert family.markers == [opener, closer]
    assert family.switch.model_dump() == {"argument": switch, "on": not closing, "off": closing}
