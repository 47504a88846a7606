"""Onboarding is never wrong without saying so, on templates of models that have no family file."""

import pytest
from onboarding_accuracy import read_truth, score
from requirements import missing

from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.onboarding.onboard import find_facts

PLAIN = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\nTAIL{% endif %}"
)
OPEN = {"opener": "<think>", "closer": "</think>", "switch": None, "default": "on"}
OPEN |= {"state_on": "open", "state_off": "open", "tool_call": None}


@pytest.mark.parametrize(
    ("tail", "truth", "verdict"),
    [
        ("<think>", OPEN, "right"),
        ("<think>", OPEN | {"tool_call": "<call>"}, "unknown"),
        ("", OPEN, "unknown"),
        ("{{ raise_exception('No.') }}", OPEN, "unknown"),
        ("<think>", OPEN | {"switch": "enable_thinking"}, "wrong"),
        ("<mull>", OPEN, "wrong"),
    ],
)
def test_a_score_is_unknown_only_where_onboard_says_so(tmp_path, tail, truth, verdict):
    (path := tmp_path / "made-up.jinja").write_text(PLAIN.replace("TAIL", tail))
    assert score(path, truth).verdict == verdict


@pytest.fixture
def folder(templates):
    if not (templates / "more/truth.json").is_file():
        missing("no labelled templates: THINKCHECK_TEMPLATES has no more/truth.json")
    return templates / "more"


@pytest.mark.slow
def test_none_is_wrong_and_those_that_hold_the_facts_are_right(folder):
    truths = read_truth(folder)
    found = {name: score(folder / name, truth).verdict for name, truth in truths.items()}
    shown = {name: truth["template_shows_it"] for name, truth in truths.items()}
    assert found == {name: "right" if shown[name] else "unknown" for name in truths}


@pytest.mark.slow
def test_a_sample_settles_the_others(folder, tmp_path):
    """The samples are no real outputs. They are written from the labelled markers."""
    truths = read_truth(folder)
    hidden = {name: truth for name, truth in truths.items() if not truth["template_shows_it"]}
    assert hidden
    for name, truth in hidden.items():
        stop = find_facts(str(folder / name), FactOverrides())[0].family.stop[0]
        reasoning = f"{truth['opener']}\nHm.\n{truth['closer']}\n\n" if truth["closer"] else ""
        (sample := tmp_path / "sample.txt").write_text(f"{reasoning}Oslo.{stop}")
        found = score(folder / name, truth, [sample])
        assert (name, found.verdict, found.is_assumed) == (name, "right", False)
