from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import SHIPPED, run
from scripted import a_case

from thinkcheck.checks.grade import grade
from thinkcheck.checks.judging.violation import Circumstance, Violation
from thinkcheck.core.faults import Fault
from thinkcheck.core.grades import Grade
from thinkcheck.core.results import Evidence
from thinkcheck.reports.details import details
from thinkcheck.suite.cases import first_turn

QWEN3 = a_case().source.family
FROM_SOURCE, OPTIONAL = {"evidence": "source"}, {"optional_reasoning": True}


def graded(fault, circumstances, level="required", facts=None):
    case = first_turn(QWEN3.model_copy(update=facts), "mine", "true", level=level)
    return grade(Violation(fault, Evidence("a", "b"), frozenset(circumstances)), case)


GRADES = [
    (Fault.BYPASS, [], "required", {}, Grade.REQUIRED_CASE),
    (Fault.BYPASS, [], "advisory", {}, Grade.ADVISORY_CASE),
    (Fault.TEXT_LOST, ["wrong-either-way"], "advisory", {}, Grade.WRONG_EITHER_WAY),
    (Fault.TEMPLATE, [], "advisory", {}, Grade.TEMPLATE_MISMATCH),
    (Fault.TEMPLATE, ["token-details-differ"], "required", {}, Grade.TOKEN_DETAILS_DIFFER),
    (Fault.NOT_SHOWN, ["template-omits-it"], "required", {}, Grade.TEMPLATE_OMITS_IT),
    (Fault.COST, [], "required", {}, Grade.PERFORMANCE_ONLY),
    (Fault.BUDGET_IGNORED, [], "required", {}, Grade.OPTIONAL_FEATURE),
    (Fault.BYPASS, ["prompt-is-artificial"], "required", {}, Grade.ARTIFICIAL_PROMPT),
    (Fault.BYPASS, ["engine-prompt-ambiguous"], "required", {}, Grade.AMBIGUOUS_PROMPT),
    (Fault.TOO_EARLY, ["only-markers-lost"], "required", {}, Grade.ONLY_MARKERS_LOST),
    (Fault.TOO_EARLY, ["reasoning-not-requested"], "required", {}, Grade.REASONING_NOT_REQUESTED),
    (Fault.TOO_EARLY, ["only-skips-reasoning"], "required", {}, Grade.REQUIRED_CASE),
    (Fault.TOO_EARLY, ["only-skips-reasoning"], "required", OPTIONAL, Grade.REASONING_OPTIONAL),
    (Fault.TOO_EARLY, ["answer-lost-too"], "advisory", OPTIONAL, Grade.WRONG_EITHER_WAY),
    (Fault.BYPASS, ["depends-on-the-format"], "required", FROM_SOURCE, Grade.FORMAT_UNCONFIRMED),
]


@pytest.mark.parametrize(("fault", "circumstances", "level", "facts", "expected"), GRADES)
def test_each_rule_gives_its_grade(fault, circumstances, level, facts, expected):
    assert graded(fault, circumstances, level, facts) is expected


@pytest.mark.parametrize(("setting", "status"), [("absent", "warn"), ("true", "fail")])
def test_only_the_default_of_a_copied_template_is_in_doubt(setting, status):
    case = first_turn(QWEN3.model_copy(update={"evidence": "port"}), "mine", setting)
    violation = Violation(Fault.TOO_EARLY, Evidence("a", "b")).given("only-skips-reasoning")
    assert grade(violation, case).status == status


def test_each_grade_has_a_rule_and_an_explanation():
    with_a_rule = {Grade.INTENDED, *(row[-1] for row in GRADES)}  # the catalogue gives the first
    assert with_a_rule == {one for one in Grade if one.explanation}


@given(
    st.sampled_from(Fault),
    st.sets(st.sampled_from(get_args(Circumstance))),
    st.sampled_from([{}, FROM_SOURCE, OPTIONAL]),
)
def test_what_fails_in_an_advisory_case_fails_in_a_required_one(fault, circumstances, facts):
    statuses = [graded(fault, circumstances, one, facts).status for one in ("advisory", "required")]
    assert statuses != ["fail", "warn"]


def test_a_warning_records_and_shows_why_it_only_warns():
    results = run(SHIPPED, checks=["prompt"]).results
    warning = next(result for result in results if result.status == "warn")
    assert warning.grade is Grade.ADVISORY_CASE
    assert Grade.ADVISORY_CASE.explanation in details(warning)
    assert all(result.grade.status == result.status for result in results if result.at_fault)
