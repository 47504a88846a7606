from sample_results import failed, passed

from thinkcheck.reports.matrix import tables, worst


def test_a_cell_shows_its_worst_outcome():
    [table] = tables(
        [passed("a"), failed("b", known=True), failed("a", "gate"), passed("b", "gate")]
    )
    [cells] = table.rows.values()
    assert {check: worst(cells[check]) for check in table.checks} == {
        "prompt": "known",
        "gate": "fail",
    }


def test_engine_versions_are_in_numeric_order():
    [table] = tables([passed(engine="vllm 0.19.0"), passed(engine="vllm 0.9.0")])
    assert [row.engine for row in table.rows] == ["vllm 0.9.0", "vllm 0.19.0"]


def test_subjects_that_share_no_check_get_a_table_each():
    parsers = [passed(), passed(check="gate"), passed(check="gate", engine="vllm")]
    found = tables([passed(check="schema", engine="ollama"), *parsers])
    assert [(t.checks, len(t.rows)) for t in found] == [(["prompt", "gate"], 2), (["schema"], 1)]
