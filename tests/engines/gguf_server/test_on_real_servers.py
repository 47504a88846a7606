"""The case suite on the real llama.cpp and Ollama, with the commands of their guide."""

import os

import pytest
from catalogue_triage import unmatched_results
from guides import commands, shell
from local_servers import program_of
from releases import LLAMA_CPP
from samples import MAIN

from thinkcheck.findings.catalogue.bug import catalogue
from thinkcheck.reports.results_file import read_run

pytestmark = pytest.mark.engines

ON_LLAMA_CPP, ON_OLLAMA = commands("docs/servers.md")


@pytest.fixture
def run(cache, models, tmp_path, monkeypatch):
    def run(command, engine, release):
        server = str(program_of(engine, release, cache).parent)
        monkeypatch.setenv("PATH", server, prepend=os.pathsep)
        done = shell(f"{command} --verbose --models {models} --json results.json", tmp_path)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        found = read_run(tmp_path / "results.json")
        assert unmatched_results(found, catalogue()) == []
        assert "was not checked for masks" in " ".join(done.stdout.split())
        return found.results

    return run


@pytest.mark.parametrize(("release", "has_bypass"), [("0.20.2", True), ("0.24.0", False)])
def test_ollamas_gemma_4_bypass_shows_until_its_fix(run, release, has_bypass):
    results = run(f"{ON_OLLAMA} -k thinking-o", "ollama", release)
    gates = {r.case: (r.status, r.fault) for r in results if r.check == "gate"}
    assert gates["thinking-off[false]"] == (("fail", "bypass") if has_bypass else ("pass", None))
    assert gates["thinking-on[true]"] == ("pass", None)


def test_llama_cpp_gives_verdicts_on_the_main_families(run):
    families = "".join(f" --family {name}" for name in MAIN if name not in ON_LLAMA_CPP)
    results = run(f"{ON_LLAMA_CPP}{families} -k tool-c", "llama.cpp", LLAMA_CPP)
    passed = {(r.family, r.check) for r in results if r.status == "pass"}
    assert passed >= {(name, check) for name in MAIN for check in ("split", "stream", "calls")}
