"""What a release publishes beside the code: the results file's schema, and its workflow."""

import gzip
import json

import jsonschema
import pytest
import yaml
from check_release import disagreements
from running import ROOT, SHIPPED, run
from sample_audits import services_and_a_gateway

from thinkcheck.reports.results_file import to_json

SCHEMA = json.loads((ROOT / "docs/schemas/results.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
STORED = ROOT / "tests/stored"


def validate(text):
    """The schema allows later keys, so this also holds that it describes those of today."""
    closed = {
        name: {"additionalProperties": False, **kind} if "properties" in kind else kind
        for name, kind in SCHEMA["$defs"].items()
    }
    jsonschema.Draft202012Validator(SCHEMA | {"$defs": closed}).validate(json.loads(text))


@pytest.mark.parametrize(
    "name", ["format-1/results.json", "efe7222/results.json", "efe7222/audit.json.gz"]
)
def test_the_results_schema_accepts_the_files_of_earlier_releases(name):
    content = (STORED / name).read_bytes()
    VALIDATOR.validate(json.loads(gzip.decompress(content) if name.endswith(".gz") else content))


def test_the_results_schema_describes_a_fresh_run_and_an_audit():
    finished = run(SHIPPED, keyword="thinking-off")
    assert finished.findings
    validate(to_json(finished))
    validate(to_json(services_and_a_gateway()))


def test_the_results_schema_refuses_what_is_no_results_file():
    row = {"engine": "builtin", "parser": "p", "family": "f", "case": "c", "check": "gate"}
    assert VALIDATOR.is_valid({"format": 1, "results": [row | {"status": "pass"}]})
    for wrong in (
        {"results": []},
        {"format": 2, "results": []},
        {"format": 1, "results": [row]},
        {"format": 1, "results": [row | {"status": "fine"}]},
    ):
        assert not VALIDATOR.is_valid(wrong)


@pytest.mark.parametrize(
    ("tag", "changelog", "cause"),
    [
        ("v1.2.0", "# Changelog\n\n## 1.2.0\n\n### Added\n", None),
        ("v1.2.0", "## 1.2.0 (2027-01-01)\nNews.\n## 1.1.0\n", None),
        ("v1.2.1", "## 1.2.0\nNews.\n", "The tag is v1.2.1"),
        ("v1.2.0", "## Unreleased\nMore.\n## 1.2.0\nNews.\n", "not `## Unreleased`"),
        ("v1.2.0", "## 1.2.0rc1\nNews.\n", "must be `## 1.2.0`"),
        ("v1.2.0", "## 1.2.0\n\n## 1.1.0\nOld.\n", "says nothing"),
        ("v1.2.0", "", "must be `## 1.2.0`"),
    ],
)
def test_the_tag_the_version_and_the_changelog_must_agree(tag, changelog, cause):
    found = list(disagreements(tag, '[project]\nversion = "1.2.0"\n', changelog))
    assert [cause in sentence for sentence in found] == ([True] if cause else [])


def test_only_the_job_that_runs_none_of_our_code_can_publish():
    workflow = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())
    jobs = workflow["jobs"]
    writers = [name for name, job in jobs.items() if "write" in job.get("permissions", {}).values()]
    assert (workflow["permissions"], writers) == ({}, ["publish"])
    assert not any("run" in step for step in jobs["publish"]["steps"])
