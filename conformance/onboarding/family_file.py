"""Writing the family file."""

from __future__ import annotations

from pathlib import Path

from ..suite.family import Family
from .lab import Lab
from .yaml_text import to_yaml


def family_file(family: Family, lab: Lab, folder: Path) -> str:
    """`folder` is where the file will stand."""
    place = (
        {"repository": lab.source} if lab.kind == "hub" else {"folder": _way_to(lab.folder, folder)}
    )
    stated = family.model_dump(exclude_unset=True)
    stated |= {"switch": family.switch.model_dump()} if family.switch else {}
    head = {"format": 1, "name": family.name, **place}
    return to_yaml("Found by `thinkcheck onboard`. CHECKLIST.md gives the evidence.", head | stated)


def _way_to(model: Path, folder: Path) -> str:
    """Relative where both lie in the working folder, so that they can move together."""
    model, folder, here = model.resolve(), folder.resolve(), Path.cwd()
    if model.is_relative_to(here) and folder.is_relative_to(here):
        return str(Path(*[".."] * len(folder.relative_to(here).parts), model.relative_to(here)))
    return str(model)
