"""The catalogue, held to the summary of the measured matrix."""

import re

import pytest
from running import ROOT

from thinkcheck.catalogue.bug import catalogue
from thinkcheck.catalogue.matching import candidates
from thinkcheck.catalogue.summary import disagreements
from thinkcheck.catalogue.tables import fill
from thinkcheck.cli.catalogue import read_summary

DOCS = ROOT / "docs"


@pytest.fixture(scope="module")
def summary():
    return read_summary(DOCS / "matrix.json")


@pytest.fixture(scope="module")
def bugs(summary):
    return [bug for bug in catalogue() if bug.id in summary.bugs]


def test_each_measured_bug_has_an_entry_that_alone_fits_its_example(summary, bugs):
    assert {bug.id for bug in bugs} == summary.bugs.keys()
    examples = {name: seen.example for name, seen in summary.bugs.items() if seen.example}
    found = {name: [b.id for b in candidates(e.as_result(), bugs)] for name, e in examples.items()}
    assert found == {name: [name] for name in examples}


def test_releases_and_fixes_are_those_that_were_measured(summary, bugs):
    assert list(disagreements(summary, bugs)) == []


def test_each_failure_on_a_newest_release_has_one_entry(summary):
    newest = {engine.partition(" ")[0]: seen for engine, seen in summary.engines.items()}
    assert {"vllm", "sglang", "llama.cpp", "ollama"} <= newest.keys()
    assert [name for name, seen in newest.items() if seen.new or seen.ambiguous] == []


def test_the_gemma_4_bypass_was_measured_up_to_its_fix(summary):
    seen = summary.bugs["vllm-gemma4-thinking-off"]
    assert (list(seen.results), seen.passes[0]) == (["vllm 0.19.0"], "vllm 0.24.0")


@pytest.mark.parametrize("page", ["matrix.md", "vllm.md", "sglang.md", "servers.md"])
def test_the_tables_are_current(page, summary, bugs):
    text = (DOCS / page).read_text("utf-8")
    assert "<!-- table: " in text
    assert fill(text, summary, bugs) == text, "run `make matrix-docs`"


@pytest.mark.parametrize("engine", ["vllm", "sglang", "llama.cpp", "ollama"])
def test_each_reproduction_belongs_to_an_entry(engine, bugs):
    script = (DOCS / f"reproductions/{engine}_faults.py").read_text("utf-8")
    tests = set(re.findall(r"def test_(\w+)", script)) - {"control"}
    assert tests <= {name for b in catalogue() if engine in b.engine for name in b.reproduction}
    assert tests >= {name for b in bugs if engine in b.engine for name in b.reproduction}
