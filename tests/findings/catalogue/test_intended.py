"""Behaviour that an engine intends only warns, unless it harms a client."""

from dataclasses import replace

import pytest
from pydantic import ValidationError
from releases import NEW_VLLM

from thinkcheck.core.faults import Fault
from thinkcheck.core.grades import Grade
from thinkcheck.core.results import CaseFacts, Observed, Result, Run
from thinkcheck.findings.catalogue.bug import Intent
from thinkcheck.findings.catalogue.matching import recognise, with_intent
from thinkcheck.findings.grouping import with_findings
from thinkcheck.findings.known_failures import KnownFailures
from thinkcheck.reports.details import details

ENTRY = "sglang-reasoning-as-the-answer"
MOVED = Result(
    *("sglang 1.0.1", "ling3", "ling-3.0", "cut-off-in-reasoning", "split", "fail"),
    fault=Fault.REASONING_IN_ANSWER,
    grade=Grade.REQUIRED_CASE,
    observed=Observed(),
    facts=CaseFacts(("cut-off", "no-closer")),
)


def test_an_intended_result_warns_and_says_why():
    graded = with_intent(MOVED)
    assert (graded.status, graded.grade) == ("warn", Grade.INTENDED)
    assert Grade.INTENDED.explanation in details(graded)
    [finding] = with_findings(Run((graded,))).findings
    assert (finding.id, finding.advisory) == (ENTRY, True)
    assert "Intended: The docstrings of both detectors" in finding.cause


def test_the_part_of_an_entry_that_is_not_intended_still_fails():
    repeated = replace(MOVED, fault=Fault.TEXT_ADDED, observed=Observed(streamed=True))
    assert (recognise(repeated).id, with_intent(repeated)) == (ENTRY, repeated)


def test_a_documented_refusal_still_fails():
    refused = replace(
        MOVED,
        engine="vllm 0.36.0",
        parser="hf",
        fault=Fault.REFUSED,
        observed=Observed(error="response_template parsing cannot guarantee it"),
    )
    assert recognise(refused).intended
    assert with_intent(refused) == refused


def test_the_same_behaviour_of_another_parser_still_fails():
    assert with_intent(replace(MOVED, parser="qwen3")).failed


@pytest.mark.parametrize(
    "fault", ["bypass", "unforced", "refused", "crash", "text-lost", "answer-in-reasoning"]
)
def test_no_entry_can_call_a_lost_answer_or_schema_harmless(fault):
    with pytest.raises(ValidationError, match=f"`{fault}` harms a client"):
        Intent.model_validate({"source": "A docstring.", "harmless": [{"fault": fault}]})


def test_a_known_failure_that_now_only_warns_is_not_stale(tmp_path):
    path = tmp_path / "known.yaml"
    path.write_text(f"format: 1\nknown_failures:\n- {{finding: {ENTRY}, reason: upstream}}\n")
    run = KnownFailures.load(path).apply(with_findings(Run((with_intent(MOVED),))))
    assert (run.stale, run.exit_status) == ((), 0)


@pytest.mark.engines
def test_a_run_on_a_real_engine_only_warns_of_it(cli, engine_python):
    engine = ("--engine", "vllm", "--python", engine_python(NEW_VLLM), "--tokenizers", "embedded")
    done = cli(
        "run", *engine, "--family", "olmo-3-think", "-k", "cut-off-in-reasoning", "--verbose"
    )
    assert done.exit_code == 0, done.output
    assert "on purpose" in " ".join(done.output.split())
