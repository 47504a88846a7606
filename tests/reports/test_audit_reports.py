"""Markdown, JUnit and annotations give an audit's own answer."""

import re
import xml.etree.ElementTree as ET

import pytest
from gate_samples import audit_of, holds, meets
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sample_results import HOSTILE, failed, run_of

from thinkcheck.reports.annotations import annotations
from thinkcheck.reports.audit_answer import audit_answers
from thinkcheck.reports.junit import to_junit
from thinkcheck.reports.markdown import to_markdown
from thinkcheck.reports.markdown_text import prose
from thinkcheck.reports.merge import merge

OTHERS = holds("a"), meets("some", "b"), meets("rare", "c")


def outside_code(markdown):
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    return re.sub(r"(?s)<code.*?</code>", "", html)


def test_the_markdown_has_the_answer_the_table_the_findings_and_the_command():
    text = to_markdown(audit_of(*OTHERS, meets("default", "d")))
    parts = [
        "**Not safe for openai. Safe for langchain.**",
        "| thinking on | ➖ not checked | ❌ FAIL 1 of 4 |",
        "#### ❌",
        "- Affects: openai\n- Next step: set `--flag`",
        "- Affects: only if you send `stop`",
        "vllm serve org/model",
    ]
    assert sorted(parts, key=text.index) == parts


def test_nothing_is_red_in_an_audit_that_passes():
    run = audit_of(*OTHERS)
    assert run.exit_status == 0
    assert "❌" not in to_markdown(run)
    junit = ET.fromstring(to_junit(run))
    assert [junit.get(count) for count in ("failures", "errors", "skipped")] == ["0", "0", "2"]
    assert junit.find(".//skipped").get("message") == "fails only if you send `stop`: text lost"
    assert "Safe for openai and langchain." in junit.find(".//system-out").text
    notice, *others = annotations(run)
    assert notice.startswith("::notice ") and "::Safe for openai and langchain." in notice
    assert [line.split()[0] for line in others] == ["::warning"] * 2


@pytest.mark.parametrize(
    ("run", "count"),
    [
        (audit_of(*OTHERS, meets("default", "d")), 1),
        (audit_of(*OTHERS, strict=True), 2),
        (run_of(*OTHERS), 2),
        (merge([audit_of(*OTHERS), run_of(failed())]), 1),
    ],
)
def test_every_report_is_red_for_just_what_fails_the_run(run, count):
    assert ET.fromstring(to_junit(run)).get("failures") == str(count)
    assert sum(line.startswith("::error") for line in annotations(run)) == count
    assert to_markdown(run).count("### ❌") == count


@pytest.mark.slow
@pytest.mark.parametrize("order", [("some", "default"), ("default", "some")])
def test_services_that_fail_one_check_for_different_requests_keep_their_own_answers(order):
    run = merge([audit_of(meets(affects), service=affects) for affects in order])
    answers = {one.record.service: one.record.answer[0] for one in audit_answers(run)}
    assert answers == {"some": "Safe for openai and langchain.", "default": "Not safe for openai."}
    assert run.exit_status == 1


def test_many_services_fit_a_comment_with_each_answer():
    def service(number):
        results = (meets("default", parser=f"p{number}-{n}", why="é" * 5000) for n in range(4))
        facts = {"service": f"s{number}", "remarks": ("x" * 5000,) * 20}
        return audit_of(*results, engine=f"e{number} 1", **facts)

    text = to_markdown(merge([service(number) for number in range(40)]))
    assert len(text.encode()) <= 65_000 and text.count("```") % 2 == 0
    assert text.count("**Not safe for openai.") == 40


def test_other_peoples_text_stays_text():
    texts = dict.fromkeys(("model", "service", "command", "advice", "next_step"), HOSTILE)
    some = meets("some", needs=(HOSTILE,), unsent=(HOSTILE,))
    run = audit_of(some, meets("default", "b"), remarks=(HOSTILE,), **texts)
    assert not re.search(r"@|<script|<img|<h1|\[bold", outside_code(to_markdown(run)))
    assert all("\n" not in line and "\r" not in line for line in annotations(run))
    assert ET.fromstring(to_junit(run)).get("failures") == "1"


@given(st.text("`|\\<>*_[]()#@&!\n -a1.:/~=", min_size=1))
@example("1. www.example.org")
@example("`a``b` (`c`). ` @a `")
def test_prose_is_one_plain_paragraph(text):
    assert re.fullmatch(r"(<p>[a1 ().:-]*</p>\n)?", outside_code(prose(text)))
