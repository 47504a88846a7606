"""A known failure whose check can no longer be made."""

from dataclasses import replace

import pytest
from gate_samples import audit_of
from sample_results import failed, passed, run_of

from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts
from thinkcheck.findings.known_failures import KnownFailures
from thinkcheck.reports.audit_answer import audit_answers

ENGINE = "vllm 0.36.0"
CASES = {
    "qwen3/call": CaseFacts(("tools", "call", "stop-string")),
    "qwen3/plain": CaseFacts(("thinking-on",)),
}
OF_CALLS = [
    "finding: vllm-call-behind-a-stop-string",
    "finding: vllm-Mine-call-wrong-streamed@qwen3",
    "parser: Mine, case: call, check: calls",
    "parser: Mine, case: call",
    "parser: Mine, fault: call-lost",
]


def skipped(case="call", check="calls", skip="no-tool-parser", engine=ENGINE):
    return passed(case, check, status="skip", skip=skip, message="no tools", engine=engine)


def made(engine=ENGINE):
    return [passed(case, "stream", engine=engine) for case in ("call", "plain")]


@pytest.fixture
def listing(tmp_path):
    def listing(entry):
        path = tmp_path / "known.yaml"
        path.write_text(f"format: 1\nknown_failures:\n  - {{{entry}, reason: r}}\n")
        return KnownFailures.load(path)

    return listing


@pytest.mark.parametrize("entry", OF_CALLS)
def test_it_is_reported_and_an_update_does_not_turn_it_green(listing, entry):
    known, run = listing(entry), run_of(*made(), skipped(), cases=CASES)
    for applied in (known.apply(run), known.update(run).apply(run)):
        [sentence] = applied.unchecked_entries
        assert (
            sentence.startswith(f"{known.path}:3: ") and "`calls` is skipped: no tools" in sentence
        )
        assert (applied.exit_status, applied.stale) == (2, ())


@pytest.mark.parametrize("entry", OF_CALLS)
def test_an_audit_then_does_not_say_safe(listing, entry):
    run = listing(entry).apply(replace(audit_of(*made(), skipped(), engine=ENGINE), cases=CASES))
    assert run.exit_status == 2
    assert audit_answers(run)[0].record.answer[0] == "No verdict."


@pytest.mark.parametrize("entry", OF_CALLS)
def test_a_check_that_passes_makes_the_entry_stale(listing, entry):
    run = run_of(*made(), passed("call", "calls", engine=ENGINE), cases=CASES)
    applied = listing(entry).apply(run)
    assert applied.stale and not applied.unchecked_entries


@pytest.mark.parametrize(
    "entry",
    [
        "finding: vllm-Mine-text-lost-streamed@qwen3",
        "finding: vllm-Other-call-wrong@qwen3",
        "finding: sglang-call-wrong@qwen3",
        "finding: vllm-call-wrong@gemma4",
        "finding: sglang-call-in-the-last-step",
        "parser: Mine, case: call, fault: text-lost",
        "parser: Mine",
    ],
)
def test_the_skip_of_another_check_or_subject_does_not_count(listing, entry):
    assert not listing(entry).apply(run_of(*made(), skipped(), cases=CASES)).unchecked_entries


@pytest.mark.parametrize("entry", ["parser: Mine, case: call", "finding: Mine-call-lost@qwen3"])
def test_a_fixed_parser_class_is_not_held_up_by_the_tool_parser_that_it_never_has(listing, entry):
    run = run_of(*made("builtin"), skipped(engine="builtin"), cases=CASES)
    assert listing(entry).update(run).apply(run).exit_status == 0


def test_an_entry_that_still_excuses_a_failure_is_in_order(listing):
    lost = failed("other", "calls", fault=Fault.CALL_LOST, engine=ENGINE)
    assert listing("parser: Mine, check: calls").apply(run_of(lost, skipped())).exit_status == 0


@pytest.mark.parametrize(
    ("entry", "narrowed", "skip", "is_reported"),
    [
        ("parser: Mine, check: calls", ("case",), "no-tool-parser", False),
        ("parser: Mine, check: calls", ("family",), "no-tool-parser", False),
        ("parser: Mine, check: calls", ("backend",), "no-tool-parser", True),
        ("parser: Mine, check: calls, case: call", ("case",), "no-tool-parser", True),
        (OF_CALLS[0], ("case",), "no-tool-parser", True),
        (OF_CALLS[0], ("case",), "unsupported-request", False),
        (OF_CALLS[0], ("family",), "unsupported-request", True),
        (OF_CALLS[2], (), "given-up", False),
    ],
)
def test_it_is_left_alone_if_it_may_fail_in_what_was_left_out(
    listing, entry, narrowed, skip, is_reported
):
    run = run_of(*made(), skipped(skip=skip), cases=CASES, narrowed=narrowed)
    assert bool(listing(entry).apply(run).unchecked_entries) is is_reported
