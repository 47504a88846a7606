"""Under pytest too, a known failure whose check is skipped is not green."""

import pytest

KNOWN = """format: 1
known_failures: [{parser: Qwen3Parser, case: qwen3/budget-spent, check: prompt, reason: r}]
"""
OPTIONS = (
    "--thinkcheck-parser=thinkcheck.parsers:Qwen3Parser",
    *("--thinkcheck-family=qwen3", "--thinkcheck-tokenizers=embedded"),
    "--thinkcheck-check=prompt",
    "--thinkcheck-known-failures=known.yaml",
)


@pytest.mark.slow
@pytest.mark.parametrize("more", [(), ("--thinkcheck-update-known-failures",)])
def test_the_run_is_inconclusive_and_the_entry_stays(pytester, more):
    (pytester.path / "known.yaml").write_text(KNOWN)
    done = pytester.runpytest_subprocess(*OPTIONS, *more, "-q")
    assert done.ret == 2 and "failed" not in done.parseoutcomes()
    done.stdout.fnmatch_lines(["known.yaml:2: this failure can no longer be checked*", "Inconcl*"])
    assert (pytester.path / "known.yaml").read_text() == KNOWN
