import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sample_results import HOSTILE, failed, passed, run_holding, run_of

from thinkcheck.reports.markdown import to_markdown

COMMENT_LIMIT = 65_536


def render(run):
    return MarkdownIt("commonmark").enable("table").render(to_markdown(run))


def test_it_gives_the_verdict_then_each_finding_then_the_matrix():
    text = to_markdown(run_of(failed("a"), passed("b"), passed("a", "split")))
    assert text.startswith("## thinkcheck: 1 finding in 1 failure\n\n1 failed, 2 passed\n")
    assert "| `qwen3` | `builtin` | `Mine` | ❌ 1/2 | ✅ |" in text
    assert text.index("### ❌ In the case `a`, the schema applies too late") < text.index(
        "| family"
    )
    assert "`Mine on qwen3: too late" in text
    assert "at token 4" in text


def test_a_huge_run_fits_a_comment_and_keeps_the_rows_that_fail():
    clean = [passed(parser=f"clean{n}") for n in range(2000)]
    broken = [failed(parser=f"z{n}", why="é" * 5000) for n in range(200)]
    text = to_markdown(run_of(*clean, *broken, stale=("x" * 5000,) * 100))
    assert len(text.encode()) <= COMMENT_LIMIT
    assert "| `z199` |" in text
    assert re.search(r"\d+ more findings", text)
    assert text.count("```") % 2 == 0


@given(st.text("`|\\<>*_[]()#@&!\n -a", min_size=1))
@example(HOSTILE)
def test_other_peoples_text_changes_nothing_outside_code(text):
    def outside_code(words):
        return re.sub(r"<code.*?</code>", "", render(run_holding(words)), flags=re.DOTALL)

    assert outside_code(text) == outside_code("plain")
