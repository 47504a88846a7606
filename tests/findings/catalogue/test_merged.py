"""An entry that replaces others keeps their ids working, each for what it covered before."""

from dataclasses import replace

import pytest

from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Observed, Result, Run
from thinkcheck.findings.catalogue.bug import catalogue
from thinkcheck.findings.catalogue.matching import could_show, former_ids, recognise
from thinkcheck.findings.grouping import with_findings
from thinkcheck.findings.known_failures import KnownFailures
from thinkcheck.reports.changes import compare

MERGED = "vllm-tool-parser-never-flushes"
OF_MESSAGES, OF_TOOLS = "vllm-messages-held-back-text", "vllm-tool-parser-keeps-held-back-text"


def failure(case, api, *traits):
    return Result(
        *("vllm 0.36.0", "qwen3", "qwen3", case, "stream", "fail"),
        api=api,
        fault=Fault.TEXT_LOST,
        tool_parser="hermes",
        observed=Observed(reply_traits=("reasoning-right", "content-cut-short"), streamed=True),
        facts=CaseFacts(traits, fine_traits=("answer-ends-like-marker",)),
    )


IN_MESSAGES, WITH_TOOLS = failure("plain", "messages"), failure("tools", "chat", "tools")


def run_of(*results):
    """As in a results file, the facts of the cases are kept apart from the results."""
    cases = {f"{result.family}/{result.case}": result.facts for result in results}
    return with_findings(Run(tuple(replace(r, facts=None) for r in results), cases=cases))


def test_both_failures_are_one_finding():
    assert [finding.id for finding in run_of(IN_MESSAGES, WITH_TOOLS).findings] == [MERGED]
    assert (former_ids(IN_MESSAGES), former_ids(WITH_TOOLS)) == ([OF_MESSAGES], [OF_TOOLS])


@pytest.mark.parametrize(
    ("listed", "excused"),
    [(OF_MESSAGES, [True, False]), (OF_TOOLS, [False, True]), (MERGED, [True, True])],
)
def test_an_old_id_excuses_only_the_failures_that_it_covered(listed, excused, tmp_path):
    path = tmp_path / "known.yaml"
    path.write_text(f"format: 1\nknown_failures:\n- {{finding: {listed}, reason: upstream}}\n")
    run = KnownFailures.load(path).apply(run_of(IN_MESSAGES, WITH_TOOLS))
    assert ([result.known for result in run.results], run.stale) == (excused, ())


def test_an_old_id_is_about_its_own_checks():
    assert [could_show(OF_TOOLS, one) for one in (IN_MESSAGES, WITH_TOOLS)] == [False, True]


def test_a_stored_result_with_no_observed_values_keeps_its_id():
    assert recognise(replace(IN_MESSAGES, observed=None, finding=OF_MESSAGES)).id == OF_MESSAGES


def test_a_run_from_before_the_merge_does_not_differ_from_one_after_it():
    after = run_of(IN_MESSAGES)
    before = replace(
        after,
        results=(replace(after.results[0], finding=OF_MESSAGES),),
        findings=(replace(after.findings[0], id=OF_MESSAGES),),
    )
    assert compare(before, after).broke == []


def test_no_id_is_used_twice():
    ids = [name for bug in catalogue() for name in (bug.id, *bug.merged)]
    assert len(ids) == len(set(ids))
