"""Score `onboard` on a folder of chat templates: python tools/onboarding_accuracy.py FOLDER

FOLDER/truth.json maps each template's file name to its facts: `opener`, `closer`, `switch` (as
`--switch` takes it), `default` (on or off), `state_on`, `state_off` and `tool_call`. A template is
right if all of these are found, unknown if `onboard` refuses it or calls each differing fact
unknown or assumed, and otherwise wrong. The exit status is 1 if one is wrong.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from thinkcheck.core.errors import InputError
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.formats.inference.switches import parse_switch
from thinkcheck.onboarding.onboard import find_facts

# The keys of the truth that a gap leaves open. `reasons` counts only where it is itself mistaken.
LEFT_OPEN = {
    "reasons": {"opener", "closer", "switch", "default", "state_on", "state_off"},
    "switch": {"switch", "default", "state_on", "state_off"},
    "tool_call": {"tool_call"},
}


@dataclass(frozen=True)
class Score:
    verdict: str  # right, unknown or wrong
    detail: str = ""
    is_assumed: bool = False  # whether the model reasons


def score(template, truth, samples=()):
    try:
        facts, _ = find_facts(str(template), FactOverrides(), samples)
    except InputError as error:
        return Score("unknown", str(error).splitlines()[0])
    differing = differences(facts, truth)
    gaps = set(facts.assumed)
    if bool(facts.markers) == bool(truth["closer"]):
        gaps.discard("reasons")
    left_open = set().union(*(LEFT_OPEN.get(gap, ()) for gap in gaps))
    verdict = "wrong" if differing.keys() - left_open else "unknown" if differing else "right"
    detail = "; ".join(f"{key} is {ours!r}, not {truth[key]!r}" for key, ours in differing.items())
    return Score(verdict, detail, "reasons" in facts.assumed)


def differences(facts, truth):
    """The value that was found, for each key that differs. Whitespace at its ends is ignored."""
    family = facts.family
    is_off = facts.is_off_by_default if facts.switch else facts.states["absent"] == "closed"
    found = {
        "opener": family.opener,
        "closer": family.closer,
        "default": "off" if is_off else "on",
        "state_on": facts.states["on"],
        "state_off": facts.states["off"],
        "tool_call": family.tool_call,
    }
    differing = {k: v for k, v in found.items() if (v or "").strip() != (truth[k] or "").strip()}
    # A template may take its switch under several names.
    if not facts.accepts_switch(parse_switch(truth["switch"] or "none")):
        differing["switch"] = facts.switch and facts.switch.model_dump()
    return differing


def read_truth(folder):
    return json.loads((folder / "truth.json").read_text(encoding="utf-8"))


def summary(label, scores):
    counts = Counter(one.verdict for one in scores)
    assumed = sum(one.is_assumed for one in scores if one.verdict == "right")
    return (
        f"{label}: {len(scores)}. Right: {counts['right']} ({assumed} with `reasons` assumed). "
        f"Unknown or said to be assumed: {counts['unknown']}. Wrong: {counts['wrong']}."
    )


def main(folder):
    truths = read_truth(folder)
    if absent := [name for name in truths if not (folder / name).is_file()]:
        sys.exit(f"{folder}: truth.json names files that are not there: {', '.join(absent)}")
    scores = {}
    for name, truth in truths.items():
        one = scores[name] = score(folder / name, truth)
        note = "(`reasons` assumed) " if one.is_assumed else ""
        print(f"{one.verdict:8}{name} {note}{one.detail}".rstrip(), flush=True)
    shown = [one for name, one in scores.items() if truths[name].get("template_shows_it", True)]
    print(summary("\nTemplates", list(scores.values())))
    print(summary("Of those, templates that hold the facts", shown))
    return int(any(one.verdict == "wrong" for one in scores.values()))


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "truth.json").is_file():
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
