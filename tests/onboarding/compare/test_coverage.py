"""Exit status 0 needs every changed statement and branch to have been exercised."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment, TemplateError

from thinkcheck.onboarding.compare.code_changes import CodeChanges
from thinkcheck.onboarding.compare.template_code import parse_pair

pytestmark = pytest.mark.slow

# New code takes the place of the comment on line 3.
OLD = """\
{%- set ns = namespace(off=enable_thinking is false) %}
{%- set limit, ending = 900, '' %}{% set notice = 'It is long.' %}{% set most = 500 %}
{#- more #}
{%- if messages | length > most %}{{ notice }}{% endif %}
{%- for m in messages %}<|im_start|>{{ m.role ~ '\\n' }}
{%- if m.reasoning_content and loop.last %}<think>{{ m.reasoning_content }}</think>{% endif %}
{%- if m.audio %} <audio> {% endif %}
{{- m.content }}<|im_end|>
{%- endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}
{%- if ns.off %}<think></think>{% endif %}
{%- endif %}"""
OFF = "{% set ns.off = true %}"
RARE = "messages | length > 99"
LAST = "messages[-1].content"


def with_code(code):
    return OLD.replace("{#- more #}", "{#- more #}" + code)


UNEXERCISED = {
    f"{{% if {RARE} %}}{OFF}{{% endif %}}": "a condition was never true",
    f"{{% if tools or {RARE} %}}Hi.{{% endif %}}": "a condition was never true",
    "{% if messages | length < 99 %}Hi.{% endif %}": "a condition was never false",
    f"{{% set ns.off = ns.off or {RARE} %}}": "a condition was never true",
    f"{{{{ '</think>' if {RARE} }}}}": "a condition was never true",
    "{% for m in messages[99:] %}</think>{% endfor %}": "a loop never ran",
    f"{{% for m in messages if {RARE} %}}Hi.{{% endfor %}}": "a loop's filter was never true",
    "{% for m in messages %}{% else %}</think>{% endfor %}": "this code never ran",
    "{% macro close() %}</think>{% endmacro %}": "the macro `close` was never called",
    "{{ messages[0].preamble }}": "a value was always empty, zero or undefined",
    "{{ '</think>' * (messages | length // 99) }}": "a value was always empty, zero or undefined",
    "{% set messages = messages[-99:] %}": "a filter, method or slice never changed its input",
    "{% if messages | length in [1, 99] %}Hi.{% endif %}": "a compared value was never 99",
    "{% if style == 'x' %}{{ raise_exception('No.') }}{% endif %}": "a condition was never true",
}


@pytest.mark.parametrize(("code", "reason"), UNEXERCISED.items())
def test_added_code_that_was_not_exercised_gives_no_verdict(compare, code, reason):
    found = compare(OLD, with_code(code))
    assert found.exit_status == 2
    assert ("NEW", 3, reason) in [(one.template, one.line, one.reason) for one in found.unexercised]


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [
        ("{%- if m.audio %} <audio> {% endif %}", "", ("OLD", 7)),
        (" <audio> ", "<audio>", ("NEW", 7)),
        ("most = 500", "most = 400", ("NEW", 4)),
        ("It is long.", "</think>", ("NEW", 4)),
    ],
    ids=["removed", "whitespace", "a limit set elsewhere", "a text set elsewhere"],
)
def test_unreached_code_that_an_edit_affects_gives_no_verdict(compare, before, after, place):
    found = compare(OLD, OLD.replace(before, after))
    assert found.exit_status == 2
    assert place in [(one.template, one.line) for one in found.unexercised]


@pytest.mark.parametrize(
    ("condition", "conversation"),
    [
        (f"'/quick' in {LAST}", "‹/quick› in the question"),
        (f"{LAST} == 'hush'", "‹hush› as the question"),
        (f"messages[-1].role == 'tool' and {LAST}.endswith('[ok]')", "‹[ok]› in a tool result"),
        ("messages[1:] | selectattr('role', 'eq', 'system') | list", "a later system message"),
        ("messages[0].role == 'developer'", "a developer message"),
        ("messages | length == 18", "a chat of length 18"),
        (f"{LAST} | length > 4000", "a question of length 4001"),
        ("tools and style == 'terse'", 'a tool result and style="terse"'),
    ],
)
def test_conversations_are_built_to_reach_new_code(compare, condition, conversation):
    found = compare(OLD, with_code(f"{{% if {condition} %}}{OFF}{{% endif %}}"))
    assert found.exit_status == 1
    shown = [name for change in found.changes for name in change.conversations]
    assert f"{conversation}, with no switch" in shown


def test_a_value_that_only_old_accepts_is_a_refusal(compare):
    old = with_code(
        "{% if (style or 'a') not in ['a', 'b', 'c'] %}{{ raise_exception('No.') }}{% endif %}"
        "Style {{ style }}."
    )
    found = compare(old, old.replace(", 'c'", ""))
    assert (found.exit_status, [change.topic for change in found.changes]) == (1, ["requests"])


def test_a_request_that_both_refuse_exercises_only_the_refusal(compare):
    is_late = "messages[-1].role == 'system'"
    old = with_code(f"{{% if {is_late} %}}{{{{ raise_exception('No.') }}}}{{% endif %}}")
    assert compare(old, old.replace("No.", "Put it first.")).exit_status == 0
    assert compare(old, f"{{% if {is_late} %}}</think>{{% endif %}}{old}").exit_status == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<audio>", "<au{# a comment #}dio>"),
        (" <audio> {% endif", "\n   {{- ' <audio> ' }}  {%- endif"),
        ("notice", "remark"),
        ("m.audio", 'm["audio"]'),
    ],
)
def test_an_edit_that_cannot_change_a_prompt_needs_no_conversation(compare, before, after):
    found = compare(OLD, OLD.replace(before, after))
    assert (found.exit_status, found.changes) == (0, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{#- more #}", "{% if tools %}Use the tools.{% else %}Just answer.{% endif %}"),
        ("{#- more #}", f"{{% if '/brief' in {LAST} %}}Be brief.{{% endif %}}"),
        ("{#- more #}", "{% macro greet(name) %}Hi {{ name }}.{% endmacro %}{{ greet('Ada') }}"),
        ("{#- more #}", "Today is {{ strftime_now('%d %B %Y') }}."),
        ("{{- m.content }}", "{% generation %}{{- m.content }}{% endgeneration %}"),
        ("m.role ~ ", "m.role + "),
        ("=enable_thinking is", "=enable_thinking is defined and enable_thinking is"),
        ("if add_gen", "if add_generation_prompt is defined and add_gen"),
    ],
)
def test_a_harmless_edit_that_was_exercised_affects_no_parser(compare, before, after):
    found = compare(OLD, OLD.replace(before, after))
    assert (found.exit_status, found.unknown) == (0, [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{% set a = 1 %}{% set a = 2 %}", "{% set a = 2 %}{% set a = 1 %}"),
        ("{% set a = 1 %}{% set b = 2 %}{{ a }}", "{% set c = 1 %}{% set d = 2 %}{{ d }}"),
        ("{% set a = a or 1 %}{{ a }}", "{% set b = b or 1 %}{{ b }}"),
        (
            "{% macro f(a) %}{% endmacro %}{{ f(a=1) }}",
            "{% macro f(b) %}{% endmacro %}{{ f(a=1) }}",
        ),
        ("{{ a['items'] }}", "{{ a.items }}"),
        ("{{ 1 }}", "{{ true }}"),
    ],
)
def test_an_edit_that_only_looks_like_a_renaming_is_a_change(old, new):
    assert CodeChanges(*parse_pair(old, new, ())).changed


def user(text="Hi", **keys):
    return {"role": "user", "content": text, **keys}


WORDS = st.text("abcxyz", min_size=3, max_size=8)
# A condition, and the variables of a request for which it is true.
CONDITIONS = st.one_of(
    WORDS.map(lambda w: (f"'/{w}' in {LAST}", {"messages": [user(f"Hi /{w}")]})),
    WORDS.map(lambda w: (f"{LAST}[3:] == '{w}'", {"messages": [user(f"Hi {w}")]})),
    WORDS.map(lambda w: (f"messages[0].{w}", {"messages": [user(**{w: True})]})),
    WORDS.map(lambda w: (f"messages[0].role == '{w}'", {"messages": [user(role=w), user()]})),
    WORDS.map(lambda w: (f"mode == '{w}'", {"messages": [user()], "mode": w})),
    st.integers(2, 60).map(lambda n: (f"messages | length == {n}", {"messages": [user()] * n})),
    st.integers(2, 60).map(lambda n: (f"messages[{n}:]", {"messages": [user()] * (n + 1)})),
)
EFFECTS = st.sampled_from([OFF, "</think>", "{{ raise_exception('No.') }}"])
SHAPES = st.sampled_from(
    [
        "{% if CONDITION %}EFFECT{% endif %}",
        "{% if not (CONDITION) %}{% else %}EFFECT{% endif %}",
        "{% if tools %}{% elif CONDITION %}EFFECT{% endif %}",
        "{% for _ in [1] if CONDITION %}EFFECT{% endfor %}",
        "{% for _ in [1] %}{% if not (CONDITION) %}{% break %}{% endif %}EFFECT{% endfor %}",
        "{% macro act() %}EFFECT{% endmacro %}{{ act() if CONDITION }}",
        "{% macro act() %}EFFECT{% endmacro %}{% set on = CONDITION %}{{ (on and act()) or '' }}",
        "{% set text %}{% if CONDITION %}EFFECT{% endif %}{% endset %}{{ text }}",
    ]
)


def rendered(template, variables):
    def raise_exception(message):
        raise TemplateError(message)

    compiled = Environment(extensions=["jinja2.ext.loopcontrols"]).from_string(template)
    try:
        return compiled.render(
            variables, add_generation_prompt=True, raise_exception=raise_exception
        )
    except TemplateError:
        return None


@settings(max_examples=25)
@given(CONDITIONS, EFFECTS, SHAPES, st.booleans())
def test_an_edit_that_changes_some_prompts_markers_never_passes(
    compare, condition, effect, shape, is_removed
):
    test, witness = condition
    old, new = OLD, with_code(shape.replace("CONDITION", test).replace("EFFECT", effect))
    if is_removed and "raise" not in effect:  # to refuse less affects no parser
        old, new = new, old
    assert rendered(old, witness) != rendered(new, witness)
    assert compare(old, new).exit_status != 0
