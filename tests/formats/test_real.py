"""The stand-ins and compact templates, held to the publishers' own."""

import re
from dataclasses import replace
from functools import cache

import pytest
from requirements import missing
from running import verdicts
from samples import EACH_TOKENIZER, FAMILIES, WITH_TEMPLATES, publishers_template

from thinkcheck.checks.template import check_family
from thinkcheck.core.errors import InputError
from thinkcheck.formats.case_renderer import CaseRenderer, render_cases
from thinkcheck.formats.model import Model
from thinkcheck.formats.sources import Sources
from thinkcheck.formats.template import Template
from thinkcheck.formats.tokenize_case import prompt_of, request_of
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.bundled import load_bundled_cases
from thinkcheck.suite.case_file import Call, CaseEntry
from thinkcheck.suite.options import Options

pytestmark = pytest.mark.slow

# These publishers add a long system prompt of their own, for which ours has a short one.
OWN_WORDS = {
    "apertus",
    "command3",
    "command4",
    "deepseek-v4.1",
    "gigachat-3.5",
    "granite-3.3",
    "kimi-k2-thinking",
    "kimi-k3",
    "laguna-s-2.1",
    "laguna-xs.2",
    "minimax-m3",
    "ministral-3",
    "mistral-medium-3.5",
    "muse-glimmer",
    "muse-spark",
    "nanbeige-4.2",
    "olmo-3-think",
    "qwen3.8",
    "seed-oss",
    "smollm3",
}
# What a copy needs to render the family's prompts: one is a sibling model's, one was edited for
# llama.cpp in a way that the sandbox forbids.
REPAIRS = {
    "gigachat-3.5": ("set reasoning = False", "set reasoning = True"),
    "kimi-k2-thinking": ("tool_response_queue.ids.append(formatted_id)", "none"),
}
# A tool result with no `name`, which one publisher's template needs.
NEED_MORE = {"earlier-reasoning-key"}
CALLS = [
    Call(name="plan", arguments={"days": 2, "direct": False, "stops": ["Tromsø"], "zip": "0150"}),
    Call(name="look_up", arguments={"city": "Oslo"}),
]


@cache
def bundled_cases():
    return load_bundled_cases(FAMILIES, FAMILIES)


def stand_in(name):
    return Sources(Options(tokenizers="embedded"), FAMILIES).load(FAMILIES[name])


def prompts(ours, theirs):
    """Each distinct request of the cases, with both prompts."""
    cases = render_cases([c for c in bundled_cases() if c.family is ours.family], lambda: ours)
    requests = {
        repr(request := request_of(case)): (case, request)
        for case in cases
        if isinstance(case.entry, CaseEntry)
    }
    for case, request in requests.values():
        if not request.has_unusual_roles:  # on our template, an engine is not sent these
            our, their = (prompt_of(case, model) for model in (ours, theirs))
            assert not their.refusal or our.refusal or case.name in NEED_MORE, case.name
            if not their.refusal:
                yield case.name, request, our.text, their.text


def assert_alike(ours, theirs):
    family = ours.family
    markers = "|".join(map(re.escape, [*family.markers, *family.turn_starts]))
    turn_start = "|".join(map(re.escape, family.turn_starts))
    for name, request, our_prompt, their_prompt in prompts(ours, theirs):
        # Templates join a message's parts with a newline, with nothing, or with markers.
        has_parts = any(isinstance(message.get("content"), list) for message in request.messages)
        if not (request.tools or has_parts or family.name in OWN_WORDS):
            assert our_prompt == their_prompt, name
        if not has_parts:
            assert re.findall(markers, our_prompt) == re.findall(markers, their_prompt), name
        assert re.split(turn_start, our_prompt)[-1] == re.split(turn_start, their_prompt)[-1], name
    our_renderer, their_renderer = CaseRenderer(ours), CaseRenderer(theirs)
    assert our_renderer.layout == their_renderer.layout
    if their_calls := their_renderer.history_format.render_calls(CALLS, None):
        assert our_renderer.history_format.render_calls(CALLS, None) == their_calls


@pytest.fixture(scope="module", params=EACH_TOKENIZER)
def runners(request, models):
    real, embedded = (
        Plan(Options(families=[request.param], tokenizers=mode, models=models))
        for mode in ("real", "embedded")
    )
    try:
        theirs = real.runner.model(real.families[request.param])
    except InputError as error:
        missing(str(error))
    return real, embedded, theirs


def test_all_holds_with_the_same_verdicts_on_both(runners):
    real, embedded = (r.summarize([r.runner.run(task) for task in r.tasks()]) for r in runners[:2])
    assert [r for r in real.results if r.status not in ("pass", "skip")] == []
    # A publisher's template may refuse a request that ours renders. Only an engine then gets it.
    refused = {result.key: "skip" for result in real.results if result.skip == "needs-an-engine"}
    assert verdicts(real) == verdicts(embedded) | refused
    assert {source.tokenizer for source in real.families.values()} <= {"folder", "hub"}


def test_our_template_renders_what_the_tokenizers_does(runners):
    theirs = runners[2]
    assert_alike(stand_in(theirs.family.name), theirs)


@pytest.mark.parametrize("name", WITH_TEMPLATES)
def test_our_template_renders_what_the_publishers_file_does(name, templates):
    path = publishers_template(name, templates)
    ours, template = stand_in(name), Template.read(path)
    template = replace(template, text=template.text.replace(*REPAIRS.get(name, ("", ""))))
    theirs = Model(ours.family, ours.tokenizer, template, "embedded", str(path))
    assert check_family(theirs) is None
    assert_alike(ours, theirs)


@pytest.mark.parametrize(
    ("old", "new"),
    [("<think>\\n\\n</think>", "<think></think>"), ("'\\n</tool_call>'", "'</tool_call>'")],
    ids=["in the prompt", "in a call"],
)
def test_a_template_that_differs_by_a_line_break_is_told_apart(old, new):
    ours = stand_in("qwen3")
    other = replace(ours.template, text=ours.template.text.replace(old, new))
    with pytest.raises(AssertionError):
        assert_alike(ours, replace(ours, template=other))
