"""Writing the family file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .facts import Facts
from .yaml_text import to_yaml


def family_file(facts: Facts, name: str, folder: Path) -> str:
    """`folder` is where the file will stand."""
    lab, markers, bos = facts.lab, facts.markers, facts.lab.tokenizer.bos_token
    tokens = _tokens(facts)
    merges = facts.merged_tokens(markers.end) if markers else []
    family = {
        "format": 1,
        "name": name,
        "repository": lab.source if lab.kind == "hub" else None,
        "folder": _way_to(lab.folder, folder) if lab.kind == "folder" else None,
        "switch": facts.switch and facts.switch.model_dump(),
        "states": {setting: state for setting, state in facts.states.items() if state},
        "opener": markers and markers.opener,
        "closer": markers and markers.end,
        "tool_call": facts.tool_call,
        "turn_starts": facts.turn_starts,
        "bos": bos if any(token["text"] == bos for token in tokens) else None,
        "stop": facts.stops,
        "tokens": tokens,
        "merges": merges or None,
    }
    stated = {key: value for key, value in family.items() if value is not None}
    return to_yaml("Found by `thinkcheck onboard`. CHECKLIST.md gives the evidence.", stated)


def _tokens(facts: Facts) -> list[dict[str, Any]]:
    """The markers, and every added token that the prompts hold: the stand-in needs them."""
    lab, markers = facts.lab, facts.markers
    own = [markers.start, markers.end] if markers else []
    texts = [*own, *(markers.block if markers else ()), *facts.turn_starts, facts.tool_call or ""]
    texts += [one.prompt for row in facts.situations.values() for one in row.values() if one]
    added = [tag for text in texts for tag in lab.tags(text) if tag in lab.added]
    return [
        {"text": text, "special": facts.is_special(text), "id": ids[0]}
        for text in dict.fromkeys([*own, *added, *facts.stops])
        if len(ids := lab.encode(text)) == 1
    ]


def _way_to(model: Path, folder: Path) -> str:
    """Relative where both lie in the working folder, so that they can move together."""
    model, folder, here = model.resolve(), folder.resolve(), Path.cwd()
    if model.is_relative_to(here) and folder.is_relative_to(here):
        return str(Path(*[".."] * len(folder.relative_to(here).parts), model.relative_to(here)))
    return str(model)
