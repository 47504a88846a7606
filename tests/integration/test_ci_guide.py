"""The commands and snippets of docs/ci.md, and the GitHub Action."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from conda_forge import install
from gate_samples import audit_of, holds, meets
from guides import blocks, commands
from guides import shell as run_script
from releases import NEW_SGLANG
from running import ROOT

from thinkcheck.reports.outputs import Outputs
from thinkcheck.reports.results_file import read_run

KNOWN_FAILURES, WORKFLOW, UPGRADE_GATE, GITLAB = blocks("docs/ci.md", "yaml")
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
ALL_REPORTS = {"results.json", "junit.xml", "summary.md", "report.html"}

FIXED = """
from thinkcheck.parsers import Gemma4Parser

class MyParser(Gemma4Parser):
    families = ("gemma4",)
"""
BROKEN = f"""{FIXED}
    def is_reasoning_end(self, input_ids):
        return False
"""


@pytest.fixture
def shell(tmp_path):
    """Runs a script in a project whose parser is broken, and returns its exit status."""
    (tmp_path / "my_parser.py").write_text(BROKEN)
    return lambda script, **variables: run_script(script, tmp_path, **variables).returncode


@pytest.mark.slow
def test_known_failures_turn_a_run_green_and_a_fix_turns_it_red_until_they_go(shell, tmp_path):
    plain, update, listed, report, bug, diff = commands("docs/ci.md")
    assert [shell(line) for line in (plain, update, listed, report, diff, bug)] == [
        1,
        0,
        0,
        0,
        0,
        0,
    ]
    (tmp_path / "my_parser.py").write_text(FIXED)
    assert shell(listed) == 1
    run = read_run(tmp_path / "out/new.json")
    assert run.stale and not any(result.failed for result in run.results)
    assert shell("thinkcheck report out/new.json " + update[update.index("--known") :]) == 0
    assert yaml.safe_load((tmp_path / "known.yaml").read_text())["known_failures"] == []


def test_the_gitlab_job_passes_with_the_example_entries_and_leaves_its_artifacts(shell, tmp_path):
    job = yaml.safe_load(GITLAB)["conformance"]
    (tmp_path / "known.yaml").write_text(KNOWN_FAILURES)
    assert shell("\n".join(job["script"])) == 0
    for name in [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]]:
        assert "does not read enable_thinking" in (tmp_path / name).read_text()


def action(folder, arguments, command="run"):
    """Runs the action's script. Returns how it ended, and the names of its reports."""
    done = run_script(
        next(step["run"] for step in STEPS if step.get("id") == "check"),
        folder,
        PYTHON="python",
        SUBCOMMAND=command,
        ARGS=arguments,
        RUNNER_TEMP=str(folder),
        GITHUB_ACTIONS="true",
        GITHUB_OUTPUT="output",
        GITHUB_STEP_SUMMARY="summary",
    )
    reports = Path((folder / "output").read_text().splitlines()[-1].removeprefix("reports="))
    return done, {path.name for path in reports.iterdir()}


def test_the_action_fails_and_still_writes_its_reports(tmp_path):
    (tmp_path / "a $(b).py").write_text(BROKEN)
    done, reports = action(tmp_path, "--parser 'a $(b).py:MyParser'\n--check prompt")
    assert done.returncode == 1
    assert "\n::error title=" in done.stdout
    assert "schema never enforced" in (tmp_path / "summary").read_text()
    assert reports == ALL_REPORTS


def test_the_action_runs_the_diff_of_the_upgrade_gate(tmp_path):
    Outputs(json=tmp_path / "old/results.json").write(audit_of(holds()))
    Outputs(json=tmp_path / "new/results.json").write(audit_of(meets("default")))
    (tmp_path / "known.yaml").write_text(KNOWN_FAILURES)
    step = yaml.safe_load(UPGRADE_GATE)["jobs"]["upgrade"]["steps"][-1]["with"]
    arguments = re.sub(r"\$\{\{ steps\.(\w+)\.outputs\.reports }}", r"\1", step["args"])
    done, reports = action(tmp_path, arguments, step["command"])
    assert (done.returncode, reports) == (1, {"summary.md"})
    assert (tmp_path / "summary").read_text().startswith("## thinkcheck: 1 regression")


def test_the_action_adds_nothing_to_the_audited_command(tmp_path):
    done, _ = action(tmp_path, "--dry-run -- vllm serve org/model", "audit")
    assert json.loads(done.stdout)["deployments"][0]["arguments"] == ["org/model"]


def test_the_action_refuses_another_command(tmp_path):
    done, _ = action(tmp_path, "", "probe")
    assert done.returncode == 2 and "must be run, audit or diff" in done.stderr


@pytest.mark.engines
def test_the_action_passes_an_audit_whose_findings_no_client_meets(tmp_path, engine_python, models):
    options = ["--python", str(engine_python(NEW_SGLANG)), "--model-path", str(models / "gemma4")]
    serve = "sglang serve --model-path google/gemma-4-E4B-it --reasoning-parser gemma4"
    done, reports = action(tmp_path, f"{shlex.join(options)} -k continue -- {serve}", "audit")
    assert (done.returncode, reports) == (0, ALL_REPORTS)
    assert "::warning" in done.stdout and "::error" not in done.stdout
    assert "`continue_final_message`" in (tmp_path / "summary").read_text()


@pytest.mark.engines
def test_actionlint_accepts_the_action_and_the_workflows(cache, tmp_path):
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "example.yml").write_text(WORKFLOW.replace("OWNER/thinkcheck@REF", "./"))
    (workflows / "upgrade.yml").write_text(UPGRADE_GATE.replace("OWNER/thinkcheck@REF", "./"))
    # actionlint reads an action's metadata but not its steps, so those go in a workflow too.
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    trigger = {"workflow_call": {"inputs": {name: {"type": "string"} for name in inputs}}}
    job = {"runs-on": "ubuntu-latest", "steps": STEPS}
    (workflows / "steps.yml").write_text(yaml.safe_dump({"on": trigger, "jobs": {"steps": job}}))
    shutil.copytree(ROOT / ".github/workflows", workflows, dirs_exist_ok=True)
    actionlint = install("actionlint", cache) / "actionlint"
    done = subprocess.run([actionlint], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
