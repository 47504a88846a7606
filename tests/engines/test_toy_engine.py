"""An engine is one folder and one line of registration, as CONTRIBUTING.md says."""

import json

import pytest
from running import ROOT
from typer.testing import CliRunner

from thinkcheck.cli.app import app
from thinkcheck.engines import registry


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.setattr(registry, "FOLDERS", [*registry.FOLDERS, "toy_engine"])


def invoke(*words):
    return CliRunner().invoke(app, [*map(str, words), "--engine", "toy"], catch_exceptions=False)


def test_its_parser_is_listed_with_its_families():
    assert invoke("list", "parsers", "--family", "qwen3").output.split()[:2] == ["think", "qwen3"]


def test_a_run_passes_its_right_replies_and_reports_its_bug(tmp_path):
    file = tmp_path / "results.json"
    done = invoke("run", "--family", "qwen3", "--tokenizers", "embedded", "--json", file)
    results = [r for r in json.loads(file.read_text())["results"] if r["check"] != "template"]
    assert {(r["engine"], r["check"]) for r in results} == {("toy 1.0", "split")}
    by_case = {result["case"]: result for result in results}
    assert by_case["thinking-on[true]"]["status"] == "pass"
    assert by_case["cut-off-in-reasoning"]["fault"] == "reasoning-in-answer"
    assert done.exit_code == 1 and "(toy 1.0) on qwen3" in done.output


def test_a_failure_can_be_explained():
    done = invoke("explain", "qwen3/cut-off-in-reasoning", "--tokenizers", "embedded")
    assert done.exit_code == 1 and "reasoning returned as the answer" in done.output
