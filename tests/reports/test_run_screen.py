from dataclasses import replace

import pytest
from sample_results import failed, passed, run_of

from thinkcheck.core.results import TokenizerSource
from thinkcheck.reports.run_screen import print_run

STAND_IN, REAL = (TokenizerSource(kind, "s", "0") for kind in ("embedded", "hub"))
SKIPPED = passed("other", status="skip", message="it has no tool parser")
WITH_EVERY_GAP = run_of(
    passed(),
    SKIPPED,
    families={f"family-{number}": STAND_IN for number in range(30)},
    not_covered={"vllm 0.36.0": ("granite", "hunyuan")},
    narrowed=("case", "family"),
    remarks=("A long remark. " * 20, "Another."),
)


@pytest.fixture
def screen(capsys):
    def lines(run, **options):
        print_run(run, **options)
        return capsys.readouterr().out.splitlines()

    return lines


def test_a_run_with_no_gap_prints_only_its_verdict(screen):
    assert screen(run_of(passed(), families={"qwen3": REAL})) == ["No failures: 1 passed."]


def test_one_line_names_every_kind_of_gap(screen):
    assert screen(WITH_EVERY_GAP) == [
        "Not checked: real tokenizers (30 families ran on stand-ins); 1 skipped check; "
        "2 parsers of vllm 0.36.0; other cases, families; 2 more things. "
        "Add --verbose for details.",
        "No failures in what was checked: 1 passed, 1 skipped.",
    ]


@pytest.mark.parametrize("narrowed", [(), ("parser",)])
def test_short_remarks_are_quoted_in_that_line(screen, narrowed):
    remark = "Mine was not checked for gate."
    gaps, _ = screen(run_of(passed(), remarks=(remark,), narrowed=narrowed))
    assert remark in gaps


def test_verbose_prints_the_matrix_the_reasons_and_the_names(screen):
    *details, last = screen(WITH_EVERY_GAP, verbose=True)
    for text in ("✓", SKIPPED.message, "granite, hunyuan", "family-29", "Another."):
        assert text in "\n".join(details)
    assert last.startswith("No failures in what was checked")


@pytest.mark.parametrize("verbose", [False, True])
def test_a_failing_run_shows_its_evidence_and_ends_with_the_verdict(screen, verbose):
    run = run_of(failed(), families={"qwen3": STAND_IN}, unfinished=("it stopped\nlog line",))
    *details, last = screen(run, verbose=verbose)
    for text in ("at token 4", "Look sooner.", "stand-ins", "No verdict: it stopped"):
        assert text in "\n".join(details)
    assert last == "1 finding in 1 failure: 1 failed."


def test_a_warning_is_named_and_verbose_adds_its_evidence(screen):
    run = run_of(replace(failed(), status="warn"))
    short, long = ("\n".join(screen(run, verbose=verbose)) for verbose in (False, True))
    assert short.startswith("WARN") and "at token 4" not in short
    assert "at token 4" in long
