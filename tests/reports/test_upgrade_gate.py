import gzip
import re
from dataclasses import replace

import pytest
from gate_samples import audit_of, holds, meets
from markdown_it import MarkdownIt
from running import ROOT
from sample_results import HOSTILE, failed, run_holding, run_of
from typer.testing import CliRunner

from thinkcheck.cli.app import app
from thinkcheck.core.audit_record import LogSummary
from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.reports.merge import merge
from thinkcheck.reports.outputs import Outputs

SKIP = {"status": "skip", "skip": "unsupported-request"}


@pytest.fixture
def diff(tmp_path, monkeypatch):
    """Returns the exit status, and what was printed."""
    monkeypatch.chdir(tmp_path)

    def diff(old, new, *options):
        for name, run in (("old.json", old), ("new.json", new)):
            if run:
                Outputs(json=tmp_path / name).write(run)
        done = CliRunner().invoke(app, ["diff", "old.json", "new.json", *options])
        if isinstance(done.exception, InputError):
            return 2, done.stdout + str(done.exception)
        assert isinstance(done.exception, SystemExit | None), done.exception
        return done.exit_code, done.stdout

    return diff


@pytest.mark.parametrize(
    ("was", "now", "status", "strict_status"),
    [
        (holds(), meets("default"), 1, 1),
        (holds(), meets("some"), 0, 1),
        (holds(), meets("rare"), 0, 1),
        (meets("default"), meets("default"), 0, 0),
        (meets("some"), meets("default", fault=meets("some").fault), 1, 1),
        (meets("default", fault=meets("some").fault), meets("some"), 0, 0),
        (meets("some", known=True), meets("default", known=True), 0, 0),
        # Files of older releases say only whether a failure is rare.
        (holds(), failed(check="split"), 1, 1),
        (holds(), failed(check="split", rare=True), 0, 1),
        (failed(check="split"), meets("default"), 0, 0),
    ],
)
def test_only_a_regression_that_the_clients_meet_fails(diff, was, now, status, strict_status):
    assert diff(run_of(was), run_of(now))[0] == status
    assert diff(None, None, "--strict")[0] == strict_status


def test_it_leads_with_the_answer_and_says_whom_the_others_affect(diff):
    old = audit_of(holds(), meets("default", "older"))
    new = audit_of(meets("some"), meets("default", "older"), engine="vllm 9.1.0")
    status, text = diff(old, new)
    assert status == 0
    assert text.splitlines()[0] == (
        "No regression for the chosen clients. 1 other regression would fail only with --strict. "
        "The chosen clients still meet 1 older finding."
    )
    assert "affects: only if you send `stop`" in text


def test_an_audit_of_the_last_release_compares_with_itself(diff, tmp_path):
    stored = gzip.decompress((ROOT / "tests/stored/efe7222/audit.json.gz").read_bytes())
    for name in ("old.json", "new.json"):
        (tmp_path / name).write_bytes(stored)
    assert diff(None, None, "--strict", "--markdown", "a.md")[0] == 0


@pytest.mark.parametrize(
    ("case", "facts", "status"),
    [
        ("tool-call-after-closer", {}, 2),
        ("client-langchain-tool-call", {"clients": ("openai",)}, 0),
        ("one-of-my-own", {}, 2),
        ("two-choices[absent]", {}, 0),
        ("answer-ends-like-marker-with-tools", {}, 0),
        ("two-choices", {"log": LogSummary(10, 2, 0)}, 2),
    ],
)
def test_a_lost_check_counts_if_the_clients_send_its_request(diff, case, facts, status):
    new = audit_of(holds(), holds(case, **SKIP), **facts)
    found, text = diff(audit_of(holds(), holds(case), **facts), new)
    assert found == status and f"qwen3/{case}" in text
    assert diff(None, None, "--strict")[0] == 2


def test_known_failures_accept_a_regression_and_unused_entries_do_no_harm(diff, tmp_path):
    entries = "".join(f"- {{parser: Mine, case: {c}, reason: agreed}}\n" for c in "abcd")
    (tmp_path / "known.yaml").write_text(f"format: 1\nknown_failures:\n{entries}")
    others = holds("b"), holds("c", **SKIP)
    old = audit_of(holds("a"), holds("e"), *others)
    options = "--known-failures", "known.yaml", "--strict"
    status, text = diff(old, audit_of(meets("default", "a"), holds("e"), *others), *options)
    assert status == 0 and "known: agreed" in text
    both = meets("default", "a"), meets("default", "e")
    assert diff(old, audit_of(*both, *others), *options)[0] == 1


def services(**parts):
    """Each part is a release, and its results."""
    audits = [audit_of(*own, engine=f"vllm {v}", service=name) for name, (v, *own) in parts.items()]
    return merge(audits)


@pytest.mark.parametrize(("chat", "code"), [("9.2", "9.2"), ("9.1", "9.1"), ("9.2", "9.3")])
def test_each_service_is_compared_with_itself_across_releases(diff, chat, code):
    old = services(chat=("9.0", meets("default")), code=("9.1", holds()))
    assert diff(old, services(chat=(chat, meets("default")), code=(code, holds())))[0] == 0
    spread = services(chat=(chat, meets("default")), code=(code, meets("default")))
    status, text = diff(old, spread)
    assert status == 1 and "service: code\n" in text


def test_a_failure_of_one_service_does_not_hide_the_same_in_another(diff):
    old = services(chat=("9.0", meets("default")), code=("9.0", holds()))
    new = services(chat=("9.0", meets("default")), code=("9.0", meets("default")))
    assert diff(old, new)[0] == 1


@pytest.mark.parametrize(
    ("was", "now", "status"), [("some", "some", 0), ("some", "default", 1), (None, "some", 0)]
)
def test_a_shared_failure_is_judged_by_whom_it_affects_in_each_service(diff, was, now, status):
    chat = "9.0", meets("default", fault=Fault.TEXT_LOST)
    old = services(chat=chat, code=("9.0", meets(was) if was else holds()))
    assert diff(old, services(chat=chat, code=("9.0", meets(now))))[0] == status


def test_a_service_that_loses_its_tool_parser_is_not_covered_by_another(diff):
    def run(checks_tools):
        code = audit_of(holds(), service="code", checks_tools=checks_tools)
        return merge([audit_of(holds(), service="chat"), code])

    status, text = diff(run(True), run(False))
    assert status == 2 and "tool calls are no longer checked in code" in text


@pytest.mark.parametrize("flag", ["own_failure", "server_left_out"])
def test_a_new_run_that_broke_down_has_no_verdict_whatever_it_found(diff, tmp_path, flag):
    new = replace(audit_of(meets("default")), unfinished=("it broke",), **{flag: True})
    assert diff(audit_of(holds()), new, "--markdown", "a.md")[0] == 2
    assert re.match(r"## thinkcheck: No verdict\n.*it broke", (tmp_path / "a.md").read_text(), re.S)


def test_the_markdown_leads_with_the_answer(diff, tmp_path):
    old = audit_of(holds("a"), holds("b"), meets("rare", "c"))
    diff(old, audit_of(meets("default", "a"), meets("some", "b"), holds("c")), "--markdown", "a.md")
    text = (tmp_path / "a.md").read_text()
    assert text.startswith("## thinkcheck: 1 regression for the chosen clients\n")
    parts = ["### ❌", "Affects: openai", "for other requests", "if you send `stop`", "### Fixed"]
    assert sorted(parts, key=text.index) == parts


@pytest.mark.slow
def test_a_huge_diff_fits_a_comment(diff, tmp_path):
    def run(result):
        kinds = ("default", "some")
        return run_of(*(result(k, f"{k}{n}") for n in range(100) for k in kinds))

    new = run(lambda kind, parser: meets(kind, parser=parser, why="é" * 5000))
    diff(run(lambda _, parser: holds(parser=parser)), new, "--markdown", "a.md")
    text = (tmp_path / "a.md").read_text()
    assert len(text.encode()) <= 65_000 and text.count("```") % 2 == 0
    assert re.search(r"\d+ more regressions.*\d+ more items", text, re.S)


def test_other_peoples_text_stays_text_in_the_markdown(diff, tmp_path):
    new = run_holding(HOSTILE)
    some = meets("some", parser=HOSTILE, unsent=(HOSTILE,), needs=(HOSTILE,))
    diff(run_holding("x" + HOSTILE), run_of(*new.results, some), "--markdown", "a.md")
    html = MarkdownIt("commonmark").render((tmp_path / "a.md").read_text())
    outside = re.sub(r"(?s)<code.*?</code>", "", html)
    assert "@someone" in html and not re.search(r"@|<script|<img|<h1|\[bold", outside)


@pytest.mark.parametrize("name", ["old.json", "new.json", "known.yaml", "README.md", "link.md"])
def test_the_markdown_replaces_no_input_and_no_other_file(diff, tmp_path, name):
    (tmp_path / "known.yaml").write_text("format: 1\nknown_failures: []\n")
    (tmp_path / "README.md").write_text("# Mine\n")
    (tmp_path / "link.md").symlink_to("old.json")
    for _ in range(2):
        assert diff(run_of(holds()), run_of(holds()), "--markdown", "a.md")[0] == 0
    before = (tmp_path / name).read_text()
    assert diff(None, None, "--known-failures", "known.yaml", "--markdown", name)[0] == 2
    assert (tmp_path / name).read_text() == before
