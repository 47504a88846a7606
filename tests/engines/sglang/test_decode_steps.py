"""A bug that needs speculative decoding shows in `run`, and in an audit only if that is on."""

import json

import pytest
from releases import NEW_SGLANG

pytestmark = pytest.mark.engines

SERVE = "sglang", "serve", "--model-path", "google/gemma-4-E4B-it", "--reasoning-parser", "gemma4"
BUG = "sglang-character-split-across-steps"


@pytest.mark.parametrize(
    ("flags", "findings"), [((), []), (("--speculative-algorithm", "NGRAM"), [BUG])]
)
def test_an_audit_tests_what_the_command_turns_on(
    cli, engine_python, models, tmp_path, flags, findings
):
    options = "--python", engine_python(NEW_SGLANG), "--model-path", models / "gemma4"
    results = tmp_path / "audit.json"
    done = cli("audit", *options, "-k", "cjk", "--strict", "--json", results, "--", *SERVE, *flags)
    assert [finding["id"] for finding in json.loads(results.read_text())["findings"]] == findings
    assert done.exit_code == len(findings)


def test_a_run_finds_it(cli, engine_python, models):
    engine = "--engine", "sglang", "--python", engine_python(NEW_SGLANG), "--models", models
    done = cli("run", *engine, "--family", "gemma4", "-k", "cjk", "--check", "stream")
    assert done.exit_code == 1 and BUG in done.stdout
