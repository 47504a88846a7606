import json
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from sample_results import failed, passed, run_of

from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Evidence, Observed, Run, Token
from thinkcheck.findings.grouping import with_findings
from thinkcheck.findings.order import CHECK_ORDER
from thinkcheck.reports.fix_status import FixStatuses
from thinkcheck.reports.results_file import read_run, to_json
from thinkcheck.reports.wording import finding_facts

GEMMA = {"parser": "gemma4", "family": "gemma4", "api": "chat"}
BYPASS = {"fault": Fault.BYPASS, "evidence": Evidence("true", "false"), **GEMMA}


def bypass_on(engine):
    result = failed("thinking-off[false]", engine=engine, observed=Observed(), **BYPASS)
    cases = {"gemma4/thinking-off[false]": CaseFacts(("thinking-off",))}
    return with_findings(Run((result,), cases=cases))


RESULTS = st.lists(
    st.builds(
        failed,
        st.sampled_from("abc"),
        st.sampled_from(CHECK_ORDER),
        engine=st.sampled_from(["builtin", "vllm 0.19.0", "vllm 0.35.0"]),
        parser=st.sampled_from(["a b", "a-b", "gemma4"]),
        status=st.sampled_from(["fail", "warn", "error", "pass"]),
        fault=st.sampled_from([*Fault, None]),
        known=st.booleans(),
    ),
    unique_by=lambda result: result.key,
)


@given(RESULTS, st.randoms())
def test_each_result_at_fault_is_in_one_finding_whatever_the_order(results, random):
    run = run_of(*results)
    ids = [finding.id for finding in run.findings]
    assert len(set(ids)) == len(ids)
    for finding in run.findings:
        own = [result for result in run.results if result.finding == finding.id]
        assert finding.results == len(own) and finding.example in [result.key for result in own]
        assert finding.advisory == (not any(result.failed for result in own))
    assert all((result.finding in ids) == result.at_fault for result in run.results)
    random.shuffle(results)
    assert with_findings(Run(tuple(results))).findings == run.findings
    assert with_findings(run) == run


def test_the_file_lists_bugs_apart_from_advisories_and_opens_whole(tmp_path):
    run = run_of(failed("a"), failed("b", "cost", status="warn", fault=Fault.COST))
    (path := tmp_path / "results.json").write_text(to_json(run))
    stored = json.loads(path.read_text())
    [bug], [advisory] = stored["findings"], stored["advisories"]
    assert [row["finding"] for row in stored["results"]] == [bug["id"], advisory["id"]]
    assert {"title", "engine", "parsers", "families", "rare", "results", "fixed_in", "refs"} < {
        *bug
    }
    assert read_run(path) == run


def test_ordinary_findings_come_first_then_rare_ones_warnings_and_known_ones():
    worst_first = [
        failed(parser="Z", fault=Fault.BYPASS),
        failed(parser="Y", fault=Fault.MARKER_LEAKED),
        failed(parser="X", fault=Fault.BYPASS, rare=True),
        failed(parser="W", fault=Fault.BYPASS, status="warn"),
        failed(parser="V", fault=Fault.BYPASS, known=True),
    ]
    assert [f.example for f in run_of(*worst_first).findings] == [r.key for r in worst_first]


def test_what_the_newest_release_still_has_comes_before_what_it_fixed():
    old = failed(engine="other 0.9", fault=Fault.BYPASS)
    new = failed("b", "split", engine="other 0.10", fault=Fault.TEXT_LOST)
    assert [finding.example for finding in run_of(old, new).findings] == [new.key, old.key]


def test_a_known_bug_of_an_engine_shows_its_report_and_its_fix():
    [finding] = bypass_on("vllm 0.19.0").findings
    assert finding.id == "vllm-gemma4-thinking-off"
    assert finding.fixed_in and "vllm-project/vllm#39130" in finding.refs


def test_the_same_failure_after_the_fix_is_new():
    run = bypass_on("vllm 0.35.0")
    [finding] = run.findings
    facts = finding_facts(finding, [], FixStatuses(run))
    assert ("finding", f"{finding.id} (new: it fits no known bug)") in facts


def test_a_new_bug_is_one_finding_across_releases_and_parsers_and_names_its_fix():
    rows = [
        (failed if minor in (9, 10) else passed)(engine=f"other 0.{minor}", parser=parser)
        for minor in (8, 9, 10, 11, 12)
        for parser in "ab"
    ]
    [finding] = run_of(*rows).findings
    assert finding.engines == ("other 0.9", "other 0.10")
    assert (finding.parsers, finding.fixed_in) == (("a", "b"), "0.11")


def test_a_title_names_the_api_where_the_others_pass():
    on = {"engine": "other 1", "check": "split"}
    rows = [passed(case, api="chat", **on) for case in "abc"]
    rows += [failed(case, api="responses", fault=Fault.TEXT_LOST, **on) for case in "abc"]
    [finding] = run_of(*rows).findings
    assert finding.title == "Through the responses API, text is lost"


def test_a_refused_token_and_its_replacement_are_no_batch():
    def title(refused):
        tokens = (Token(" ", "answer", 8, refused=refused), Token("{", "answer", 8))
        return run_of(failed(evidence=Evidence("", "", tokens=tokens))).findings[0].title

    assert "several tokens" in title(False) and "several tokens" not in title(True)


def test_the_example_is_the_case_with_the_fewest_traits():
    cases = {"qwen3/a": CaseFacts(("tools", "cut-off")), "qwen3/b": CaseFacts(("tools",))}
    run = run_of(failed("a"), failed("b", "gate"), replace(failed("c"), rare=True), cases=cases)
    assert run.findings[0].example == failed("b", "gate").key


def test_families_that_fail_on_different_cases_have_different_findings():
    traits = {"off": ("thinking-off",), "result": ("tool-result",), "plain": ()}
    failing = {"one": "off", "two": "off", "three": "result"}
    rows = [
        (failed if failing[family] == case else passed)(case, family=family)
        for family in failing
        for case in traits
    ]
    cases = {f"{family}/{case}": CaseFacts(traits[case]) for family in failing for case in traits}
    assert [finding.id for finding in run_of(*rows, cases=cases).findings] == [
        "Mine-gate-late@one/two+thinking-off",
        "Mine-gate-late@three+tool-result",
    ]


def test_a_title_describes_the_failures_and_not_the_warnings_before_them():
    warned = [failed(case, status="warn", fault=Fault.BYPASS) for case in "abc"]
    run = run_of(*warned, failed("a", "split", fault=Fault.TEXT_ADDED))
    assert [(finding.title, finding.advisory) for finding in run.findings] == [
        ("Text is added or doubled", False),
        ("The schema is never enforced", True),
    ]
