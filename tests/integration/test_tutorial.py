"""The pages for newcomers. Their commands are run as typed, and print what the pages show."""

import re

import pytest
from guides import blocks, commands, lines_not_printed, shell, the_one_with
from releases import NEW_VLLM, folder_name
from running import ROOT

TUTORIAL = "docs/tutorial.md"
TROUBLESHOOTING = "docs/troubleshooting.md"


def code(text):
    return the_one_with(text, blocks(TUTORIAL, "python"))


def with_method(source, method):
    """Replace the method of the same name, as the reader does."""
    name = re.match(r"    def \w+\(", method)[0]
    old = re.search(rf"{re.escape(name)}.*\n(?:    .*\n)*", source)[0]
    return source.replace(old, method)


def follow(folder, command, status, shows=None):
    done = shell(the_one_with(command, [f"{line}\n" for line in commands(TUTORIAL)]), folder)
    assert done.returncode == status, done.stdout + done.stderr
    if shows:
        assert lines_not_printed(the_one_with(shows, blocks(TUTORIAL, "text")), done.stdout) == []
    return done.stdout


@pytest.fixture
def versions():
    """The reader's parser: the first attempt, and after each of the two fixes."""
    first = code("class MyParser")
    second = with_method(first, code("sent_reasoning"))
    return first, second, with_method(second, code("reversed(input_ids)"))


@pytest.mark.slow
def test_the_reader_fixes_a_parser_and_puts_it_in_ci(versions, tmp_path):
    first, second, fixed = versions
    parser = tmp_path / "my_parser.py"
    run = "run --parser my_parser.py:MyParser --tokenizers embedded\n"
    parser.write_text(first)
    follow(tmp_path, run, 1, shows="reasoning is returned as the answer")
    follow(tmp_path, "thinkcheck explain", 1, shows="first mistake")
    parser.write_text(second)
    assert "thinking-on[true] stream" not in follow(tmp_path, run, 1, shows="user-quotes-closer")
    parser.write_text(fixed)
    follow(tmp_path, "--update-known-failures", 0, shows="No new failures")
    assert re.findall("case: (.*)", (tmp_path / "known.yaml").read_text()) == ["closer-spelled-out"]
    (tmp_path / "pyproject.toml").write_text(*blocks(TUTORIAL, "toml"))
    assert "1 xfailed" in follow(tmp_path, "pytest", 0)
    assert "MyParser" in (tmp_path / "report.html").read_text()
    follow(tmp_path, "thinkcheck plugin", 0)
    assert (tmp_path / "qwen_plugin.py").is_file()


@pytest.mark.engines
def test_the_readers_parser_runs_in_vllm(versions, engine_python, tmp_path):
    (tmp_path / folder_name(NEW_VLLM)).symlink_to(engine_python(NEW_VLLM).parents[1])
    (tmp_path / "my_parser.py").write_text(versions[-1])
    (tmp_path / "vllm_adapter.py").write_text(code("class VllmParser"))
    follow(tmp_path, "cat my_parser.py", 0)
    follow(tmp_path, "env create", 0)
    printed = follow(tmp_path, "run --engine vllm", 0, shows="count of reasoning tokens")
    served = re.search(r"--reasoning-parser (\w+)", *blocks(TUTORIAL, "console"))[1]
    assert f"{served} (vllm " in printed


@pytest.mark.slow
def test_the_token_stream_of_the_concepts_page_is_real():
    page = "docs/concepts.md"
    printed = shell(*commands(page), ROOT).stdout
    annotated = the_one_with("boundary", blocks(page, "text"))
    # A passing case's table has more columns, on the right.
    rows = [line.partition("←")[0].split() for line in annotated.splitlines()]
    real = [line.split() for line in printed.splitlines()]
    assert [row for row in rows if not any(line[: len(row)] == row for line in real)] == []
    assert all(line in printed for line in the_one_with("user", blocks(page, "text")).splitlines())


RUN = "thinkcheck run --tokenizers embedded"
OWN = f"{RUN} --parser my_parser.py:MyParser"
STALE = "format: 1\nknown_failures:\n- {parser: qwen3, case: 'thinking-off[false]', reason: Old.}"
# For each message of the troubleshooting page: some of its words, and a way to cause it.
CAUSES = {
    "cannot import": f"echo 'import missing' > my_parser.py; {OWN}",
    "which families": f"sed -i '/families =/d' my_parser.py; {OWN}",
    "nothing calls": f"sed -i s/is_reasoning_end/is_reasoning_ended/ my_parser.py; {OWN}",
    "unknown family": f"{RUN} --family qwen33",
    "nothing is selected": f"{OWN} -k 'on and off'",
    "stand-ins": f"{OWN} -k thinking-off",
    "no real tokenizer": "HF_HUB_CACHE=empty thinkcheck run --family qwen3 --tokenizers real",
    "STALE": f'echo "{STALE}" > known.yaml; {RUN} --parser qwen3 -k thinking-off'
    " --known-failures known.yaml",
    "no results file": f"{OWN} --json my_parser.py",
    "not installed": f"{RUN} --engine vllm --family qwen3",
    "not supported": "thinkcheck env create vllm==0.10.0 old",
    "`ssh`": "thinkcheck audit --dry-run -- ssh localhost vllm serve org/model",
    "through a plugin": "thinkcheck plugin --engine vllm --family gpt-oss --out plugin.py",
}


def test_each_troubleshooting_message_has_a_cause_here():
    shown = blocks(TROUBLESHOOTING, "text")
    assert {the_one_with(words, shown) for words in CAUSES} == set(shown)


@pytest.mark.slow
@pytest.mark.parametrize("words", CAUSES)
def test_a_troubleshooting_message_is_real(words, tmp_path):
    (tmp_path / "my_parser.py").write_text(code("class MyParser"))
    done = shell(f"unset THINKCHECK_MODELS; {CAUSES[words]}", tmp_path)
    shown = the_one_with(words, blocks(TROUBLESHOOTING, "text"))
    assert lines_not_printed(shown, done.stdout + done.stderr) == [], done.stdout + done.stderr
