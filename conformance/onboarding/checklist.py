"""Writing CHECKLIST.md: the verdict, the next step and what is to do, and then the evidence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..core.text import counted
from ..formats.inference.facts import Facts, Source
from ..formats.inference.switches import SETTINGS
from ..reports.markdown_text import block, code
from .deployment_items import summary
from .item import Item, Status
from .items import items
from .parser_results import ParserResults
from .sample_commands import FROM_A_SERVER, from_transformers

_SECTIONS: dict[Status, tuple[str, str]] = {
    "unknown": ("Assumed", "[ ]"),
    "hazard": ("Hazards", "[ ]"),
    "person": ("Left to a person", "[ ]"),
    "passed": ("Passed", "[x]"),
}
_SOURCES: dict[Source, str] = {
    "sample": "seen in a sample",
    "template": "shown by the template",
    "user": "given by you",
    "assumed": "assumed",
}
_MOST_TITLES = 10  # so that all before the evidence fits on a screen of 24 lines


@dataclass(frozen=True)
class Commands:
    onboard: str  # the command that was run, to which a sample is added
    checks: list[str]


def checklist(facts: Facts, parser_results: ParserResults, name: str, commands: Commands) -> str:
    found = items(facts, parser_results)
    sections = {status: [one for one in found if one.status == status] for status in _SECTIONS}
    verdict, step, command = _verdict(facts, parser_results, commands)
    lines = [f"# Onboarding {code(name)}", "", f"**Verdict:** {verdict}", ""]
    if deployment := parser_results.deployment:
        lines += [f"**Serve command:** {summary(deployment, facts)}", ""]
        lines += [f"    {deployment.serve}", ""] if deployment.serve else []
    lines += [f"**Next step:** {step}", "", f"    {command}", ""]
    lines += [*_titles([*sections["unknown"], *sections["hazard"], *sections["person"]]), ""]
    lines += ["## Evidence", "", f"From {code(facts.probe.origin)}.", "", *_facts(facts), ""]
    lines += ["The state of the prompt:", "", *_states(facts), ""]
    for status, (heading, box) in _SECTIONS.items():
        if section := [line for item in sections[status] for line in _item(item, box)]:
            lines += [f"## {heading}", "", *section, ""]
    lines += ["## Get a sample", "", *_sample_commands(facts)]
    return "\n".join([*lines, "## Run every check", "", *(f"    {c}" for c in commands.checks), ""])


def _verdict(facts: Facts, results: ParserResults, commands: Commands) -> tuple[str, str, str]:
    """The verdict, the next step, and the command for that step."""
    markers, with_a_sample = facts.markers, f"{commands.onboard} --sample sample.txt"
    get_a_sample = 'Save a real output (see "Get a sample" below), and run:'
    if "reasons" in facts.assumed:
        guess = "reasons" if markers else "does not reason"
        return (
            f"Not settled. It is only assumed that the model {guess}.",
            get_a_sample,
            with_a_sample,
        )
    found = "The model does not reason"
    if markers:
        found = f"The model reasons between {code(markers.start)} and {code(markers.end)}"
    if facts.contradictions:
        step = "Settle the first hazard below, and then run every check:"
        return f"{found}, but a sample contradicts its files.", step, commands.checks[0]
    if results.own:
        step = "Extend parser.py, or correct the case, until this passes:"
        return f"{found}, but the generated parser fails a case.", step, commands.checks[0]
    passes = f"{found}. The generated parser passes {counted(results.cases, 'case')}."
    # A sample is made with the defaults, so it shows reasoning only if that is on by default.
    if facts.assumed.keys() & {"wrapper", "spelling"} and facts.states["absent"] != "closed":
        return f"{passes} How it writes its answer is assumed.", get_a_sample, with_a_sample
    if (deployment := results.deployment) and deployment.audit:
        step = "Confirm the serve command:" if deployment.passes else "See what still fails:"
        if deployment.assumed:
            step = "Settle each assumed fact, remove it from the family file's `assumed`, and run:"
        return passes, step, deployment.audit
    return passes, "Run every check:", commands.checks[-1]


def _titles(open_items: list[Item]) -> Iterator[str]:
    yield from (f"- [ ] {item.title}" for item in open_items[:_MOST_TITLES])
    if more := len(open_items[_MOST_TITLES:]):
        yield f"- [ ] {counted(more, 'more item')} below"


def _facts(facts: Facts) -> list[str]:
    markers, wrapper = facts.markers, facts.ending.wrapper
    values = {
        "markers": markers.pairs[0] if markers else (),
        "switch": (facts.switch_name,),
        "spelling": ("…".join(markers.block),) if markers else (),
        "wrapper": (wrapper.begin, wrapper.end) if wrapper else (),
        "tool_call": (facts.calls.marker,),
        "stop": facts.ending.stops,
    }
    cells = {
        fact: " ".join(code(t) for t in texts if t) or "none" for fact, texts in values.items()
    }
    cells |= {"reasons": "yes" if markers else "no", "tokens": f"{len(facts.family.tokens)} listed"}
    return [f"- {fact}: {cells[fact]}, {_SOURCES[how]}" for fact, how in facts.evidence.items()]


def _states(facts: Facts) -> list[str]:
    def row(first: str, cells: list[str]) -> str:
        return f"| {first:17} | {' | '.join(f'{cell:9}' for cell in cells)} |"

    rows = [row("thinking", list(SETTINGS)), row("-" * 17, ["-" * 9] * len(SETTINGS))]
    for name, parsed_prompts in facts.situations.items():
        cells = [
            parsed_prompt.state if parsed_prompt else "refused"
            for parsed_prompt in parsed_prompts.values()
        ]
        rows.append(row(name.replace("_", " "), cells))
    return rows


def _item(item: Item, box: str) -> list[str]:
    notes = [item.evidence, *item.details]
    if item.action:
        notes.append(f"To do: {item.action}")
    return [f"- {box} **{item.title}**", *(f"  - {note}" for note in notes)]


def _sample_commands(facts: Facts) -> list[str]:
    probe = facts.probe
    model = "MODEL" if probe.template_only else probe.source
    if not probe.template_only and probe.kind == "hub":
        model = model.partition("@")[0]
    return [
        "From a running vLLM or SGLang server:",
        "",
        block(FROM_A_SERVER, "sh"),
        f"Or with transformers, where {code(model)} must have the weights:",
        "",
        block(from_transformers(model), "sh"),
    ]
