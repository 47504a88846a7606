"""Making mutants with cosmic-ray, and trying each in a process of its own."""

import ast
import difflib
import multiprocessing
import os
import resource
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import ModuleType

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

CPU_SECONDS = 60  # a mutant that takes longer is in an endless loop
# Gets a mutant's source, in a forked process, and exits with an error if the mutant shows.
Killer = Callable[[str], None]


def source_of(module: ModuleType) -> str:
    return Path(module.__file__).read_text()


def load(module: ModuleType, source: str) -> None:
    exec(compile(source, module.__file__, "exec"), vars(module))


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
                if (new := behaviour(mutant)) not in seen:
                    seen.add(new)
                    yield mutant


def survives(source: str, killer: Killer) -> bool:
    def quietly() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        killer(source)

    child = multiprocessing.get_context("fork").Process(target=quietly)
    child.start()
    child.join()
    return child.exitcode == 0


def mutate(module: ModuleType, killer: Killer) -> list[bool]:
    """Whether each mutant was killed. Survivors are printed."""
    source, name, killed = source_of(module), Path(module.__file__).name, []
    if not survives(source, killer):
        raise SystemExit(f"{name} fails unchanged, so its mutants would prove nothing")
    for mutant in mutants(source):
        killed.append(not survives(mutant, killer))
        if not killed[-1]:
            changes = difflib.ndiff(source.splitlines(), mutant.splitlines())
            lines = [" ".join(line.split()) for line in changes if line[0] in "+-"]
            shown = max(lines, key=lambda line: line[0] == "+")
            print(f"survived in {name}: {shown}", flush=True)
    print(f"{name}: {sum(killed)} of {len(killed)} killed", flush=True)
    return killed


def summarize(subject: str, killed: list[bool]) -> None:
    share, seconds = sum(killed) / len(killed), sum(os.times()[:4])
    print(f"{subject}: {sum(killed)} of {len(killed)} killed ({share:.0%}), {seconds:.0f} s of CPU")
