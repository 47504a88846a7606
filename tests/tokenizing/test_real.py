"""The stand-ins and compact templates, held to the publishers' own."""

import re

import pytest
from requirements import missing
from running import verdicts

from thinkcheck.errors import InputError
from thinkcheck.running.runner import Runner
from thinkcheck.suite.family import load_families
from thinkcheck.suite.options import Options

FAMILIES = load_families()
# These publishers add a long system prompt of their own, for which ours has a short one.
OWN_WORDS = {"ministral-3", "qwen3.8", "smollm3"}


@pytest.fixture(scope="module", params=FAMILIES)
def runners(request, models):
    family = FAMILIES[request.param]
    real, embedded = (
        Runner(Options(families=[family.name], tokenizers=mode, models=models))
        for mode in ("real", "embedded")
    )
    try:
        real.model(real.families[family.name])
    except InputError as error:
        missing(str(error))
    return real, embedded


def trials(runner):
    cases = {task.case.name: task.case for task in runner.plan.tasks() if not task.row}
    return {name: runner.trial(case) for name, case in cases.items()}


def test_all_holds_with_the_same_verdicts_on_both(runners):
    real, embedded = (r.summarize([r.run(task) for task in r.plan.tasks()]) for r in runners)
    assert [r for r in real.results if r.status not in ("pass", "skip")] == []
    assert verdicts(real) == verdicts(embedded)
    assert {source.tokenizer for source in real.families.values()} <= {"folder", "hub"}


def test_our_template_renders_what_the_publishers_does(runners):
    real, embedded = map(trials, runners)
    for name, theirs in real.items():
        ours, family = embedded[name], theirs.model.family
        if not theirs.case.entry.tools and family.name not in OWN_WORDS:
            assert ours.prompt == theirs.prompt, name
        markers = "|".join(map(re.escape, [*family.markers, *family.turn_starts]))
        assert re.findall(markers, ours.prompt) == re.findall(markers, theirs.prompt), name
        turn_start = "|".join(map(re.escape, family.turn_starts))
        assert re.split(turn_start, ours.prompt)[-1] == re.split(turn_start, theirs.prompt)[-1], (
            name
        )
