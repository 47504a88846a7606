"""The kit as users get it: from a wheel or a git URL, on other Pythons, and beside an engine."""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from dataclasses import replace
from importlib.metadata import requires

import pytest
from conda_forge import install
from guides import blocks
from packaging.requirements import Requirement
from releases import NEW_VLLM, OLD_VLLM, label
from requirements import missing
from running import ROOT

from thinkcheck.findings.catalogue.matching import recognise, with_facts
from thinkcheck.reports.results_file import read_run

MAIN_FAMILIES = [f"--family={name}" for name in ("gemma4", "gpt-oss", "nemotron-v3", "qwen3")]


def call(*command, status=0, **keywords):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def pip(python, *arguments):
    return call(sys.executable, "-m", "pip", "--python", python, *arguments)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a source archive, as for a release."""
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def beside(wheel, engine_python, tmp_path_factory):
    """An engine's interpreter, and a folder with the kit and with what that interpreter lacks."""

    @functools.cache
    def install_beside(engine):
        python, kit = engine_python(engine), tmp_path_factory.mktemp("kit")
        present = {one["name"].lower() for one in json.loads(pip(python, "list", "--format=json"))}
        planned = json.loads(pip(python, "install", "-q", "--dry-run", "--report=-", wheel))
        added = {
            p["metadata"]["name"].lower(): p["metadata"]["version"] for p in planned["install"]
        }
        assert "thinkcheck" in added and present.isdisjoint(added)
        others = [f"{name}=={version}" for name, version in added.items() if name != "thinkcheck"]
        pip(python, "install", "--no-deps", f"--target={kit}", wheel, *others)
        return python, kit

    return install_beside


@pytest.mark.slow
def test_the_wheel_holds_every_file_under_one_top_level_name(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"thinkcheck"}
    for folder in ("conformance", "parsers", "cases", "chat_templates"):
        files = [p for p in (ROOT / folder).rglob("*.*") if p.is_file() and p.suffix != ".pyc"]
        paths = (p.relative_to(ROOT).as_posix().removeprefix("conformance/") for p in files)
        assert {f"thinkcheck/{path}" for path in paths} <= names


@pytest.mark.slow
def test_the_source_archive_holds_no_tests(wheel):
    """The wheel is built from it, so the test above shows that it lacks no data file."""
    with tarfile.open(next(wheel.parent.glob("*.tar.gz"))) as archive:
        top_level = {name.split("/")[1] for name in archive.getnames() if "/" in name}
    assert {"LICENSE", "README.md", "CHANGELOG.md"} <= top_level
    assert top_level.isdisjoint({"tests", "benchmarks", "tools"})


@pytest.fixture(scope="module")
def installed(request, tmp_path_factory):
    """The interpreter of a new environment, with the kit from the wheel or from a git URL."""

    @functools.cache
    def install_from(source):
        if source == "git" and not (ROOT / ".git").exists():
            missing("this is not a git checkout")
        kit = f"git+{ROOT.as_uri()}" if source == "git" else request.getfixturevalue("wheel")
        folder = tmp_path_factory.mktemp("venv")
        call(sys.executable, "-m", "venv", "--without-pip", folder)
        pip(folder / "bin/python", "install", "--no-deps", kit)
        (packages,) = folder.glob("lib/*/site-packages")
        (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
        return folder / "bin/python"

    return install_from


@pytest.mark.engines
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_it_runs_writes_a_plugin_and_audits_outside_the_checkout(
    installed, engine_python, models, tmp_path, source
):
    command = installed(source).with_name("thinkcheck")
    thinkcheck = functools.partial(call, command, cwd=tmp_path, env=os.environ | VLLM_OFFLINE)
    run = ["run", "--tokenizers=embedded", "-k", "/thinking-on[true]", "--html=report.html"]
    assert "No failures" in thinkcheck(*run)

    thinkcheck("plugin", "--engine=vllm", "--family=qwen3", "--out=plugin.py")
    audit = ["audit", f"--python={engine_python(NEW_VLLM)}", f"--model-path={models}/qwen3"]
    audit += ["-k", "/thinking-on", "--json=audit.json", "--", "vllm", "serve", "Qwen/Qwen3-8B"]
    thinkcheck(*audit, "--reasoning-parser-plugin=plugin.py", "--reasoning-parser=thinkcheck")
    results = read_run(tmp_path / "audit.json").results
    assert "thinkcheck" in {result.parser for result in results if result.status == "pass"}


@pytest.mark.engines
def test_installed_from_a_git_url_it_runs_in_a_project_with_our_folder_names(installed, tmp_path):
    python = installed("git")
    (packages,) = python.parents[1].glob("lib/*/site-packages")
    project = tmp_path / "project"
    (project / "tests/conformance").mkdir(parents=True)
    (project / "tests/conformance/test_own.py").write_text(
        f"import parsers.right, thinkcheck\n\n"
        f"def test_own():\n    assert thinkcheck.__file__.startswith({str(packages)!r})\n"
    )
    (project / "parsers").mkdir()
    (project / "parsers/__init__.py").touch()
    for name in ("right", "shipped"):
        shutil.copy(ROOT / f"examples/gemma4_{name}.py", project / f"parsers/{name}.py")
    pytest_ = [python, "-m", "pytest", "-q", "--thinkcheck-tokenizers=embedded"]
    assert re.match(r"[= ]*1 passed in", call(*pytest_, cwd=project).splitlines()[-1])
    call(*pytest_, "--thinkcheck-parser", "parsers.right:Parser", "-n2", cwd=project)
    call(*pytest_, "--thinkcheck-parser", "parsers.shipped:Parser", "-n2", cwd=project, status=1)


@pytest.mark.engines
@pytest.mark.parametrize(("python_version", "oldest"), [("3.10", True), ("3.13", False)])
def test_the_oldest_and_the_newest_versions_work(
    wheel, cache, models, tmp_path, python_version, oldest
):
    call(
        install(f"python={python_version}", cache) / "python",
        "-m",
        "venv",
        "--without-pip",
        tmp_path,
    )
    python = tmp_path / "bin/python"
    needed = [line for line in requires("thinkcheck") if not Requirement(line).marker]
    pins = [line.replace(">=", "==") for line in needed] if oldest else []
    pip(python, "install", "--no-compile", wheel, "hypothesis", "jsonschema", *pins)
    chosen = ["tests/checks", "tests/suite", "tests/reports", "tests/integration/test_promises.py"]
    chosen += ["tests/cli/plugin/test_plugin.py::test_ids_are_readable_and_pytests_selection_works"]
    # The browser has its own run, and each pydantic words a JSON Schema in its own way.
    chosen += ["--ignore-glob=*/test_html*.py", "-k", "not published_schema"]
    call(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *chosen, cwd=ROOT)
    real = ["--tokenizers=real", f"--models={models}", "--parser=qwen3"]
    call(python, "-m", "thinkcheck", "run", *real, f"--html={tmp_path}/report.html")


@pytest.mark.engines
@pytest.mark.parametrize(
    ("engine", "families"), [(OLD_VLLM, MAIN_FAMILIES[-1:]), (NEW_VLLM, MAIN_FAMILIES)]
)
def test_beside_vllm_it_moves_no_pin_and_its_xgrammar_holds(
    beside, models, tmp_path, engine, families
):
    python, kit = beside(engine)
    arguments = ["--tokenizers=real", f"--models={models}", f"--json={tmp_path}/r.json"]
    arguments += ["--check=gate", "--check=termination", "--backend=xgrammar", *families]
    call(python, "-m", "thinkcheck", "run", *arguments, cwd=kit)
    rows = json.loads((tmp_path / "r.json").read_text())["results"]
    passed = {
        (row["family"], row["check"], row["backend"]) for row in rows if row["status"] == "pass"
    }
    assert len(passed) == 2 * len(families) and {backend for *_, backend in passed} == {"xgrammar"}


# vLLM takes long to import, so one process runs all of the commands.
COMMANDS_IN_TURN = """
import contextlib, sys, vllm.parser.engine.registered_adapters
from thinkcheck.cli.app import main
for number, command in enumerate(sys.argv[1:]):
    sys.argv[1:] = [*command.split()[1:], "--tokenizers=embedded", f"--json={number}.json"]
    with contextlib.suppress(SystemExit):
        main()
"""
ADAPTER = (
    "thinkcheck run --family {} "
    "--parser vllm.parser.engine.registered_adapters:{}ParserReasoningAdapter"
)
VLLM_OFFLINE = {"HF_HUB_OFFLINE": "1", "VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1"}


def known_bug(result):
    """The bug of vLLM's server that a class's result shows."""
    # There, a tool parser reads the content, so the entry expects a wrong call.
    content = result.observed.content or ""
    if result.case.startswith("closer-in-arguments") and re.search(r"\bab\b", content):
        return "vllm-quoted-closer-deleted"
    parser = result.family.replace("-", "_")
    bug = recognise(replace(result, engine=label(NEW_VLLM), parser=parser, api="chat"))
    return bug and bug.id


@pytest.mark.engines
def test_vllms_own_classes_show_its_known_bugs_and_nothing_else(beside, tmp_path):
    python, kit = beside(NEW_VLLM)
    commands = blocks("docs/parser-authors.md", "console")[0].splitlines()
    commands += [ADAPTER.format("gemma4", "Gemma4"), ADAPTER.format("nemotron-v3", "NemotronV3")]
    variables = os.environ | VLLM_OFFLINE | {"PYTHONPATH": str(kit)}
    call(python, "-c", COMMANDS_IN_TURN, *commands, cwd=tmp_path, env=variables)
    for number in range(len(commands)):
        run = read_run(tmp_path / f"{number}.json")
        results = [with_facts(result, run) for result in run.results]
        assert sum(result.status == "pass" for result in results) > 500
        assert not any("refuses the request" in result.message for result in results)
        found = {result: known_bug(result) for result in results if result.failed}
        assert "vllm-quoted-closer-deleted" in found.values()
        assert [result.key for result, bug in found.items() if not bug] == []
