"""Inferring a family from a template, by running each experiment in turn."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...core.errors import InputError
from ..probe_messages import HistoryBuilder
from .calls import find_calls, render_call_turn
from .facts import Facts, Source
from .markers import InferredMarkers, find_markers
from .reasoning_turns import find_reasoning_turns
from .switches import find_switch, first_turn_prompts, first_turn_states, parse_switch
from .template_probe import TemplateProbe
from .turns import find_ending, find_turn_starts
from .unknown import UnknownFactError


@dataclass(frozen=True)
class FactOverrides:
    """Facts from the command line, which replace the inferred ones."""

    start_marker: str | None = None
    end_marker: str | None = None
    switch: str | None = None
    no_reasoning: bool = False

    def __post_init__(self) -> None:
        texts = [
            one for one in (self.start_marker, self.end_marker, self.switch) if one is not None
        ]
        if not all(map(str.strip, texts)):
            raise InputError("--start-marker, --end-marker and --switch cannot be blank")
        if self.no_reasoning and texts:
            raise InputError("--no-reasoning rules out --start-marker, --end-marker and --switch")
        if self.switch:
            parse_switch(self.switch)

    @property
    def sources(self) -> dict[str, Source]:
        markers = self.start_marker or self.end_marker or self.no_reasoning
        given = {"reasons": markers, "markers": markers, "switch": self.switch}
        return {fact: "user" for fact, value in given.items() if value}


def infer_family(
    probe: TemplateProbe, overrides: FactOverrides, sampled: InferredMarkers | None = None
) -> Facts:
    """Run every experiment. `sampled` are the markers of a real output, which outrank the rest."""
    if overrides.no_reasoning and infer_family(probe, FactOverrides()).starts_reasoning:
        raise InputError("--no-reasoning is wrong for this model: its template starts reasoning")
    turns = [] if overrides.no_reasoning else find_reasoning_turns(probe)
    markers, unknown, turn = sampled, None, next(iter(turns), None)
    switch = parse_switch(overrides.switch) if overrides.switch else None
    try:
        if not (markers or overrides.no_reasoning):
            markers = find_markers(probe, turns, overrides.start_marker, overrides.end_marker)
        if switch and not markers:
            raise UnknownFactError(
                "markers", "you gave a switch, but the template shows no markers."
            )
    except UnknownFactError as error:
        unknown = error
    if markers and not overrides.switch:
        switch = find_switch(probe, markers, turn)
    prompts = first_turn_prompts(probe, switch)
    history_builder = HistoryBuilder(
        turn.reasoning_key if turn else None, markers.block if markers else None
    )
    starts = find_turn_starts(probe, prompts.values(), history_builder, markers)
    call = render_call_turn(probe)
    ending = find_ending(probe, starts[0], markers, turn, call)
    facts = Facts(
        probe,
        markers,
        switch,
        prompts,
        first_turn_states(prompts, switch, markers),
        history_builder,
        starts,
        ending,
        find_calls(probe, call, starts[0], markers, ending.wrapper),
        turn,
        unknown,
        overrides.sources,
    )
    return facts if switch or overrides.switch else _unless_a_switch_was_missed(facts)


def _unless_a_switch_was_missed(facts: Facts) -> Facts:
    verifier = facts.verifier
    if not (verifier and (why := verifier.possible_switch(facts.state_changes))):
        return facts
    error, markers = UnknownFactError("switch", why), verifier.markers
    error.known = {"reasons": True, "start_marker": markers.start, "end_marker": markers.end}
    return replace(facts, unknown=error)
