"""Mutate the reference parsers, with the bundled cases as the only tests.

A mutant is killed when any result differs from the unchanged parser's. Arguments name the files.
"""

import gc
import sys
from dataclasses import replace
from functools import partial
from importlib import import_module

from mutation_runs import load, mutate, source_of, summarize

from thinkcheck.engines.builtin import registry, subject
from thinkcheck.parsers import facts
from thinkcheck.runner.plan import Plan
from thinkcheck.runner.tasks import Task
from thinkcheck.suite.family import load_families
from thinkcheck.suite.options import Options

FAMILIES = load_families()
# Each of these writes its markers, its turns or its switch in a way that the others do not.
PAIRS = ["gemma4", "nemotron-nano-v2", "qwen3", "deepseek-v3.1", "nemotron-v3", "ministral-3"]
# In the order of their imports, each with the families whose cases are to kill its mutants.
MODULES = {
    "base": ["gpt-oss", "gemma4", "nemotron-nano-v2", "smollm2"],
    "finding": PAIRS,
    "openers": [*PAIRS, "gpt-oss"],
    "markers": PAIRS,
    "frames": ["command3", "ernie-4.5", "hunyuan-a13b", "kimi-k3"],
    "messages": ["beam", "inkling", "muse-glimmer"],
    "channels": ["gpt-oss"],
    "default": ["smollm2"],
    "families": list(FAMILIES),
    "facts": [*PAIRS, "gpt-oss", "smollm2", "hunyuan-a13b", "inkling"],
}
# Only parsers that are built from a family file run these modules. No registered parser does.
BUILT_FROM_FACTS = ("frames", "messages", "facts")
CHEAPEST_FIRST = ["prompt", "no-delimiter", "split", "cost", "stream", "boundary", "isolation"]


def __getattr__(name: str) -> type:
    """`__main__:0` is the parser that is built from the first family's facts."""
    if not name.isdigit():
        raise AttributeError(name)
    return registry.reference_parser(list(FAMILIES.values())[int(name)])


def try_mutant(plan: Plan, statuses: list[tuple[Task, str]], name: str, mutant: str) -> None:
    for other in MODULES:
        module = import_module(f"thinkcheck.parsers.{other}")
        load(module, mutant if other == name else source_of(module))
    # The registry imported `parser_for` by name, so it would still call the unmutated function.
    registry.parser_for = facts.parser_for
    renamed = {old: plan.engine.resolve_parser(spec) for old, spec in plan.parsers.items()}
    plan.parsers = {new: plan.parsers[old] for old, new in renamed.items()}
    for task, status in statuses:
        config = replace(task.config, reasoning_parser=renamed[task.parser])
        if plan.runner.run(replace(task, config=config)).status != status:
            sys.exit(1)


def mutate_module(name: str) -> list[bool]:
    families, checks = MODULES[name], [*CHEAPEST_FIRST, "gate"]
    built = [f"__main__:{list(FAMILIES).index(family)}" for family in families]
    options = Options(
        parsers=built if name in BUILT_FROM_FACTS else [],
        families=families,
        checks=checks,
        tokenizers="embedded",
    )
    plan = Plan(options, models_kept=len(families))
    own = (t for t in plan.tasks() if t.parser != "default" or name in ("base", "default"))
    tasks = sorted(own, key=lambda task: checks.index(task.check))
    statuses = [(task, plan.runner.run(task).status) for task in tasks]
    gc.freeze()  # or each fork would copy every page that the collector looks at
    module = import_module(f"thinkcheck.parsers.{name}")
    return mutate(module, partial(try_mutant, plan, statuses, name))


if __name__ == "__main__":
    subject.REPLAY_SECONDS = 2
    summarize("parsers", [one for name in sys.argv[1:] or MODULES for one in mutate_module(name)])
