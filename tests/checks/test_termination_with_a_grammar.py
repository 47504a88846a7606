import pytest
from broken_backends import BREAKS
from running import ROOT, failures, run

from thinkcheck.checks.termination import RULES
from thinkcheck.findings.audience import Audience, any_client_of


def failing_cases(backend):
    finished = run(checks=["termination"], families=["qwen3"], backends=[backend])
    assert {result.backend for result in finished.results} == {backend.rpartition(":")[2]}
    return [result.case.rstrip("]").split("[") for result in failures(finished)]


@pytest.mark.parametrize("name", BREAKS)
def test_a_broken_backend_is_caught_by_its_row_alone(name):
    assert {rule for _, rule in failing_cases(f"broken_backends:{name}")} == {BREAKS[name]}


def test_every_row_has_a_broken_backend():
    assert set(BREAKS.values()) == set(RULES)


def test_the_wrapper_from_before_the_fix_fails_in_every_scenario():
    failing = failing_cases(f"{ROOT}/examples/unguarded_backend.py:Backend")
    assert {rule for _, rule in failing} == {"stop-mid-batch", "accept-after-stop"}
    assert len({scenario for scenario, _ in failing}) == 4


@pytest.mark.parametrize(
    ("name", "unsent"),
    [
        ("CountsWhatFollowsTheStop", ("ignore_eos (or speculative decoding)",)),
        ("SwallowsARefusal", ()),
    ],
)
def test_a_fault_after_the_stop_token_needs_ignore_eos_or_speculative_decoding(name, unsent):
    finished = run(checks=["termination"], families=["qwen3"], backends=[f"broken_backends:{name}"])
    failure, *_ = failures(finished)
    for drafts, needed in ((0, unsent), (3, ())):
        judged = Audience([any_client_of("chat")], [name], drafts).judge(failure)
        assert judged.affects == ("some" if needed else "default")
        assert judged.affects == "default" or judged.unsent == needed


def test_a_backend_that_knows_one_stop_token_fails_on_the_second():
    failing = failing_cases("broken_backends:KnowsOneStopToken")
    assert {scenario for scenario, _ in failing} == {"second-stop-token"}
