"""A copy of the worker with an adapter for a made-up engine, which does what its request says."""

import shutil
import sys
from pathlib import Path

import pytest

from thinkcheck.engines.remote import RemoteEngine
from thinkcheck.engines.workers import launch

ENGINE = """
import os, sys, time

def __getattr__(name):
    raise AttributeError(name)

def serve(order):
    print("an engine's log line")
    if order == "crash":
        print("out of memory", file=sys.stderr, flush=True)
        os._exit(9)
    if order == "hang":
        time.sleep(60)
    if order == "raise":
        raise KeyError("marker")
    if order == "exit":
        sys.exit(3)
    return order
"""
ADAPTER = """
import toy
from ...errors import UnsupportedError
from ...exchange import Observation
from .adapter import Description

class Adapter:
    parsers = ["plain"]

    def describe(self):
        return Description("1.0", tuple(self.parsers), ("any",), {"gate": ("any",)})

    def load_plugin(self, path):
        names = open(path).read().split()
        self.parsers += names
        return names

    def subject(self, parser, model):
        assert parser in self.parsers
        return self

    def observe(self, sight, request, script, backend):
        order = request.prompt
        if order == "moved":
            toy.renamed()
        if order == "unsupported":
            raise UnsupportedError("not here")
        return Observation(content=toy.serve(order))

    def backend(self, name, model):
        return self

    def compile(self, grammar):
        if grammar.trigger:
            raise NotImplementedError
        if not grammar.schema:
            raise ValueError("it is empty")
        return self

    stopped = False

    def mask(self):
        return bytes([0, 255, 10])
"""


@pytest.fixture
def engine(tmp_path, monkeypatch):
    package = tmp_path / "kit"
    shutil.copytree(Path(launch.__file__).parents[2], package)
    (package / "engines/workers/toy.py").write_text(ADAPTER)
    (tmp_path / "toy.py").write_text(ENGINE)
    monkeypatch.setattr(launch, "__file__", str(package / "engines/workers/launch.py"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    # With -S there are no site-packages, so the worker has the standard library alone.
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    python.chmod(0o755)
    started = RemoteEngine("toy", python)
    yield started
    started.close()
