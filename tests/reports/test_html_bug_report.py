"""The bug report that the page copies: it is about what is on the screen, and its command works."""

import json
import re
import shutil
from dataclasses import replace

import pytest
from browser import choose, copied_report
from guides import shell
from playwright.sync_api import expect
from releases import NEW_VLLM
from running import SHIPPED, run
from sample_findings import MIDDLE, NEW, finding, on
from sample_results import failed, run_of

from thinkcheck.reports.bug_report import bug_report
from thinkcheck.reports.html import to_html
from thinkcheck.reports.results_file import read_run

MODELS = {"gemma4": "google/gemma-4-E4B-it", "qwen3": "Qwen/Qwen3-8B"}


def command_in(report):
    return re.search(r"## To repeat it\n\n```sh\n(.*)\n```", report)[1]


@pytest.mark.engines
def test_it_copies_the_model_and_release_that_are_on_the_screen(visit):
    results = [
        on(engine, failed, "a", family=family, finding="one", served=f"vllm serve {model}")
        for engine in (MIDDLE, NEW)
        for family, model in MODELS.items()
    ]
    results = [replace(r, command=f"thinkcheck explain {r.family}/a") for r in results]
    finished = run_of(*results, findings=(finding("one", "One", results),))
    page = visit(finished)

    def assert_is_on(result):
        model = MODELS[result.family]
        expect(page.locator("#failure")).to_contain_text(f"({result.engine}) on {model}")
        report = copied_report(page)
        assert f"**Seen on:** `{result.engine}`\n- **Model:** `{model}`" in report
        assert set(re.findall("vllm serve (.*)", report)) == {model}
        assert result.engine.replace(" ", "==") in command_in(report)
        assert report == bug_report(finished, replace(finished.findings[0], example=result.key))

    for link, result in zip(page.locator("#results a").all(), results, strict=True):
        link.click()
        assert_is_on(result)
    choose(page, "family", "qwen3")
    choose(page, "release", MIDDLE)
    assert_is_on(results[1])


def assert_repeats(report, original, folder, **variables):
    done = shell(command_in(report), folder, **variables)
    assert done.returncode == 1, done.stdout + done.stderr
    screen = " ".join(done.stdout.split())
    for text in (original.case, original.evidence.expected, original.evidence.got):
        assert " ".join(text.split()) in screen
    return screen


def example_of(finished):
    return next(r for r in finished.results if r.key == finished.findings[0].example)


@pytest.mark.slow
def test_a_bundled_parsers_command_repeats_the_failure_in_an_empty_folder(tmp_path):
    """It reads the report from the page's data, so it needs no browser."""
    finished = run("gemma4", families=("qwen3",), keyword="qwen3/thinking-on[true]")
    data = json.loads(re.search('type="application/json">(.*?)</script>', to_html(finished))[1])
    _, _, parts, _ = data["findings"][0]["rows"][0]
    report = "".join(data["texts"][part] for part in parts)
    assert_repeats(report, example_of(finished), tmp_path)


@pytest.mark.engines
def test_a_users_parser_needs_only_the_file_that_the_report_names(visit, tmp_path_factory):
    finished, folder = (
        run(SHIPPED, keyword="gemma4/thinking-off[false]"),
        tmp_path_factory.mktemp("a"),
    )
    report = copied_report(visit(finished))
    assert "It needs the reporter's `gemma4_shipped.py`." in report
    shutil.copy(SHIPPED.rpartition(":")[0], folder)
    assert_repeats(report, example_of(finished), folder)


@pytest.mark.engines
def test_an_audits_command_repeats_the_failure_in_an_empty_folder_without_the_hub(
    visit, cli, cache, engine_python, models, tmp_path_factory
):
    results = tmp_path_factory.mktemp("audit") / "audit.json"
    done = cli(
        *("audit", "-k", "thinking-on[null]", "--json", results),
        *("--python", engine_python(NEW_VLLM), "--model-path", models / "qwen3"),
        *("--", "vllm", "serve", "org/my-qwen3", "--reasoning-parser", "qwen3"),
    )
    assert done.exit_code == 0, done.output
    finished = read_run(results)
    page = visit(finished)
    page.locator(".audit .others a").click()
    report = copied_report(page)
    assert "Without the hub it uses a stand-in" in report
    assert str(cache) not in report and str(models) not in report
    # The cache holds the environment that the command would otherwise build.
    empty = tmp_path_factory.mktemp("empty")
    screen = assert_repeats(report, example_of(finished), empty, THINKCHECK_CACHE=str(cache))
    assert finished.findings[0].id in screen and "The stand-in of the family qwen3" in screen
