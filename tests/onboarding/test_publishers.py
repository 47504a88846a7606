"""From a publisher's template alone, onboarding finds what the family file states."""

import pytest
from samples import FAMILIES, WITH_TEMPLATES, publishers_template

from thinkcheck.formats.inference.infer import FactOverrides, infer_family
from thinkcheck.formats.inference.switches import first_turn_prompts
from thinkcheck.formats.inference.template_probe import TemplateProbe

pytestmark = pytest.mark.slow

FACTS = "opener closer variants bridge wrapper trailer states tool_call call_syntax turn_starts"
# The family file has these from another source than the template.
UNKNOWN = {
    "hunyuan-a13b": {"wrapper"},
    "kimi-k2-thinking": {"tool_call"},  # a copy that raises on a call
    "step-5": {"tool_call"},
}
# The template is the instruct model's, whose switch the family's checkpoint has set for good.
OF_ANOTHER_CHECKPOINT = {"gigachat-3.5": {"switch", "states"}}


def compare(path, family):
    """The facts that onboarding calls unknown though the family has them, and the wrong ones."""
    facts = infer_family(probe := TemplateProbe(str(path)), FactOverrides())
    if facts.unknown:
        return {facts.unknown.details["fact"]}, {}
    pairs = {key: (getattr(facts.family, key), getattr(family, key)) for key in FACTS.split()}
    # A template may take its switch under several names.
    if first_turn_prompts(probe, family.switch) != facts.prompts or not family.switch:
        pairs["switch"] = facts.switch, family.switch
    differing = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    unknown = {gap.fact for gap in facts.gaps} & set(differing)
    return unknown, {key: pair for key, pair in differing.items() if key not in unknown}


@pytest.mark.parametrize("name", WITH_TEMPLATES)
def test_it_finds_the_familys_facts_in_the_template(name, templates):
    path = publishers_template(name, templates)
    unknown, wrong = compare(path, FAMILIES[name])
    assert set(wrong) == OF_ANOTHER_CHECKPOINT.get(name, set()), wrong
    assert unknown <= UNKNOWN.get(name, set())
