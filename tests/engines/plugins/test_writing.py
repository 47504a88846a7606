"""The file that `thinkcheck plugin` writes, with no engine installed."""

import ast
import subprocess
import sys
from collections import Counter

import pytest
from running import FAMILIES

from thinkcheck.core.errors import InputError
from thinkcheck.engines.plugins.writing import why_no_plugin, write_plugin
from thinkcheck.engines.sglang.engine import SglangEngine
from thinkcheck.engines.worker.serve_command import ServeCommand, ServerConfig
from thinkcheck.suite.family import Family

ENGINES = ("vllm", "sglang")
HOSTILE = "\"\"\"'''\\\n\r\0{x}\u2028\ud7ff\nraise SystemExit(3)  # "
# Runs a plugin where the engine's modules are empty, and nothing else is installed.
LOAD = """
import ast, importlib.util, runpy, sys, types
from unittest.mock import MagicMock

assert importlib.util.find_spec("thinkcheck") is None
for node in ast.parse(open(sys.argv[1], encoding="utf-8").read()).body:
    if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == sys.argv[2]:
        module = sys.modules.setdefault(node.module, types.ModuleType(node.module))
        for one in node.names:
            is_base = one.name in ("ReasoningParser", "BaseReasoningFormatDetector")
            setattr(module, one.name, type(one.name, (), {}) if is_base else MagicMock())
plugin = runpy.run_path(sys.argv[1])
parser = plugin["FamilyParser"]
facts = [*parser.families, parser.opener, parser.closer, parser.switch]
print(ascii([*facts, *plugin["STOP_TOKENS"]]))
"""


def hostile_family():
    """It has no file, as one that was inferred from a template."""
    facts = FAMILIES["qwen3"].model_dump()
    facts |= {"name": "mine", "opener": f"<{HOSTILE}", "closer": f"</{HOSTILE}", "stop": [HOSTILE]}
    facts |= {"tokens": [{"text": text} for text in (HOSTILE, facts["opener"])]}
    return Family.model_validate(facts | {"switch": {"argument": HOSTILE}})


@pytest.mark.parametrize("engine", ENGINES)
def test_it_loads_without_thinkcheck_and_a_familys_text_stays_text(engine, tmp_path):
    file = write_plugin(engine, hostile_family(), tmp_path).file
    command = [sys.executable, "-I", "-S", "-c", LOAD, file, engine]
    facts = ast.literal_eval(subprocess.check_output(command, text=True))
    assert facts == ["mine", f"<{HOSTILE}", f"</{HOSTILE}", HOSTILE, HOSTILE]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_family_gets_a_plugin_or_a_reason(engine, tmp_path):
    served = set()
    for name, family in FAMILIES.items():
        if reason := why_no_plugin(engine, family):
            with pytest.raises(InputError) as refusal:
                write_plugin(engine, family, tmp_path / "refused")
            assert str(refusal.value) == reason
            continue
        served.add(name)
        body = ast.parse(write_plugin(engine, family, tmp_path).file.read_text("utf-8")).body
        names = [node.name for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)]
        names += [ast.unparse(node.targets[0]) for node in body if isinstance(node, ast.Assign)]
        assert max(Counter(names).values()) == 1, "two modules define one name"
        imports = {node.module.split(".")[0] for node in body if isinstance(node, ast.ImportFrom)}
        assert imports - sys.stdlib_module_names == {engine}
    assert {"qwen3", "qwen3.5", "gemma4", "nemotron-v3"} <= served
    assert served.isdisjoint({"gpt-oss", "smollm2", "beam"})
    assert not (tmp_path / "refused").exists()


@pytest.mark.parametrize("engine", ENGINES)
def test_it_replaces_an_earlier_plugin_and_no_other_file(engine, tmp_path):
    file = tmp_path / "mine.py"
    write_plugin(engine, FAMILIES["qwen3"], file)
    write_plugin(engine, FAMILIES["gemma4"], file)
    assert "families = ('gemma4',)" in file.read_text()
    edited = f"import os\n{file.read_text()}"
    file.write_text(edited)
    with pytest.raises(InputError, match="it exists"):
        write_plugin(engine, FAMILIES["qwen3"], file)
    assert file.read_text() == edited


def test_another_packages_metadata_is_not_replaced(tmp_path):
    (tmp_path / "mine-0.dist-info").mkdir()
    (tmp_path / "mine-0.dist-info/METADATA").write_text("Name: mine")
    with pytest.raises(InputError, match="it exists"):
        write_plugin("sglang", FAMILIES["qwen3"], tmp_path / "mine.py")
    assert not (tmp_path / "mine.py").exists()


@pytest.mark.parametrize(
    ("engine", "name", "cause"),
    [
        ("vllm", "vllm.py", "would hide the module `vllm`"),
        ("sglang", "json.py", "would hide the module `json`"),
        ("sglang", "qwen3.5.py", "name it with letters"),
        ("ollama", "mine.py", "plugins for vllm and sglang, and none for `ollama`"),
    ],
)
def test_a_plugin_that_the_engine_could_not_load_is_refused(engine, name, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        write_plugin(engine, FAMILIES["qwen3"], tmp_path / name)


def test_sglangs_command_names_a_plugin_by_its_folder():
    config, plugins = ServerConfig("thinkcheck"), {"reasoning_parser_plugin": "fixed/mine.py"}
    words = SglangEngine.command_words(ServeCommand("org/model", config, plugins=plugins))
    assert " ".join(words) == (
        "PYTHONPATH=fixed sglang serve --model-path org/model --reasoning-parser thinkcheck"
    )


def test_the_command_prints_the_flags_or_the_reason(cli, tmp_path):
    file = tmp_path / "mine.py"
    done = cli("plugin", "--engine", "vllm", "--family", "qwen3", "--out", file)
    assert done.exit_code == 0
    assert f"--reasoning-parser-plugin {file} --reasoning-parser thinkcheck" in done.output
    refused = cli("plugin", "--engine", "vllm", "--family", "gpt-oss", "--out", file)
    assert refused.exit_code == 2
    assert "harmony" in refused.output
