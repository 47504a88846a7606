import pytest
from sample_results import HOSTILE, failed, passed, run_holding, run_of

from thinkcheck.core.faults import Fault
from thinkcheck.core.results import TokenizerSource
from thinkcheck.reports.outputs import Outputs
from thinkcheck.reports.results_file import read_run


@pytest.fixture
def saved(tmp_path):
    def saved(name, *results, **facts):
        Outputs(json=tmp_path / name).write(run_of(*results, **facts))
        return tmp_path / name

    return saved


def test_report_merges_runs_and_never_hides_a_failure_or_a_stand_in(cli, saved, tmp_path):
    real, stand_in = (TokenizerSource(kind, "s", "0") for kind in ("hub", "embedded"))
    first = saved(
        "a.json", failed(), families={"qwen3": stand_in}, not_covered={"vllm": ("Mine", "x")}
    )
    second = saved("b.json", passed(), passed(engine="vllm"), families={"qwen3": real})
    assert cli("report", first, second, "--json", tmp_path / "new/all.json").exit_code == 1
    assert read_run(tmp_path / "new/all.json") == run_of(
        failed(), passed(engine="vllm"), families={"qwen3": stand_in}, not_covered={"vllm": ("x",)}
    )


def test_other_peoples_text_reaches_the_terminal_as_text(cli, tmp_path):
    Outputs(json=tmp_path / "a.json").write(run_holding(HOSTILE))
    Outputs(json=tmp_path / "old.json").write(run_holding("plain"))
    for arguments in (["report"], ["diff", tmp_path / "old.json"]):
        done = cli(*arguments, tmp_path / "a.json")
        assert (done.exit_code, done.stderr) == (1, "")
        assert "[bold]x[/]" in done.stdout
        assert not set("\x1b\x00\r") & set(done.stdout)
        assert not any(line.lstrip().startswith("::") for line in done.stdout.splitlines())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--html", "."], "it is a folder"),
        (["--html", "a.json/report.html"], "cannot write there"),
        (["--html", "a.json"], "it exists, and is no thinkcheck HTML report"),
        (["--json", "a.json"], "would overwrite this input"),
        (["--html", "x", "--markdown", "x"], "named for both"),
        (["--known-failures", "absent.yaml"], "cannot read it"),
        (["--known-failures", "k", "--json", "k"], "would overwrite this input"),
        (["--update-known-failures"], "name their file too"),
    ],
)
def test_a_bad_path_is_refused_before_anything_is_written(cli, saved, tmp_path, options, cause):
    source = saved("a.json", passed())
    paths = [option if option.startswith("--") else tmp_path / option for option in options]
    done = cli("report", source, "--junit", tmp_path / "junit.xml", *paths)
    assert done.exit_code == 2
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == [source]


def test_diff_lists_what_broke_what_was_fixed_and_what_is_no_longer_checked(cli, saved):
    old = saved("old.json", passed("a"), failed("b"), passed("c"), failed("d"), failed("same"))
    new = saved("new.json", failed("a"), passed("b"), passed("c", status="skip"), failed("same"))
    done = cli("diff", old, new)
    assert done.exit_code == 1
    _, broke, fixed, *_, totals = done.stdout.split("\n\n")
    assert broke.startswith("BROKE") and "qwen3/a prompt" in broke
    assert fixed.startswith("FIXED") and fixed.endswith("qwen3/b prompt")
    assert totals.splitlines() == [
        "1 new finding, 0 fixed",
        "1 broke, 1 fixed, 2 no longer checked; 3 results in both runs",
    ]


def test_diff_leads_with_the_findings_that_came_and_went(cli, saved):
    lost = failed("b", "split", fault=Fault.TEXT_LOST)
    old = saved("old.json", failed("a"), passed("b", "split"))
    lines = cli("diff", old, saved("new.json", passed("a"), lost)).stdout.splitlines()
    assert lines[:3] == ["1 regression.", "", "BROKE  Text is lost (a new finding)"]
    assert "FIXED  The schema applies too late: the answer starts outside it" in lines
    assert lines[-2] == "1 new finding, 1 fixed"


def test_report_prints_a_bug_report_or_the_findings_that_there_are(cli, saved):
    results = saved("a.json", failed())
    done = cli("report", results, "--bug-report", "Mine-gate-late")
    assert done.exit_code == 0 and done.stdout.startswith("# The schema applies too late")
    wrong = cli("report", results, "--bug-report", "Mine-gate-lat")
    assert wrong.exit_code == 2 and "did you mean `Mine-gate-late@qwen3`" in wrong.stderr


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ([failed()], [failed()], 0),
        ([passed(), passed("gone")], [passed()], 2),
        ([passed(), passed("a")], [passed(), passed("a", status="skip")], 2),
        ([passed()], [passed(), failed("new")], 1),
        ([passed()], [passed(), failed("new", known=True)], 0),
        ([passed()], [failed(known=True)], 1),
        ([failed(engine="vllm 0.19.0")], [failed(engine="vllm 0.35.0")], 0),
        ([passed(engine="vllm 0.19.0")], [failed(engine="vllm 0.35.0")], 1),
        ([passed()], [passed(parser="Other")], 2),
        ([failed()], [failed(fault=Fault.TEXT_LOST)], 1),
    ],
)
def test_diff_exits_1_on_a_regression_and_2_on_a_loss(cli, saved, old, new, status):
    assert cli("diff", saved("old.json", *old), saved("new.json", *new)).exit_code == status


@pytest.mark.parametrize(("narrowed", "status"), [("case", 0), ("check", 2)])
def test_diff_excuses_only_the_loss_that_the_narrowing_explains(cli, saved, narrowed, status):
    old = saved("old.json", passed(), passed("gone"))
    assert cli("diff", old, saved("new.json", passed(), narrowed=(narrowed,))).exit_code == status
