"""Onboarding asks a real engine which of its parsers fit, and ends in a serve command."""

import json
import shlex
import subprocess
from contextlib import closing
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
from releases import NEW_SGLANG, NEW_VLLM
from running import embedded_model

from thinkcheck.audit.default_audit import DefaultAudit
from thinkcheck.core.exchange import Script
from thinkcheck.engines.registry import start_engine
from thinkcheck.engines.worker.script_store import ScriptedRequest, ScriptStore
from thinkcheck.engines.worker.serve_command import ServerConfig
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.formats.tokenize_case import token_texts
from thinkcheck.onboarding.deployment import EngineChoice
from thinkcheck.onboarding.onboard import onboard
from thinkcheck.onboarding.sample_commands import FROM_A_SERVER
from thinkcheck.suite.family import load_family

pytestmark = pytest.mark.engines


class FirstTurnAudit(DefaultAudit):
    """A whole audit is slow, and one test of it is enough."""

    def __init__(self, engine, model):
        super().__init__(engine, model)
        self._options = replace(self._options, keyword="thinking-on")


def test_new_markers_end_in_a_command_that_passes_its_audit(cli, engine_python, tmp_path):
    embedded_model("qwen3").save(model := tmp_path / "mull")
    renamed = {"<think>": "<|mull|>", "</think>": "<|mulled|>", "enable_thinking": "do_mull"}
    for file in filter(Path.is_file, model.iterdir()):
        text = file.read_text("utf-8")
        for old, new in renamed.items():
            text = text.replace(old, new)
        file.write_text(text, "utf-8")
    engine = ("--engine", "vllm", "--python", engine_python(NEW_VLLM))
    done = cli("onboard", model, "--out", tmp_path / "out", *engine, "--json", timeout=1200)
    deployment = json.loads(done.stdout)["deployment"]
    assert (deployment["passes"], deployment["reasoning_parser"]) == (True, "thinkcheck")
    assert "--tool-call-parser" in deployment["serve_command"]
    first_screen = (tmp_path / "out/CHECKLIST.md").read_text("utf-8").splitlines()[:24]
    assert f"    {deployment['serve_command']}" in first_screen
    assert f"    {deployment['audit_command']}" in first_screen
    audited = cli(*shlex.split(deployment["audit_command"])[1:])
    assert audited.exit_code == 0, audited.output


def test_it_names_the_parsers_that_fit_and_no_other(engine_python, tmp_path):
    template = str(files("thinkcheck.chat_templates") / "glm-4.7.jinja")
    engine = EngineChoice("sglang", engine_python(NEW_SGLANG), FirstTurnAudit)
    done = onboard(template, tmp_path, "new", FactOverrides(), force=False, engine=engine)
    found = done.as_json()["engine"]
    assert "glm45" in found["fitting_parsers"]
    assert not {"gpt-oss", "mistral"} & set(found["fitting_parsers"])
    assert "glm47" in found["fitting_tool_parsers"]
    assert "qwen" not in found["fitting_tool_parsers"]
    family = load_family(tmp_path / "families/new.yaml")
    assert family.engines["sglang"][0] in found["fitting_parsers"]
    assert family.tool_parsers["sglang"] in found["fitting_tool_parsers"]
    command = done.as_json()["deployment"]["serve_command"]
    parsers = f"--reasoning-parser {family.engines['sglang'][0]} --tool-call-parser glm47"
    assert command.startswith(f"sglang serve --model-path MODEL {parsers}")
    assert command.endswith(f"--chat-template {tmp_path / 'families/new.jinja'}")


@pytest.mark.parametrize(("name", "release"), [("vllm", NEW_VLLM), ("sglang", NEW_SGLANG)])
def test_the_command_for_a_sample_keeps_special_tokens(engine_python, tmp_path, name, release):
    model, output = embedded_model("gemma4"), "<|channel>thought\nAny will do.<channel|>Oslo."
    ids = tuple(model.encode(output))
    script = Script((), ids, token_texts(ids, model), model.stop_ids[0])
    with closing(start_engine(name, {}, python=engine_python(release))) as engine:
        arguments = (engine.folder(model), ServerConfig("gemma4"))
        address = engine.worker.call("adapter", "serve", *arguments, set_up=True)
        ScriptStore(address.script_store).set_defaults(((), ScriptedRequest(script)))
        command = FROM_A_SERVER.replace("http://localhost:8000", address.url)
        subprocess.run(["sh", "-c", command], cwd=tmp_path, check=True)
    assert (tmp_path / "sample.txt").read_text() == output + model.family.stop[0]
