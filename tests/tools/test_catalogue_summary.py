import shutil
from dataclasses import replace

import pytest
from catalogue import app, read_summary
from catalogue_summary import disagreements, summarize
from catalogue_tables import MOST_ROWS, bug_pages, fill
from catalogue_triage import unmatched_results
from typer.testing import CliRunner

from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Observed, Result, Run
from thinkcheck.findings.catalogue.bug import Bug
from thinkcheck.findings.catalogue.matching import candidates
from thinkcheck.reports.results_file import to_json

THINKING_OFF = CaseFacts(("thinking-off",))


def result(release, status="fail", **changes):
    found = {"fault": Fault.BYPASS, "observed": Observed(), "facts": THINKING_OFF}
    found = {} if status == "pass" else found
    names = (f"vllm {release}", "gemma4", "gemma4", "thinking-off[false]", "prompt")
    return replace(Result(*names, status, **found), **changes)


def stored(*results):
    """A results file. It keeps the traits of a case apart from the results."""
    cases = {"gemma4/thinking-off[false]": THINKING_OFF}
    return to_json(Run(tuple(replace(one, facts=None) for one in results), cases=cases))


def bug(**changes):
    entry = {"id": "a", "engine": "vllm", "title": "T", "cause": "C", "releases": ["0.9.0"]}
    return Bug.model_validate(entry | {"matchers": [{"fault": "bypass"}]} | changes)


def table(kind, summary, bugs):
    page = f"Before\n<!-- table: {kind} vllm -->\nstale\n<!-- end of table -->\nAfter\n"
    filled = fill(page, summary, bugs)
    assert fill(filled, summary, bugs) == filled
    assert (filled[:7], filled[-6:], "stale" in filled) == ("Before\n", "After\n", False)
    return [line for line in filled.splitlines() if line.startswith("| ")]


def page_rows(summary, bugs):
    return [line for line in bug_pages(summary, bugs)["vllm.md"].splitlines() if "[↗]" in line]


FIXED = Run((result("0.9.0"), result("0.10.0", "pass"), result("0.11.0", "pass")))


def test_failures_that_fit_no_entry_or_several_are_listed_and_counted():
    results = (result("0.8.0"), result("0.8.0", family="b\x1b"), result("0.9.0"), result("0.10.0"))
    bugs = [bug(), bug(id="b", releases=["0.10.0"])]
    new, several = unmatched_results(Run((*results, result("0.8.0", "pass"))), bugs)
    assert new.startswith("NEW  vllm 0.8.0, gemma4: bypass (2 results)\n  family: b\\x1b, gemma4")
    assert "\n  traits: thinking-off\n" in new
    assert several.startswith("SEVERAL (a, b)  vllm 0.10.0")
    counts = [(c.new, c.ambiguous) for c in summarize(Run(results), bugs).engines.values()]
    assert counts == [(2, 0), (0, 0), (0, 1)]


@pytest.mark.parametrize(
    "other",
    [{"status": "skip"}, {"family": "qwen3"}, {"api": "messages"}, {"engine": "vllm-rust 0.10.0"}],
)
def test_only_a_pass_where_the_bug_showed_is_a_fix(other):
    run = Run((result("0.9.0"), replace(result("0.10.0", "pass"), **other)))
    assert summarize(run, [bug()]).bugs["a"].passes == ()


@pytest.mark.parametrize(
    ("entry", "complaints"),
    [
        ({"fixed_in": "0.10.0"}, []),
        ({"fixed_in": "0.9.5"}, []),
        ({}, ["a: `fixed_in` must be 0.10.0, the first release that passes"]),
        ({"fixed_in": "0.11.0"}, ["a: `fixed_in` must be 0.10.0, the first release that passes"]),
        (
            {"releases": ["0.8.0"], "fixed_in": "0.10.0"},
            ["a: `releases` lacks 0.9.0, which shows it"],
        ),
    ],
)
def test_an_entry_is_held_to_the_releases_that_were_measured(entry, complaints):
    bugs = [bug(**entry)]
    assert list(disagreements(summarize(FIXED, bugs), bugs)) == complaints


@pytest.mark.parametrize(("before", "passes"), [("fail", ("vllm 0.10.0",)), ("warn", ())])
def test_another_warning_ends_a_failure_and_may_hide_a_warning(before, passes):
    run = Run((result("0.9.0", before), result("0.10.0", "warn", fault=Fault.TEXT_LOST)))
    assert summarize(run, [bug()]).bugs["a"].passes == passes


def test_a_fix_needs_a_pass():
    bugs, run = [bug(fixed_in="0.10.0")], Run((result("0.9.0"), result("0.10.0")))
    [complaint] = disagreements(summarize(run, bugs), bugs)
    assert "none of its cases passes there" in complaint


def test_a_stored_example_still_fits_its_matcher_and_holds_no_reply_text(tmp_path):
    matcher = {"tool_parser": "hermes", "traits": "thinking-off", "streamed": True}
    bugs = [bug(matchers=[{"fault": "bypass"} | matcher])]
    observed = Observed(content="private", streamed=True)
    failure = result("0.9.0", tool_parser="hermes", observed=observed, message="private")
    summary = summarize(Run((failure,)), bugs)
    assert "private" not in summary.to_json()
    (tmp_path / "m.json").write_text(summary.to_json())
    assert read_summary(tmp_path / "m.json") == summary
    other = bug(id="b", matchers=[{"fault": "bypass", "tool_parser": "none"}])
    assert candidates(summary.bugs["a"].example.as_result(), [*bugs, other]) == bugs


def test_the_tables_show_each_release_the_report_and_the_fix():
    bugs = [bug(fixed_in="0.10.0", title="`a|b`", refs=["o/r#7"], workaround="Wait.")]
    summary = summarize(FIXED, bugs)
    head, _, row = table("releases", summary, bugs)
    assert head.endswith("| vllm 0.9.0 | vllm 0.10.0 | vllm 0.11.0 |")
    assert row.startswith(r"| `a\|b` ")
    assert row.endswith("(https://github.com/o/r/issues/7) |  | gemma4 | ❌ | ✅ | ✅ |")
    [fixed] = page_rows(summary, bugs)
    assert fixed.endswith("Wait. | 0.9.0 | 0.10.0 |")
    assert "## Open" not in bug_pages(summary, bugs)["vllm.md"]
    assert table("measured", summary, bugs)[2] == "| vllm 0.9.0 | chat 1 | 1 | 1 | 1 | 0 |"


def test_the_table_of_releases_does_not_grow_with_the_families():
    names = [f"family-{n}" for n in range(70)]
    bugs = [bug(id=name, matchers=[{"fault": "bypass", "check": name}]) for name in names]
    run = Run(tuple(result("0.9.0", family=a, check=b) for a in names[:9] for b in names))
    rows = table("releases", summarize(run, bugs), bugs)[2:]
    assert len(rows) == MOST_ROWS
    assert "| 9 families |" in rows[0]


def test_an_entry_that_came_after_the_summary_changes_no_table():
    summary = summarize(FIXED, [bug()])
    assert bug_pages(summary, [bug(), bug(id="b")]) == bug_pages(summary, [bug()])


def test_the_commands_read_a_folder_and_exit_1_on_a_new_failure(tmp_path):
    def invoke(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    results, page = tmp_path / "results/vllm", tmp_path / "matrix.md"
    results.mkdir(parents=True)
    page.write_text("<!-- table: releases vllm -->\n<!-- end of table -->\n")
    (results / "a.json").write_text(stored(result("0.19.0"), result("0.24.0", "pass")))
    assert invoke("publish", results.parent, "--docs", tmp_path).exit_code == 0
    assert "With thinking off, the schema is never enforced" in (written := page.read_text())
    assert "`is_reasoning_end`" in (tmp_path / "bugs/vllm.md").read_text()
    assert (invoke("publish", "--docs", tmp_path).exit_code, page.read_text()) == (0, written)

    (results / "b.json").write_text(stored(result("0.35.0")))
    done = invoke("check", results)
    assert (done.exit_code, done.output[:16]) == (1, "NEW  vllm 0.35.0")

    shutil.rmtree(results)
    with pytest.raises(InputError, match="no results of a real engine"):
        invoke("publish", results.parent, "--docs", tmp_path)
    assert page.read_text() == written


def test_whom_a_bug_affects_comes_from_the_newest_release_that_has_it():
    older = result("0.9.0", affects="default")
    newer = result("0.10.0", affects="some", unsent=("stop",))
    bugs = [bug(intended={"source": "A docstring."})]
    summary = summarize(Run((older, newer)), bugs)
    [row] = page_rows(summary, bugs)
    assert "| some: stop | gemma4 | C **Intended:** A docstring. |" in row
    assert summarize(Run((older,)), bugs).replacing(summary).bugs == summary.bugs


def test_a_backend_that_the_run_asked_for_is_a_condition_in_the_matrix():
    needed = "a request to the guidance backend"
    asked_for = result("0.9.0", backend="guidance", needs=(needed,), affects="default")
    seen = summarize(Run((asked_for,)), [bug()]).bugs["a"]
    assert (seen.affects, seen.condition, seen.default_families) == ("some", needed, {})
    usual = result("0.9.0", backend="xgrammar", affects="default")
    assert summarize(Run((usual,)), [bug()]).bugs["a"].affects == "default"


def test_the_families_of_default_clients_are_kept_for_each_release():
    def measured(*results):
        return summarize(Run(results), [bug()])

    before = measured(
        result("0.9.0", affects="default"),
        result("0.10.0", affects="rare"),
        result("0.10.0", "warn", family="qwen3", affects="default"),
    )
    older = {"vllm 0.9.0": ("gemma4",)}
    assert before.bugs["a"].default_families == older | {"vllm 0.10.0": ("qwen3",)}
    for again in (result("0.10.0", affects="rare"), result("0.10.0", "pass")):
        assert measured(again).replacing(before).bugs["a"].default_families == older


def test_what_was_measured_for_merged_entries_moves_to_the_new_one():
    prompt, gate = ([{"fault": "bypass", "check": check}] for check in ("prompt", "gate"))
    run = Run((result("0.9.0", affects="rare"), result("0.9.0", check="gate", affects="default")))
    before = summarize(run, [bug(matchers=prompt), bug(id="b", matchers=gate)])
    after = before.after_merges([bug(id="c", matchers=[], merged={"a": prompt, "b": gate})])
    assert list(after.bugs) == ["c"]
    assert (after.bugs["c"].results, after.bugs["c"].affects) == ({"vllm 0.9.0": 2}, "default")
    assert after.bugs["c"].default_families == {"vllm 0.9.0": ("gemma4",)}


def test_measuring_one_release_again_keeps_the_others():
    def measured(*results):
        return summarize(Run(results), [bug()])

    before = measured(result("0.9.0"), result("0.10.0"), result("0.11.0", "pass"))
    after = measured(result("0.10.0"), result("0.10.0", case="another")).replacing(before)
    assert list(after.engines) == ["vllm 0.9.0", "vllm 0.10.0", "vllm 0.11.0"]
    assert after.bugs["a"].results == {"vllm 0.9.0": 1, "vllm 0.10.0": 2}
    assert after.bugs["a"].passes == ("vllm 0.11.0",)
