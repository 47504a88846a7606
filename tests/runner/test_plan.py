"""What a run over many families leaves out."""

import pytest
from running import embedded_model

from thinkcheck.core.errors import InputError
from thinkcheck.formats import sources
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.bundled import load_bundled_cases, load_client_cases
from thinkcheck.suite.cases import BUNDLED, load_cases
from thinkcheck.suite.family import load_families
from thinkcheck.suite.options import Options

FAMILIES = load_families()


def plan(**keys):
    return Plan(Options(**keys))


@pytest.fixture
def only_qwen3(tmp_path, monkeypatch):
    def refuse(name):
        raise InputError(f"{name}: it is gated")

    monkeypatch.setattr(sources, "download", refuse)
    embedded_model("qwen3").save(tmp_path / "qwen3")
    return {"tokenizers": "real", "models": tmp_path, "checks": ["template"]}


def test_each_family_gets_the_same_cases_whichever_others_are_loaded():
    whole = [(c.family.name, c.name, c.path) for c in load_cases([BUNDLED], FAMILIES)]
    for chosen in (list(FAMILIES)[::2], list(FAMILIES)[1::2]):
        loaded = load_bundled_cases(FAMILIES, chosen) + load_client_cases(FAMILIES, chosen)
        part = [(c.family.name, c.name, c.path) for c in loaded]
        assert sorted(part) == sorted(case for case in whole if case[0] in chosen)


def test_real_leaves_out_a_family_that_nobody_named_and_says_so(only_qwen3):
    planned = plan(**only_qwen3)
    assert {task.case.family.name for task in planned.tasks()} == {"qwen3"}
    assert "family" in planned.narrowed
    (remark,) = planned.remarks(["qwen3"])
    assert remark.startswith("Not checked") and "gemma4, " in remark and "qwen3, " not in remark


def test_real_insists_on_a_family_for_each_parser_that_was_named(only_qwen3):
    with pytest.raises(InputError, match=r"no real tokenizer for gemma4: .*it is gated"):
        plan(parsers=["qwen3", "gemma4"], **only_qwen3).tasks()


def test_a_run_says_which_of_its_families_are_ports_or_derived():
    kinds = {"qwen3": "source", "qwen3.5": "port", "gemma4": "source", "gpt-oss": "publisher"}
    families = FAMILIES | {n: FAMILIES[n].model_copy(update={"evidence": kinds[n]}) for n in kinds}
    planned = plan(tokenizers="embedded")
    planned.families = families
    port, derived = planned.remarks(["qwen3", "qwen3.5", "gpt-oss"])
    assert port.startswith("Taken from a port") and port.endswith(": qwen3.5.")
    assert derived.startswith("Derived from an engine's source: qwen3. ")
    assert not list(planned.remarks(["gpt-oss"]))


def test_families_that_are_rendered_side_by_side_get_the_cases_that_they_get_alone():
    def cases(names):
        tasks = plan(tokenizers="embedded", families=names, keyword="thinking-o").tasks()
        assert len({id(task.case.family) for task in tasks}) == len(names)
        return [(task.case.full_name, task.check, task.case.entry) for task in tasks]

    names = list(FAMILIES)[:8]
    assert cases(names) == cases(names[:4]) + cases(names[4:])
