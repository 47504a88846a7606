"""The inferred facts as `onboard --json` prints them."""

from __future__ import annotations

from typing import Any

from .facts import Facts
from .unknown import UnknownFactError


def facts_as_json(facts: Facts) -> dict[str, Any]:
    markers, switch = facts.markers, facts.switch
    return {
        "format": 1,
        "reasons": markers is not None,
        "start_marker": markers and markers.start,
        "end_marker": markers and markers.end,
        "label": (markers and markers.label) or None,
        "switch": facts.switch_name,
        "switch_values": switch and {"on": switch.on, "off": switch.off},
        "states": {key: facts.states[key] for key in ("on", "off", "absent")},
        "situations": {
            name: {
                setting: parsed_prompt and parsed_prompt.state
                for setting, parsed_prompt in row.items()
            }
            for name, row in facts.situations.items()
        },
        "marker_tokens": {
            text: {
                "ids": facts.marker_ids(text),
                "special": None if facts.probe.guesses_tokens else facts.is_special(text),
                "merges": facts.merged_tokens(text),
            }
            for text in ((markers.start, markers.end) if markers else ())
        },
        "keeps_old_reasoning": facts.keeps_reasoning("later_turn"),
        "system_prompt_holds_markers": facts.system_prompt_holds_markers,
        "turn_starts": facts.turn_starts,
        **facts.family.model_dump(include={"bridge", "variants", "wrapper", "trailer"}),
        "tool_call": facts.calls.marker,
        "call_example": facts.calls.example,
        "stop": facts.ending.stops,
        "other_switches": list(map(str, facts.state_changes)),
        "dead_switches": facts.verifier.dead_switches() if facts.verifier else [],
        "evidence": facts.evidence,
        "contradictions": list(facts.contradictions),
        "gaps": {gap.fact: gap.reason for gap in facts.gaps},
        "unknown": None,
    }


def unknown_as_json(error: UnknownFactError) -> dict[str, Any]:
    """The facts found before the error. The switch is "unknown", since null means no switch."""
    states = dict.fromkeys(("on", "off", "absent"), "unknown")
    markers = dict.fromkeys(("reasons", "start_marker", "end_marker")) | error.known
    return {"format": 1, **markers, "switch": "unknown", "states": states, "unknown": error.details}
