"""Mutate the reference parsers with cosmic-ray, with the bundled cases as the only tests.

A mutant is killed when any result differs from the unchanged parser's. Survivors are printed.
"""

import ast
import difflib
import importlib
import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

import thinkcheck.parsers
from thinkcheck.engines.builtin import subject
from thinkcheck.running.runner import Runner
from thinkcheck.suite.options import Options

FOLDER = Path(thinkcheck.parsers.__file__).parent
# In the order of their imports, each with the families whose parsers use it.
MODULES = {
    "base": ["gpt-oss", "gemma4", "qwen3", "nemotron-nano-v2", "smollm2"],
    "markers": [],
    "channels": ["gpt-oss"],
    "default": ["smollm2", "gemma4"],
    "families": [],
}
CHEAPEST_FIRST = [
    "prompt",
    "no-delimiter",
    "split",
    "cost",
    "stream",
    "boundary",
    "isolation",
    "gate",
]


def behaviour(source: str) -> str:
    """The code without its annotations, whose mutants change nothing."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if getattr(node, field, None):
                setattr(node, field, ast.Constant(None))
    return ast.dump(tree)


def mutants(source: str) -> Iterator[str]:
    seen = {behaviour(source)}
    for operator in map(get_operator, sorted(operator_names())):
        for occurrence in count() if not operator.arguments() else ():
            if (mutant := mutate_code(source, operator(), occurrence)) is None:
                break
            with suppress(SyntaxError):  # it takes the `*` of a signature for a product
                if behaviour(mutant) not in seen:
                    seen.add(behaviour(mutant))
                    yield mutant


def try_mutant(runner: Runner, tasks: list, name: str, mutant: str) -> None:
    """Runs in a child process, and exits 1 as soon as the mutant shows."""
    sys.stderr = None
    for module_name in MODULES:
        module = importlib.import_module(f"thinkcheck.parsers.{module_name}")
        source = mutant if module_name == name else Path(module.__file__).read_text()
        exec(compile(source, module.__file__, "exec"), vars(module))
    renamed = {old: runner.engine.resolve_parser(spec) for old, spec in runner.plan.parsers.items()}
    runner.plan.parsers = {new: runner.plan.parsers[old] for old, new in renamed.items()}
    for task in tasks:
        if runner.run(replace(task, parser=renamed[task.parser])).status not in ("pass", "skip"):
            sys.exit(1)


def main() -> None:
    subject.REPLAY_SECONDS = 2
    runner = Runner(Options(tokenizers="embedded", checks=CHEAPEST_FIRST), models_kept=99)
    tasks = sorted(runner.plan.tasks(), key=lambda task: CHEAPEST_FIRST.index(task.check))
    assert all(runner.run(task).status in ("pass", "skip") for task in tasks)
    killed = total = 0
    for name, families in MODULES.items():
        source = (FOLDER / f"{name}.py").read_text()
        own = [task for task in tasks if task.case.family.name in families or not families]
        for mutant in mutants(source):
            context = multiprocessing.get_context("fork")
            child = context.Process(target=try_mutant, args=(runner, own, name, mutant))
            child.start()
            child.join()
            total, killed = total + 1, killed + bool(child.exitcode)
            if not child.exitcode:
                changes = difflib.ndiff(source.splitlines(), mutant.splitlines())
                lines = [" ".join(line.split()) for line in changes if line[0] in "+-"]
                print(
                    f"survived in {name}.py: {max(lines, key=lambda line: line[0] == '+')}",
                    flush=True,
                )
    print(f"{killed} of {total} mutants killed ({killed / total:.0%})")


if __name__ == "__main__":
    main()
