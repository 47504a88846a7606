import json
import shutil
import xml.etree.ElementTree as ET

import pytest
from running import ROOT, a_case, write_cases

EMBEDDED = "--thinkcheck-tokenizers=embedded"
MINE = ("--thinkcheck-parser", "mine.py:Parser", EMBEDDED)
PROMPT = (*MINE, "--thinkcheck-check=prompt")


@pytest.fixture
def project(pytester):
    def use(example):
        shutil.copy(ROOT / f"examples/gemma4_{example}.py", pytester.path / "mine.py")
        return pytester.runpytest_subprocess

    return use


@pytest.mark.slow
@pytest.mark.parametrize("workers", [(), ("-n", "2")])
def test_the_plugin_and_the_command_write_the_same_results(project, pytester, cli, workers):
    done = project("shipped")(*MINE, "--thinkcheck-json=a.json", "--junitxml=j.xml", *workers)
    arguments = ("--parser", "mine.py:Parser", "--tokenizers", "embedded", "--json", "b.json")
    assert done.ret == cli("run", *arguments, cwd=pytester.path).exit_code == 1
    assert (pytester.path / "a.json").read_text() == (pytester.path / "b.json").read_text()
    results = json.loads((pytester.path / "a.json").read_text())["results"]
    assert len(ET.parse(pytester.path / "j.xml").findall(".//testcase")) == len(results)
    done.stdout.fnmatch_lines(["Parser on gemma4: schema never enforced", "*AdvisoryWarning*"])
    assert "conformance/" not in done.stdout.str()


@pytest.mark.slow
def test_the_summary_is_short_unless_pytest_is_verbose(project):
    pytest_ = project("right")
    short, long = (pytest_(*PROMPT, "-k", "thinking-off", *flag).stdout for flag in ([], ["-v"]))
    summary = ["*= thinkcheck =*", "Not checked: *stand-ins*Add -v for details.", "No failures*"]
    short.fnmatch_lines(summary, consecutive=True)
    long.fnmatch_lines(["Left out by the selection*", "Tokenizers (embedded)*", "No failures*"])


@pytest.mark.slow
def test_ids_are_readable_and_pytests_selection_works(project):
    pytest_ = project("shipped")
    listed = pytest_(*PROMPT, "--collect-only", "-q", "-k", "thinking-off and false")
    assert listed.outlines[0] == "thinkcheck::Parser/gemma4/thinking-off[false]/prompt"
    assert pytest_(*PROMPT, "-x").parseoutcomes()["failed"] == 1
    again = pytest_(*PROMPT, "--lf").parseoutcomes()
    assert again["failed"] == 1 and "passed" not in again


@pytest.mark.slow
def test_known_failures_turn_a_run_green_until_the_parser_is_fixed(project):
    known = (*PROMPT, "--thinkcheck-known-failures=known.yaml")
    assert project("shipped")(*known, "--thinkcheck-update-known-failures").ret == 0
    green = project("shipped")(*known)
    assert green.ret == 0 and green.parseoutcomes()["xfailed"] > 0
    red = project("right")(*known, "-n", "2")
    assert red.ret == 1 and "no longer fails" in red.stdout.str()
    assert project("right")(*known, "--thinkcheck-update-known-failures").ret == 0
    assert project("right")(*known).ret == 0


@pytest.mark.slow
def test_a_known_finding_excuses_its_tests(project, pytester):
    entry = "{finding: Parser-gate-late@gemma4+thinking-off, reason: upstream}"
    (pytester.path / "known.yaml").write_text(f"format: 1\nknown_failures: [{entry}]")
    done = project("shipped")(*PROMPT, "--thinkcheck-known-failures=known.yaml")
    assert done.ret == 0 and done.parseoutcomes()["xfailed"] > 0
    done.stdout.fnmatch_lines(
        ["Finding Parser-gate-late@gemma4+thinking-off: With thinking off, *"]
    )


def test_own_case_files_are_collected_and_a_failure_points_at_the_line(project, pytester):
    pytester.makepyprojecttoml(
        """
        [tool.pytest.ini_options]
        thinkcheck_parser = ["mine.py:Parser"]
        thinkcheck_tokenizers = "embedded"
        """
    )
    write_cases(pytester.mkdir("tests") / "my.thinkcheck.yaml", "gemma4", a_case())
    pytest_ = project("shipped")
    done = pytest_("tests")
    done.assert_outcomes(failed=3, passed=2, skipped=1)
    done.stdout.fnmatch_lines(["*case at*tests/my.thinkcheck.yaml:5"])
    (pytester.path / "tests/my.thinkcheck.yaml").write_text("format: 1\nfamly: gemma4\n")
    broken = pytest_("tests")
    assert broken.ret == 2 and "my.thinkcheck.yaml:2: unknown key `famly`" in broken.stdout.str()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--thinkcheck-parser=qwen"], 4, "did you mean `qwen3`"),
        (["--thinkcheck-parser=qwen3", "--thinkcheck-model=qwen3=."], 2, "no tokenizer here"),
        ([*MINE, "--thinkcheck-check=split"], 2, "was only skipped"),
    ],
)
def test_a_run_that_cannot_be_made_does_not_pass(project, arguments, status, message):
    done = project("right")(*arguments)
    assert done.ret == status and message in done.stdout.str() + done.stderr.str()
    assert "Traceback" not in done.stdout.str() + done.stderr.str()


def test_when_not_asked_for_it_collects_and_imports_nothing(pytester):
    write_cases(pytester.path / "my.thinkcheck.yaml", "qwen3", a_case())
    pytester.makepyfile(
        """
        import sys

        def test_modules():
            ours = {name for name in sys.modules if name.startswith("thinkcheck")}
            entry_point = {"thinkcheck.cli.plugin", "thinkcheck.cli.pytest_plugin"}
            entry_point.add("thinkcheck.cli.option_table")
            assert ours == {"thinkcheck", "thinkcheck.cli", *entry_point}
            assert "transformers" not in sys.modules
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_the_fixture_renders_and_replays(pytester):
    pytester.makepyfile(
        """
        from thinkcheck.parsers import Qwen3Parser

        def test_fixture(thinkcheck):
            messages = [{"role": "user", "content": "Hi"}]
            prompt = thinkcheck.render("deepseek-v3.1", messages=messages, enable_thinking=True)
            assert prompt.text.endswith("Hi<｜Assistant｜><think>")
            assert prompt.chat_template_kwargs == {"thinking": True}
            assert thinkcheck.tokenizer("deepseek-v3.1").decode(prompt.ids) == prompt.text

            seen = thinkcheck.replay(Qwen3Parser, "qwen3", "<think>Hm.</think>{}")
            assert (seen.is_reasoning_end, seen.reasoning, seen.content) == (False, "Hm.", "{}")
            assert seen.tokens[seen.boundary - 1] == "</think>"
            assert thinkcheck.replay("qwen3", "qwen3", "{}", enable_thinking=False).boundary == 0
        """
    )
    pytester.runpytest_subprocess(EMBEDDED).assert_outcomes(passed=1)
