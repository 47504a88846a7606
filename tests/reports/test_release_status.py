from hypothesis import given, settings
from hypothesis import strategies as st
from sample_findings import MIDDLE, NEW, OLD, on, three_releases
from sample_results import failed, passed

from thinkcheck.reports.release_status import ReleaseHistory, releases


def test_releases_are_in_order_of_age_and_apart_by_product():
    results = [passed(engine=name) for name in (NEW, "sglang 1.0.1", "builtin", OLD, MIDDLE)]
    assert releases(results) == {"sglang": ["sglang 1.0.1"], "vllm": [OLD, MIDDLE, NEW]}


def test_a_release_has_a_finding_or_passes_or_was_not_checked():
    results = three_releases().results
    history = ReleaseHistory(results)
    found = [history.statuses(result) for result in results if result.finding == "bypass"]
    assert found == [("unchecked", "has", "passes")] * 2


def test_neither_a_skip_nor_another_fault_nor_a_pass_elsewhere_is_a_pass():
    failures = [on(OLD, failed, case, finding="one") for case in "abc"]
    others = [
        on(NEW, passed, "a", status="skip"),
        on(NEW, failed, "b", finding="other"),
        on(NEW, passed, "c", "split"),
        on(NEW, passed, "c", api="responses"),
        on(NEW, passed, "c", parser="deepseek_r1"),
        on("sglang 1.0.1", passed, "c"),
    ]
    history = ReleaseHistory([*failures, *others])
    later = ("unchecked", "other", "unchecked")
    assert list(map(history.statuses, failures)) == [("has", status) for status in later]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.tuples(st.sampled_from([OLD, MIDDLE, NEW]), st.sampled_from("abcd")),
        st.sampled_from(["one", "other", None]),
    )
)
def test_a_release_has_the_bug_exactly_where_it_failed_with_that_finding(outcomes):
    results = [
        on(engine, failed if name else passed, case, finding=name)
        for (engine, case), name in outcomes.items()
    ]
    history = ReleaseHistory(results)
    for result in filter(lambda result: result.finding, results):
        statuses = zip(history.releases_of(result), history.statuses(result), strict=True)
        for engine, status in statuses:
            assert (status == "has") == (outcomes.get((engine, result.case)) == result.finding)
            assert (status == "unchecked") == ((engine, result.case) not in outcomes)
