"""Probe each real server and model, and write a results file for each into OUT_DIR.

PYTHONPATH=tests python -m probe.server_matrix OUT_DIR
"""

import os
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

from thinkcheck.probe.experiment import probe
from thinkcheck.reports.outputs import Outputs

from .servers import LLAMA_CPP, OLLAMA_FAMILIES, llama_server, ollama


def runs(cache):
    for family in ("gemma4", "qwen3"):
        with llama_server(cache, family) as url:
            run = probe(url)
        # conda-forge's builds all call themselves build 1.
        named = (replace(result, engine=f"llama.cpp b{LLAMA_CPP}") for result in run.results)
        yield replace(run, results=tuple(named))
    for version in ("0.20.2", "0.24.0"):
        with ollama(cache, version) as url:
            for family, api in product(OLLAMA_FAMILIES, ("openai", "ollama")):
                yield probe(url, api=api, model=family)


def write_matrix(folder, cache):
    for run in runs(cache):
        if run.unfinished:
            raise RuntimeError("\n".join(run.unfinished))
        first = run.results[0]
        name = f"{first.engine}-{first.family}-{first.parser}".replace(" ", "-")
        Outputs(json=folder / f"{name}.json").write(run)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    cache = os.environ.get("THINKCHECK_TEST_CACHE") or Path.home() / ".cache/thinkcheck-tests"
    write_matrix(Path(sys.argv[1]), Path(cache))
