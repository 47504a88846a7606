"""The catalogue, held to the summary of the measured matrix."""

import re
from dataclasses import replace

import pytest
from catalogue import read_summary
from catalogue_summary import disagreements
from catalogue_tables import bug_pages, fill
from hypothesis import given, settings
from hypothesis import strategies as st
from running import ROOT

from thinkcheck.checks.judging.reply_traits import REPLY_TRAITS, TRAITS_OF_REPLIES
from thinkcheck.checks.termination import RULES
from thinkcheck.core.engine_id import EngineId
from thinkcheck.core.results import Evidence
from thinkcheck.findings.catalogue.bug import catalogue
from thinkcheck.findings.catalogue.matching import candidates, recognise
from thinkcheck.findings.catalogue.trait_names import FINE_TRAITS, PHRASES, RULE_TRAITS

DOCS = ROOT / "docs"
MAIN_FAMILIES = {"qwen3", "qwen3.5", "gemma4", "gemma4-31b", "gpt-oss", "nemotron-v3"}


@pytest.fixture(scope="module")
def summary():
    return read_summary(DOCS / "matrix.json")


@pytest.fixture(scope="module")
def bugs(summary):
    return [bug for bug in catalogue() if bug.id in summary.bugs]


@pytest.fixture(scope="module")
def examples(summary):
    return {name: seen.example.as_result() for name, seen in summary.bugs.items() if seen.example}


def reworded(result, sentence, case):
    evidence = Evidence(sentence, sentence, sentence)
    return replace(result, case=case, message=sentence, evidence=evidence, why=sentence)


def test_each_measured_bug_has_an_entry_that_alone_fits_its_example(summary, bugs, examples):
    assert {bug.id for bug in bugs} == summary.bugs.keys()
    found = {name: [b.id for b in candidates(e, bugs)] for name, e in examples.items()}
    assert found == {name: [name] for name in examples}


@pytest.mark.parametrize("sentence", ["", "Worded in another way.", "HTTP 500: in one step"])
def test_each_example_keeps_its_entry_under_other_wording_and_another_case_id(examples, sentence):
    found = {name: recognise(reworded(e, sentence, "my-own-case")) for name, e in examples.items()}
    assert len(found) > 200
    assert [name for name, bug in found.items() if not bug or bug.id != name] == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(data=st.data(), sentence=st.text(), case=st.text(min_size=1))
def test_no_sentence_and_no_case_id_changes_the_entry(examples, data, sentence, case):
    name = data.draw(st.sampled_from(sorted(examples)))
    assert recognise(reworded(examples[name], sentence, case)).id == name


def documented(heading):
    """The rows of the table in docs/catalogue.md whose first column has this heading."""
    text = (DOCS / "catalogue.md").read_text("utf-8")
    table = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0]
    return dict(re.findall(r"^\| `(.+?)` \| (.+) \|$", table, re.MULTILINE))


def test_the_documented_traits_are_those_of_the_code():
    assert documented("trait") == PHRASES
    assert documented("fine trait") == FINE_TRAITS
    assert documented("reply trait") == REPLY_TRAITS
    text = (DOCS / "catalogue.md").read_text("utf-8")
    assert [rule for rule in RULES if f"`{rule}`" not in text] == []


def test_each_rule_of_the_termination_check_has_a_trait():
    assert list(RULE_TRAITS) == [f"rule:{rule}" for rule in RULES]


def test_some_entry_uses_each_fine_trait_and_each_reply_trait():
    matchers = [matcher for bug in catalogue() for matcher in bug.all_matchers]
    used = {name.removeprefix("!") for one in matchers for name in (*one.traits, *one.reply)}
    used |= {re.sub("^(reasoning|content)-", "SIDE-", name) for name in used}
    assert {*FINE_TRAITS, *TRAITS_OF_REPLIES} - used == set()


def test_releases_and_fixes_are_those_that_were_measured(summary, bugs):
    assert list(disagreements(summary, bugs)) == []


def test_each_failure_on_a_newest_release_has_one_entry(summary):
    newest = {EngineId.parse(engine).name: seen for engine, seen in summary.engines.items()}
    assert {"vllm", "sglang", "llama.cpp", "ollama"} <= newest.keys()
    assert [name for name, seen in newest.items() if seen.new or seen.ambiguous] == []


def test_the_gemma_4_bypass_was_measured_up_to_its_fix(summary):
    seen = summary.bugs["vllm-gemma4-thinking-off"]
    assert (list(seen.results), seen.passes[0]) == (["vllm 0.19.0"], "vllm 0.24.0")


def test_the_tables_are_current(summary, bugs):
    text = (DOCS / "matrix.md").read_text("utf-8")
    assert "<!-- table: " in text
    assert fill(text, summary, bugs) == text, "run `make matrix-docs`"
    pages = {page.name: page.read_text("utf-8") for page in (DOCS / "bugs").iterdir()}
    assert pages == bug_pages(summary, bugs), "run `make matrix-docs`"


def test_each_open_bug_of_default_clients_is_reproduced_and_was_searched_for(summary, bugs):
    met = [b for b in bugs if not b.fixed_in and summary.bugs[b.id].affects == "default"]
    assert {"vllm-gemma4-forced-call", "sglang-harmony-forced-call"} <= {bug.id for bug in met}
    assert [bug.id for bug in met if not bug.reproduction] == []
    assert [bug.id for bug in met if not (bug.refs or bug.searched)] == []


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
def test_each_bug_of_default_clients_on_a_main_family_has_a_next_step(summary, bugs, engine):
    *_, newest = (name for name in summary.engines if EngineId.parse(name).name == engine)
    assert set(summary.engines[newest].families["chat"]) >= MAIN_FAMILIES
    met = [
        bug
        for bug in bugs
        if MAIN_FAMILIES.intersection(summary.bugs[bug.id].default_families.get(newest, ()))
    ]
    assert f"{engine}-thinking-skipped" in {bug.id for bug in met}  # one that only warns
    assert [bug.id for bug in met if not bug.workaround] == []


@pytest.mark.parametrize(
    ("name", "affects", "condition"),
    [
        ("vllm-call-behind-a-stop-string", "some", "stop"),
        ("vllm-guidance-harmony-schema", "some", "a request to the guidance backend"),
        ("vllm-template-refuses-second-system-message", "some", "a second system message"),
        ("sglang-ollama-format", "some", "a request to the ollama API"),
        ("vllm-xgrammar-tokens-after-the-stop", "some", "ignore_eos (or speculative decoding)"),
        ("sglang-harmony-marker-look-alike", "rare", None),
        ("sglang-character-split-across-steps", "rare", None),
        ("vllm-tool-parser-never-flushes", "rare", None),
    ],
)
def test_a_bug_that_needs_an_option_or_unusual_output_says_so(summary, name, affects, condition):
    assert (summary.bugs[name].affects, summary.bugs[name].condition) == (affects, condition)


@pytest.mark.parametrize("engine", ["vllm", "sglang", "llama.cpp", "ollama"])
def test_each_reproduction_belongs_to_an_entry(engine, bugs):
    script = (DOCS / f"reproductions/{engine}_faults.py").read_text("utf-8")
    tests = set(re.findall(r"def test_(\w+)", script)) - {"control"}
    assert tests <= {name for b in catalogue() if engine in b.engine for name in b.reproduction}
    assert tests >= {name for b in bugs if engine in b.engine for name in b.reproduction}
