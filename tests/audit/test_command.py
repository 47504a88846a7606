"""The whole command, on a made-up vLLM whose bugs follow from its release and its flags."""

import json
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest
from running import embedded_model
from sample_results import HOSTILE, failed, passed, run_of
from typer.testing import CliRunner

from thinkcheck.audit import audit
from thinkcheck.audit.served_model import ServedModel
from thinkcheck.cli.app import app
from thinkcheck.core.audit_record import AuditRecord
from thinkcheck.core.engine_id import EngineId
from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import Evidence
from thinkcheck.engines.environments.releases import Release
from thinkcheck.engines.remote.parser_remedies import AvailableParsers, parser_remedies
from thinkcheck.engines.worker.serve_command import ServeCommand, ServerConfig
from thinkcheck.findings.grouping import with_findings

SERVED = ServedModel(embedded_model("qwen3"))
SETTINGS = {"plain": "false", "call": "true", "quote": "true", "stop": "absent"}
AFFECTED = {
    "default": {"clients": ("openai",)},
    "some": {"unsent": ("stop",), "needs": ("stop", "stream: true", "tools")},
    "rare": {"rare": True},
}
FIXED_IN, NEWEST = 7, 22
COMPOSE = """
services:
  old:
    image: vllm/vllm-openai:v9.0.0
    command: Qwen/Qwen3-8B --tool-call-parser hermes --api-key sk-flag
    environment: {HF_TOKEN: sk-variable, VLLM_PLUGINS: sk-value}
  new:
    image: vllm/vllm-openai:TAG
    command: Qwen/Qwen3-8B --tool-call-parser hermes
"""


class Fake:
    def __init__(self, deployment, choices):
        version = choices.release or deployment.release().partition("==")[2]
        model, _, tool_parser = deployment.arguments
        self.served, self.config = SERVED, ServerConfig("qwen3", tool_parser)
        self.command = ServeCommand(model, self.config)
        self.other_apis = ["messages"]
        self.cases = [SimpleNamespace(name=name, setting=one) for name, one in SETTINGS.items()]
        parsers = AvailableParsers("vllm", ["qwen3"], ["hermes"], ())
        remedies = partial(parser_remedies, available=parsers)
        setup = SimpleNamespace(spec=SimpleNamespace(product="one that has no plugin"))
        self.engine = SimpleNamespace(id=EngineId("vllm", version), remedies=remedies, setup=setup)
        self.traffic = SimpleNamespace(keyword="", named=[])
        self.own_cases, self._strict = [], choices.strict

    def record(self):
        names = self.command.model, str(self.engine.id), "qwen3", "vllm serve"
        return AuditRecord(*names, self._strict, 0, (), (), clients=("openai", "litellm"))

    def run_checks(self, config, title, keys=None):
        is_fixed = int(self.engine.id.version.split(".")[1]) >= FIXED_IN
        results = [
            self._result("plain", "gate", is_fixed, Fault.BYPASS),
            self._result("call", "calls", config.tool_parser == "hermes", Fault.CALL_LOST),
            self._result("quote", "split", False, Fault.TEXT_LOST, affects="rare"),
            self._result("stop", "stream", False, Fault.MARKER_LEAKED, affects="some"),
        ]
        return [r for r in results if not keys or (r.case, r.check, r.api) in keys]

    def unaffected_by(self, config):
        return set()

    def _result(self, case, check, holds, fault, affects="default"):
        names = {"engine": str(self.engine.id), "parser": "made-up", "api": "chat"}
        found = {"fault": fault, "affects": affects, "evidence": Evidence("better", HOSTILE)}
        found |= AFFECTED[affects]
        return passed(case, check, **names) if holds else failed(case, check, **names, **found)

    def summarize(self, results):
        return with_findings(run_of(*results))


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """The releases that were started."""
    versions = []

    @contextmanager
    def fake(deployment, choices, served=None):
        runner = Fake(deployment, choices)
        versions.append(runner.engine.id.version)
        yield runner

    later = [Release.parse(f"vllm==9.{minor}.0") for minor in range(1, NEWEST + 1)]
    monkeypatch.setattr(audit, "opened", fake)
    monkeypatch.setattr(audit, "later_releases", lambda engine, version: later)
    monkeypatch.setattr(audit, "is_cached", lambda release: str(release.version) in versions)
    monkeypatch.chdir(tmp_path)
    return versions


def invoke(*words):
    return CliRunner().invoke(app, ["audit", *words], catch_exceptions=False)


def served(release, *options, tool_parser="hermes"):
    command = f"vllm serve Qwen/Qwen3-8B --tool-call-parser {tool_parser}"
    return invoke("--release", release, *options, "--", *command.split())


def findings(folder):
    return json.loads((folder / "out.json").read_text())["findings"]


def test_a_finding_that_the_clients_do_not_meet_is_listed_and_fails_only_when_strict(opened):
    done = served("9.9.0")
    assert (done.exit_code, served("9.9.0", "--strict").exit_code) == (0, 1)
    assert done.stdout.splitlines()[:6] == [
        "Qwen/Qwen3-8B on vllm 9.9.0 (family qwen3): Safe for openai and litellm. "
        "Not safe if you send `stop` together with streamed tool calls.",
        "",
        "                schema enforced  reasoning apart  calls arrive  prompt whole",
        "  thinking on   not checked      ok*              ok            not checked",
        "  thinking off  ok               not checked      not checked   not checked",
        "  by default    not checked      ok*              not checked   not checked",
    ]
    assert "\nrare  " in done.stdout
    assert "\nsome  " in done.stdout
    assert done.stdout.splitlines()[-1].startswith("Not checked: the other APIs (messages;")


def test_the_answer_names_the_clients_that_a_finding_affects(opened, tmp_path):
    done = served("9.0.0", "--json", "out.json")
    assert done.stdout.splitlines()[0].endswith(": Not safe for openai. Safe for litellm.")
    assert "      Affects: openai.\n" in done.stdout
    stored = {(each["affects"], each.get("condition")) for each in findings(tmp_path)}
    assert stored == {("default", None), ("some", "stop"), ("rare", None)}


@pytest.mark.parametrize(
    ("release", "options", "tool_parser", "status"),
    [
        ("9.9.0", [], "hermes", 0),
        ("9.9.0", ["--strict"], "hermes", 1),
        ("9.0.0", [], "wrong", 1),
        ("9.0.0", ["--find-fix"], "hermes", 1),
        ("9.0.0", ["--known-failures", "known.yaml", "--update-known-failures"], "hermes", 0),
    ],
)
def test_report_gives_the_audits_own_answer(opened, release, options, tool_parser, status):
    done = served(release, *options, "--json", "out.json", tool_parser=tool_parser)
    again = CliRunner().invoke(app, ["report", "out.json"], catch_exceptions=False)
    assert (done.exit_code, again.exit_code, again.stdout) == (status, status, done.stdout)


def test_a_server_that_never_ran_does_not_pass_on_its_grammar_backend(opened, monkeypatch):
    skipped = replace(passed("plain", "gate"), status="skip", message="it has no such parser")
    monkeypatch.setattr(Fake, "run_checks", lambda *_: [skipped, passed("json", "termination")])
    done = served("9.9.0")
    assert done.exit_code == 2
    assert "No verdict: no request could be checked: it has no such parser" in done.stdout


def test_what_was_tried_is_shown_and_stored_for_the_finding_that_it_cures(opened, tmp_path):
    done = served("9.0.0", "--json", "out.json", tool_parser="wrong")
    advice = "set --tool-call-parser hermes"
    assert (done.exit_code, done.stdout.count(f"→  tried: {advice}\n")) == (1, 1)
    stored = {finding["faults"][0]: finding.get("workaround") for finding in findings(tmp_path)}
    assert (stored["bypass"], stored["call-lost"]) == (None, advice)
    assert "\x1b" not in done.stdout
    assert "\n::error" not in done.stdout


def test_find_fix_bisects_with_no_more_than_six_environments(opened, tmp_path):
    done = served("9.0.0", "--find-fix", "--json", "out.json")
    assert (done.exit_code, findings(tmp_path)[0]["fixed_in"]) == (1, f"9.{FIXED_IN}.0")
    assert f"→  fixed in 9.{FIXED_IN}.0 (measured)" in done.stdout
    assert len(opened[1:]) <= 6


def test_known_failures_excuse_a_finding_until_it_is_fixed(opened, tmp_path):
    known = ("--known-failures", "known.yaml")
    assert served("9.0.0", *known, "--update-known-failures").exit_code == 0
    done = served("9.0.0", *known)
    assert (done.exit_code, "known failure" in done.stdout) == (0, True)
    assert served("9.0.0", *known, tool_parser="wrong").exit_code == 1

    served("9.0.0", "--json", "out.json")
    entry = {"finding": findings(tmp_path)[0]["id"], "parser": "*", "reason": "Next week."}
    (tmp_path / "known.yaml").write_text(json.dumps({"format": 1, "known_failures": [entry]}))
    done = served("9.0.0", *known)
    assert (done.exit_code, "FAIL" in done.stdout) == (0, False)


def test_each_service_is_audited_and_no_secret_is_shown(opened, tmp_path):
    (tmp_path / "compose.yaml").write_text(COMPOSE.replace("TAG", "v9.9.0"))
    reports = [f"--{kind}=out.{kind}" for kind in ("json", "junit", "markdown", "html")]
    done = invoke("--file", "compose.yaml", *reports)
    assert (done.exit_code, opened) == (1, ["9.0.0", "9.9.0"])
    assert (
        "new: Qwen/Qwen3-8B on vllm 9.9.0 (family qwen3): Safe for openai and litellm."
        in done.stdout
    )
    assert "clients get: VLLM_PLUGINS." in done.stdout
    texts = [done.output, *(path.read_text() for path in tmp_path.glob("out.*"))]
    assert len(texts) == 5
    assert not any(f"sk-{s}" in text for s in ("flag", "variable", "value") for text in texts)
    assert invoke("--file", "compose.yaml", "--service", "new").exit_code == 0


def test_a_service_that_cannot_be_audited_is_no_pass(opened, tmp_path):
    compose = COMPOSE.replace("TAG", "latest").replace("v9.0.0", "v9.9.0")
    (tmp_path / "compose.yaml").write_text(compose)
    done = invoke("--file", "compose.yaml")
    assert (done.exit_code, opened) == (2, ["9.9.0"])
    assert "No verdict: new: compose.yaml:" in done.stdout
    assert "--release X.Y.Z" in done.stdout


def test_a_server_that_is_not_read_gives_no_verdict_unless_another_is_chosen(opened, tmp_path):
    unread = "  own: {image: vllm/vllm-openai, entrypoint: /start.sh}\n"
    (tmp_path / "compose.yaml").write_text(COMPOSE.replace("TAG", "v9.9.0") + unread)
    done = invoke("--file", "compose.yaml", "--json", "out.json")
    assert (done.exit_code, opened) == (2, ["9.0.0", "9.9.0"])
    assert "No verdict: own: compose.yaml:10: " in done.stdout
    assert CliRunner().invoke(app, ["report", "out.json"]).exit_code == 2
    assert invoke("--file", "compose.yaml", "--service", "new").exit_code == 0
    with pytest.raises(InputError, match=r"(?s)^own: .*add: --service old --service new$"):
        invoke("--dry-run", "--file", "compose.yaml")


def test_a_dry_run_prints_what_was_read_and_starts_nothing(opened, tmp_path):
    (tmp_path / "compose.yaml").write_text(COMPOSE.replace("TAG", "latest"))
    (tmp_path / "prod.yaml").write_text("services: {new: {command: org/new}}")
    done = invoke("--dry-run", "--file", "compose.yaml", "--file", "prod.yaml")
    old = ["Qwen/Qwen3-8B", "--tool-call-parser", "hermes"]
    assert (done.exit_code, opened) == (0, [])
    assert json.loads(done.stdout) == {
        "deployments": [
            {"name": "old", "engine": "vllm", "release": "9.0.0", "arguments": old, "notes": []},
            {
                "name": "new",
                "engine": "vllm",
                "release": None,
                "arguments": ["org/new"],
                "notes": [],
            },
        ]
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give the command after `--`"),
        ("--file a.yaml -- vllm serve m", "only one of --file, --pid and a command"),
        ("--pid 1 --env A=1", "leave out --env"),
        ("--client opnai -- vllm serve m", "did you mean `openai`"),
        ("--fix out -k thinking -- vllm serve m", "drop -k"),
        ("--api offline -- vllm serve m", "api must be one of"),
        ("--python p --release 1 -- vllm serve m", "give one of them"),
        ("--release soon -- vllm serve m", "names no engine release"),
        ("--model-path absent -- vllm serve m", "--model-path absent: no such folder"),
        ("--family qwen33 -- vllm serve m", "did you mean `qwen3"),
        ("--service other -- vllm serve m", "no service `other`"),
        ("-- /absent/vllm serve m", "not installed here; .* --release X.Y.Z"),
    ],
)
def test_bad_input_is_refused_before_an_engine_starts(words, message):
    with pytest.raises(InputError, match=message):
        invoke(*words.split())
