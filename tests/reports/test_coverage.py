from sample_findings import three_releases
from sample_results import passed, run_of

from thinkcheck.core.results import CaseFacts
from thinkcheck.reports.coverage import coverage

SUITE = ("prompt", "split", "stream")


def test_the_scope_names_few_things_and_counts_many():
    assert coverage(three_releases(), SUITE).scope == (
        "Checked gemma4, qwen3 in vllm 0.9.0, vllm 0.19.0, vllm 0.24.0 through chat, responses."
    )
    many = run_of(*(passed(family=name) for name in "abcd"))
    assert coverage(many, SUITE).scope == "Checked Mine on 4 families."


def test_what_was_only_skipped_was_not_checked():
    skipped = passed(check="split", family="gemma4", status="skip", message="no such method")
    found = coverage(run_of(passed(), skipped), SUITE)
    assert (found.names["family"], list(found.checks)) == (["qwen3"], ["prompt"])
    assert "Checks that were not run: split, stream." in found.left_out
    assert found.skips == [("no such method", 1)]
    assert coverage(run_of(skipped), SUITE).scope == ""


def test_a_probe_is_not_told_that_it_left_out_the_suite():
    assert coverage(run_of(passed(check="schema", engine="ollama 0.20.2")), SUITE).left_out == []


def test_a_tokenizer_is_named_by_what_holds_on_any_machine():
    assert coverage(three_releases(), SUITE).tokenizers == {
        "gemma4": "a local folder, template 01234567",
        "qwen3": "Qwen/Qwen3-0.6B, template abcdef01",
    }


def test_a_narrowed_run_names_its_keyword_and_counts_cases_and_not_results():
    results = [passed(case, check) for case in "ab" for check in SUITE]
    found = coverage(run_of(*results, keyword="off[false]", narrowed=("case",)), SUITE)
    assert found.selection == "Only a selection was run: `-k 'off[false]'` kept 2 cases."
    assert coverage(run_of(*results), SUITE).selection == ""


def test_a_raw_prompt_counts_as_the_completions_api():
    cases = {"qwen3/case": CaseFacts(("raw-prompt",))}
    assert coverage(run_of(passed(api="chat"), cases=cases), SUITE).names["api"] == ["completions"]
