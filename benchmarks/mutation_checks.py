"""Mutate the file of each check, with its own file in tests/checks as the only tests.

The tests are collected once, and each mutant gets a fork of that. Arguments name the files.
"""

import gc
import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest
from mutation_runs import load, mutate, summarize

from thinkcheck import checks
from thinkcheck.checks.judging.check import REGISTERED

TESTS = Path(__file__).parent.parent / "tests/checks"


class Mutating:
    """A pytest plugin. The tests first run as usual, which also fills their caches."""

    def __init__(self, names: list[str]) -> None:
        self._names, self._parent = names, os.getpid()
        self._seconds: dict[pytest.Item, float] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> None:
        if call.excinfo and os.getpid() != self._parent:
            os._exit(1)  # a report of the failure would take longer than the test
        if call.when == "call" and not call.excinfo:
            self._seconds[item] = call.duration

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session):
        finished = yield
        if not session.testsfailed:
            print(flush=True)
            gc.freeze()  # or each fork would copy every page that the collector looks at
            summarize("checks", [one for name in self._names for one in self._mutate(name)])
        return finished

    def _mutate(self, name: str) -> list[bool]:
        own = [item for item in self._seconds if item.path.name == f"test_{name}.py"]
        module = import_module(f"{checks.__name__}.{name}")
        return mutate(module, partial(try_mutant, module, sorted(own, key=self._seconds.get)))


def try_mutant(module: ModuleType, items: list[pytest.Item], mutant: str) -> None:
    del checks.CHECKS[module.__name__.rpartition(".")[2].replace("_", "-")]
    REGISTERED.clear()
    load(module, mutant)
    checks.CHECKS.update({check.name: check for check in REGISTERED})
    for item, following in zip(items, [*items[1:], None], strict=True):
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)


if __name__ == "__main__":
    chosen = sys.argv[1:] or [name.replace("-", "_") for name in checks.CHECKS]
    files = [str(TESTS / f"test_{name}.py") for name in chosen]
    sys.exit(pytest.main(["-q", "--capture=no", *files], plugins=[Mutating(chosen)]))
