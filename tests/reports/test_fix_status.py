from dataclasses import replace

import pytest
from releases import NEW_VLLM, label
from sample_findings import LEAK, MIDDLE, NEW, finding, fixed_in_part, on
from sample_results import failed, passed, run_of

from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Observed
from thinkcheck.reports.annotations import annotations
from thinkcheck.reports.bug_report import bug_report
from thinkcheck.reports.fix_status import FixStatuses
from thinkcheck.reports.markdown import to_markdown
from thinkcheck.reports.run_screen import print_run

NEWEST = label(NEW_VLLM)


def status_of(run, case="a"):
    result = next(r for r in run.results if r.case == case and r.failed)
    own = next(each for each in run.findings if each.id == result.finding)
    return FixStatuses(run).of_request(own, result)


def one_bug(engine, *others, **facts):
    results = [on(engine, failed, "a", finding="one"), *others]
    names = {result.finding for result in others} - {None}
    rest = (finding(name, name, results) for name in names)
    return run_of(*results, findings=(finding("one", "One", results, **facts), *rest))


def test_a_fix_holds_only_for_the_requests_that_pass_there():
    run = fixed_in_part()
    assert status_of(run, "plain") == ("fixed", f"`0.24.0`. This request passes on `{NEW}`.")
    for case in ("forced", "calls"):
        state, text = status_of(run, case)
        assert state == "still-fails" and text.endswith(f"still fails on `{NEW}`: {LEAK}")


def test_the_bug_report_says_so_too():
    run = fixed_in_part()
    bypass = next(each for each in run.findings if each.id == "bypass")
    forced = next(r for r in run.results if r.case == "forced")
    text = bug_report(run, replace(bypass, example=forced.key))
    assert "**Fixed in:** The bug is fixed in `0.24.0`, but this request still fails" in text


def test_the_terminal_the_markdown_and_the_annotations_say_so_too(capsys):
    run = fixed_in_part()
    print_run(run)
    for text in (capsys.readouterr().out, to_markdown(run), "".join(annotations(run))):
        assert "0.24.0, where some of these requests meet another bug" in text


def test_a_request_that_passes_only_after_a_second_fix_names_that_release():
    later = on(NEW, failed, "a", finding="two"), on("vllm 0.29.0", passed, "a")
    text = status_of(one_bug(MIDDLE, *later, fixed_in="0.24.0")).text
    assert f"still fails on `{NEW}` (it passes on `vllm 0.29.0`)" in text


def test_a_failure_before_the_fix_or_a_skip_after_it_says_nothing_of_the_fix():
    others = on("vllm 0.20.2", failed, "a", finding="two"), on(NEW, passed, "a", status="skip")
    state, text = status_of(one_bug(MIDDLE, *others, fixed_in="0.24.0"))
    assert state == "fixed" and "no run of this request" in text


@pytest.mark.parametrize(
    ("engine", "facts", "state"),
    [
        (NEWEST, {}, "unfixed"),
        (f"{NEWEST}+cpu", {}, "unfixed"),
        (NEWEST, {"fixed_in": "0.24.0"}, "unfixed"),  # an older file's word, which this run refutes
        (MIDDLE, {}, "unknown"),
        ("toy 1.0", {}, "unknown"),
        ("gateway", {}, "unknown"),
        (NEWEST, {"faults": (Fault.MISSING_FEATURE,)}, "no-bug"),
    ],
)
def test_with_no_fix_it_says_whether_that_means_unfixed_or_unknown(engine, facts, state):
    assert status_of(one_bug(engine, **facts)).state == state


def test_a_parser_class_has_no_releases():
    assert status_of(one_bug("builtin")) is None


def test_one_old_release_is_enough_to_warn_of_gemma_4s_forced_calls():
    facts = CaseFacts(
        ("thinking-off", "tools", "call", "forced-call"), fine_traits=("switch-false",)
    )
    gemma = {"parser": "gemma4", "family": "gemma4", "tool_parser": "gemma4"}
    result = on(MIDDLE, failed, "a", "forced", fault=Fault.UNFORCED, observed=Observed(), **gemma)
    run = run_of(result, cases={"gemma4/a": facts})
    state, text = status_of(run)
    assert (run.findings[0].fixed_in, state) == ("0.24.0", "still-fails")
    assert "probably meets" in text and "`tool_choice`" in text
    assert "1 of its 1 failure" in FixStatuses(run).caveat(run.findings[0], run.results)
