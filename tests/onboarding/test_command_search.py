"""The search for a serve command, with an audit whose results are made up."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from running import embedded_model

from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import Result, Run
from thinkcheck.engines.registry import find_spec
from thinkcheck.engines.vllm.engine import VllmEngine
from thinkcheck.engines.worker.serve_command import ServeCommand, ServerConfig
from thinkcheck.findings.grouping import with_findings
from thinkcheck.onboarding.command_search import CommandSearch, usual_parsers
from thinkcheck.onboarding.deployment import Recommendation
from thinkcheck.onboarding.deployment_items import deployment_items, summary
from thinkcheck.onboarding.engine_fit import EngineFit

LABEL = "vllm 0.36.0"
FROM_A_FOLDER = SimpleNamespace(probe=SimpleNamespace(template_only=False))


class StubEngine:
    setup, id = SimpleNamespace(spec=find_spec("vllm")), LABEL
    write_command = VllmEngine.command_words

    def __init__(self):
        self.plugins = []
        self.load_plugin = self.plugins.append

    def config_for(self, parser, family):
        return ServerConfig(parser)

    def registered_tool_parsers(self):
        return ["tools"]

    def read_command(self, words):
        flags = ("--reasoning-parser", "--tool-call-parser")
        return ServeCommand(words[0], ServerConfig(*(words[words.index(f) + 1] for f in flags)))


class StubAudit:
    """`faults` gives the check that each parser fails, and whom that affects."""

    def __init__(self, faults):
        self.faults, self.audited = faults, []

    def run(self, command, title):
        self.audited.append(command.config.reasoning_parser)
        return self.repeat(command, title, None)

    def repeat(self, command, title, failures):
        parsers = (command.config.reasoning_parser, command.config.tool_parser)
        failed = Result(LABEL, parsers[0], "new", "a-case", "", "fail", fault=Fault.CRASH)
        results = [
            replace(failed, check=check, affects=affects)
            for check, affects in (self.faults[name] for name in parsers if name in self.faults)
            if failures is None or check in {one.check for one in failures}
        ]
        return with_findings(Run(results=tuple(results), families={}, versions={}))


@pytest.fixture
def search(tmp_path):
    def run(audit, family="qwen3"):
        engine = StubEngine()
        fit = EngineFit(LABEL, {"first": None, "second": None}, {"tools": None})
        found = CommandSearch(engine, embedded_model(family), [], fit, audit)
        found.search(tmp_path)
        return Recommendation(LABEL, found.best, obstacles=found.obstacles), engine.plugins

    return run


@pytest.mark.parametrize(("affects", "chosen"), [("default", "second"), ("some", "first")])
def test_only_a_failure_for_the_default_clients_rules_a_parser_out(search, affects, chosen):
    deployment, plugins = search(StubAudit({"first": ("gate", affects)}))
    assert (deployment.passes, deployment.as_json()["reasoning_parser"]) == (True, chosen)
    assert plugins == []


def test_the_plugin_is_used_if_every_parser_fails_the_audit(search):
    audit = StubAudit(dict.fromkeys(("first", "second"), ("gate", "default")))
    deployment, [plugin] = search(audit)
    assert deployment.passes and deployment.audited.uses_plugin and plugin.is_file()
    assert audit.audited == ["first", "thinkcheck"]  # the second repeats the first one's failure


def test_a_tool_parsers_failure_is_named_beside_the_nearest_command(search):
    faults = dict.fromkeys(("first", "second"), ("gate", "default"))
    deployment, _ = search(StubAudit(faults | {"tools": ("calls", "default")}))
    assert deployment.audited.uses_plugin and not deployment.passes
    assert summary(deployment, FROM_A_FOLDER).startswith("No command passes")
    [item] = deployment_items(deployment)
    assert item.status == "hazard"
    assert item.details[0].endswith("the tool parser `tools`.")


def test_it_says_why_a_format_can_have_no_plugin(search):
    audit = StubAudit(dict.fromkeys(("first", "second"), ("gate", "default")))
    deployment, plugins = search(audit, "gpt-oss")
    assert (deployment.passes, plugins) == (False, [])
    assert "harmony" in next(deployment_items(deployment)).details[-1]


def test_a_command_does_not_pass_on_an_assumed_fact(search):
    deployment = replace(search(StubAudit({}))[0], assumed=["wrapper"])
    assert not deployment.passes
    assert "gives no verdict" in summary(deployment, FROM_A_FOLDER)


def test_an_audit_that_refuses_the_model_gives_no_command(search):
    def refuse(command, title):
        raise InputError("the template does not fit")

    deployment, _ = search(SimpleNamespace(run=refuse))
    assert (deployment.audited, deployment.obstacles) == (None, ["the template does not fit"])


def test_the_parsers_that_most_similar_models_use_come_first():
    parsers, tool_parsers = usual_parsers("vllm", embedded_model("qwen3").family)
    assert parsers.index("qwen3") < parsers.index("granite_thinking_parser")
    assert tool_parsers.index("hermes") < tool_parsers.index("ripple")
