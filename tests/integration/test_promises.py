"""What users may rely on. Add to these lists and to tests/stored; never change what is there."""

import inspect
import json
from dataclasses import fields
from importlib.metadata import entry_points

import jsonschema
import pytest
import typer.main
from running import ROOT, run
from schemas import MODELS

import thinkcheck
import thinkcheck.parsers
from thinkcheck.cli.app import app
from thinkcheck.cli.plugin.kit import Kit, Prompt, Replay
from thinkcheck.findings.known_failures import KnownFailures
from thinkcheck.reports.results_file import read_run, to_json
from thinkcheck.suite.cases import BUNDLED, load_cases
from thinkcheck.suite.family import load_families
from thinkcheck.suite.yaml_file import read_yaml

STORED = ROOT / "tests/stored/format-1"
REPORTS = "--json --junit --markdown --html --known-failures --update-known-failures"
SOURCES = "--tokenizers --models --model --chat-template --families --engine --python"
SOURCES += " --program --api --tool-parser"
FLAGS = {
    "run": f"--parser --parser-command --family --cases -k --check --backend {SOURCES} {REPORTS}"
    " --client --verbose",
    "fuzz": f"--parser --parser-command --family --check --backend {SOURCES}"
    " --seed --examples --out",
    "explain": f"--check --test --parser --parser-command --cases --backend {SOURCES}",
    "list": "--family --cases --families --engine --python --program --json --client",
    "report": f"{REPORTS} --bug-report --verbose",
    "diff": "--known-failures --strict --markdown",
    "onboard": "--out --name --force --json --start-marker --end-marker --switch --engine --python"
    " --sample --no-reasoning",
    "case": "--family --request --output --families --chat-template",
    "compare": "--family --families --json",
    "env": "",
    "plugin": "--engine --family --families --out",
    "audit": "--python --model-path --family --file --service --env --volume --release --families"
    f" --api -k --strict --find-fix --run-plugins --program {REPORTS}"
    " --requests --dry-run --pid --no-reasoning --via --port --via-model --client --cases --fix",
    "probe": f"--model --api --extra-body --timeout {REPORTS} --verbose",
}


def test_the_public_names():
    assert thinkcheck.__all__ == []
    assert thinkcheck.parsers.__all__ == [
        "DefaultParser",
        "Framed",
        "Gemma4Parser",
        "GptOssParser",
        "MarkerParser",
        "MessageParser",
        "NemotronV3Parser",
        "Qwen3Parser",
    ]
    assert entry_points(group="thinkcheck.grammars").names >= {"llguidance", "xgrammar"}


def test_every_released_case_name_still_exists():
    released = json.loads((STORED / "case-names.json").read_text())
    names = {
        f"{family}/{case}" for case, families in released.items() for family in families.split()
    }
    assert names <= {case.full_name for case in load_cases([BUNDLED], load_families())}


def test_the_commands_and_their_flags():
    found = {
        name: {flag for option in command.params for flag in option.opts if flag.startswith("-")}
        for name, command in typer.main.get_command(app).commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}


def test_the_pytest_options_and_fixture(pytestconfig):
    options = {name for name in vars(pytestconfig.option) if name.startswith("thinkcheck_")}
    flags = set(FLAGS["run"].split()) - {"-k", "--cases", "--verbose"}
    assert options == {f"thinkcheck_{flag[2:].replace('-', '_')}" for flag in flags}
    methods = {name: method for name, method in vars(Kit).items() if not name.startswith("_")}
    assert {name: list(inspect.signature(m).parameters)[1:] for name, m in methods.items()} == {
        "tokenizer": ["family"],
        "render": ["family", "request"],
        "replay": ["parser", "family", "output", "step", "request"],
    }
    assert [field.name for kind in (Prompt, Replay) for field in fields(kind)] == [
        *("text", "ids", "chat_template_kwargs"),
        *("is_reasoning_end", "boundary", "tokens", "reasoning", "content"),
    ]


def test_stored_family_and_case_files_still_run():
    paths = {"family_paths": [STORED / "family.yaml"], "case_paths": [STORED / "cases.yaml"]}
    finished = run("qwen3", families=["stored"], backends=["llguidance"], **paths)
    assert {result.status for result in finished.results} == {"pass"}
    ids = {result.case.partition("[")[0] for result in finished.results}
    assert ids == {"off", "every-key", "raw", "tagged"}


def test_stored_results_open_whole_and_stored_known_failures_still_match_them():
    stored = read_run(path := STORED / "results.json")
    assert json.loads(to_json(stored)) == {"findings": [], **json.loads(path.read_text())}
    known = KnownFailures.load(STORED / "known-failures.yaml").apply(stored)
    assert (stored.exit_status, known.exit_status) == (1, 0)


def test_the_published_schemas_are_current():
    published = {p.stem: json.loads(p.read_text()) for p in ROOT.glob("docs/schemas/*.json")}
    current = {name: model.model_json_schema() for name, model in MODELS.items()}
    assert published == current, "run `make schemas`"


@pytest.mark.parametrize("name", ["cases", "family", "known-failures"])
def test_a_published_schema_accepts_our_own_files(name):
    bundled = {"cases": "cases/**/*.yaml", "family": "chat_templates/*.yaml"}.get(name)
    validator = jsonschema.Draft202012Validator(MODELS[name].model_json_schema())
    for path in [STORED / f"{name}.yaml", *(ROOT.glob(bundled) if bundled else ())]:
        validator.validate(read_yaml(path).data)
    assert not validator.is_valid({**read_yaml(path).data, "misspelt": 1})
