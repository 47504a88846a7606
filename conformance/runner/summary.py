"""From a runner's results to a `Run`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version

from ..core.results import Result, Run, most_complete_facts
from ..core.text import counted
from ..findings.audience import Audience
from ..findings.grouping import with_findings
from ..suite.family import Family
from .runner import Runner

_CAVEATS = {
    "port": "Taken from a port of the template, which may differ from the publisher's: {}.",
    "source": (
        "Derived from an engine's source: {}. Such results can show that the engine contradicts "
        "itself, loses text or crashes, but not whether it parses the real model's output."
    ),
}


def summarize(runner: Runner, results: Iterable[Result], audience: Callable[[], Audience]) -> Run:
    """The run with its findings. The caller adds what its own selection left out."""
    ordered = sorted(results, key=lambda result: result.key)
    if any(result.at_fault for result in ordered):  # the clients' cases take time to read
        ordered = list(map(audience().judge, ordered))
    run = Run(
        results=tuple(result.without_facts() for result in ordered),
        families=dict(sorted(runner.sources.items())),
        versions={name: version(name) for name in ("thinkcheck", "tokenizers", "transformers")},
        unfinished=tuple(_given_up(ordered)),
        remarks=tuple(runner.engine.remarks()),
        cases=most_complete_facts((f"{r.family}/{r.case}", r.facts) for r in ordered if r.facts),
        commits=runner.engine.commits,
    )
    return with_findings(run)


def evidence_caveats(families: Sequence[Family]) -> Iterator[str]:
    """Remarks on the families whose facts do not come from the publisher's template."""
    for evidence, caveat in _CAVEATS.items():
        if names := sorted(family.name for family in families if family.evidence == evidence):
            yield caveat.format(", ".join(names))


def _given_up(results: Sequence[Result]) -> Iterator[str]:
    reasons = Counter(result.message for result in results if result.skip == "given-up")
    for reason, count in reasons.items():
        yield f"{counted(count, 'check')} could not be made: {reason}"
