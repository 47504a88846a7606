"""The commands of the README, the parser authors' guide and CONTRIBUTING.md, as they are typed."""

import re
import shutil
import sys
import textwrap

import pytest
from guides import blocks, commands, lines_not_printed, shell, the_one_with
from local_servers import llama_server
from releases import NEW_VLLM, folder_name, label
from requirements import missing
from running import ROOT, run

from thinkcheck.checks import CHECKS
from thinkcheck.core.errors import InputError
from thinkcheck.formats.hub import download

AUTHORS = "docs/parser-authors.md"
OWN_PARSER = [line for line in commands("README.md") if "my_parser.py" in line]


def readme(text):
    return the_one_with(text, commands("README.md"))


@pytest.fixture
def project(tmp_path):
    """The files that the authors' guide says to save."""
    parser = the_one_with("class MyParser", blocks(AUTHORS, "python"))
    test = the_one_with("def test_", blocks(AUTHORS, "python"))
    (tmp_path / "my_parser.py").write_text(parser)
    (tmp_path / "test_mine.py").write_text(test)
    (tmp_path / "mine.thinkcheck.yaml").write_text(*blocks(AUTHORS, "yaml"))
    (tmp_path / "pyproject.toml").write_text(*blocks(AUTHORS, "toml"))
    return tmp_path


@pytest.fixture(scope="module")
def hub():
    try:
        download("HuggingFaceTB/SmolLM3-3B")
    except InputError as error:
        missing(f"the hub is out of reach: {error}")
    return {"HF_HUB_OFFLINE": "0"}


def passes(command, folder, **variables):
    done = shell(command, folder, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_make_run_passes_offline_and_ci_calls_make_test():
    this_environment = f"make -o {sys.prefix}/.runnable VENV={sys.prefix}"
    command = readme("make run").replace("make", this_environment, 1)
    sample = {"ARGS": "-k qwen3/thinking-on"}  # `make report` runs it all
    assert "No failures" in passes(command, ROOT, **sample)
    in_ci = (ROOT / ".ci/run").read_text().splitlines()
    assert readme("make test").partition("#")[0].strip() in in_ci


@pytest.mark.slow
def test_the_install_command_gives_the_command(tmp_path):
    leave_out = shutil.ignore_patterns(".*", "out", "build", "*.egg-info")
    shutil.copytree(ROOT, tmp_path / "clone", ignore=leave_out)
    passes(f"{readme('pip install')} --no-deps --target ../kit", tmp_path / "clone")
    assert (tmp_path / "kit/bin/thinkcheck").is_file()


def test_the_failure_in_the_readme_is_real():
    done = shell(readme("gemma4_shipped.py"), ROOT)
    assert done.returncode == 1
    assert lines_not_printed(the_one_with("FAIL", blocks("README.md", "text")), done.stdout) == []


def test_the_plugin_command_writes_a_plugin(tmp_path):
    assert "--reasoning-parser-plugin" in passes(readme("thinkcheck plugin"), tmp_path)
    assert "ReasoningParserManager" in (tmp_path / "qwen_plugin.py").read_text()


@pytest.mark.parametrize("command", dict.fromkeys([*OWN_PARSER, *commands(AUTHORS)]))
@pytest.mark.slow
def test_a_parser_authors_command_passes(project, command):
    assert re.search(r"\d passed|PASS  prompt", passes(command, project))


@pytest.mark.slow
def test_onboarding_from_the_hub(hub, tmp_path):
    assert "enable_thinking" in passes(readme("thinkcheck onboard"), tmp_path, **hub)


@pytest.mark.engines
def test_the_maintainers_and_the_operators_commands(engine_python, cache, hub, tmp_path):
    (tmp_path / folder_name(NEW_VLLM)).symlink_to(engine_python(NEW_VLLM).parents[1])
    assert "is ready" in passes(readme("env create"), tmp_path)
    narrowed = readme("run --engine") + " -k thinking-on"
    assert shell(narrowed, tmp_path).returncode == 1  # it misreads a null switch
    assert label(NEW_VLLM) in (tmp_path / "report.html").read_text()
    assert "thinking off  ok" in shell(readme("thinkcheck audit"), tmp_path, **hub).stdout
    with llama_server(cache, "qwen3") as url:
        probe = re.sub(r"http://\S+", url, readme("thinkcheck probe"))
        assert "No failures" in passes(probe, tmp_path)


def test_the_contributors_command_passes():
    assert "<channel|>" in passes(*commands("CONTRIBUTING.md"), ROOT)


def test_the_contributors_check_needs_only_its_own_file(tmp_path):
    shutil.copytree(ROOT / "conformance/checks", tmp_path / "checks")
    source = re.search(r"```python\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.S)[1]
    (tmp_path / "checks/no_nul.py").write_text(textwrap.dedent(source))
    (tmp_path / "main.py").write_text(
        "import thinkcheck, thinkcheck.parsers as p\n"
        "thinkcheck.__path__.insert(0, '.')\n"
        "class Nul(p.Qwen3Parser):\n"
        "    def extract_reasoning(self, text, request): return None, chr(0)\n"
        "from thinkcheck.cli.app import main; main()\n"
    )
    command = "python main.py run --tokenizers embedded --check no-nul --parser"
    assert "No failures" in passes(f"{command} qwen3", tmp_path)
    assert "expected     no NUL" in shell(f"{command} __main__:Nul", tmp_path).stdout


def test_each_check_has_its_rule_in_the_docs():
    page = (ROOT / "docs/checks.md").read_text()
    assert [name for name in CHECKS if f"| `{name}` |" not in page] == []


def test_the_case_file_in_the_reference_passes(tmp_path):
    (tmp_path / "cases.yaml").write_text(blocks("docs/formats.md", "yaml")[0])
    finished = run("gemma4", case_paths=[tmp_path / "cases.yaml"])
    assert {result.status for result in finished.results} == {"pass"}


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
