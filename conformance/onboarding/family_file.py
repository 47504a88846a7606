"""Writing the family file."""

from __future__ import annotations

from pathlib import Path

import yaml

from ..core.text import one_line
from ..formats.inference.facts import Facts
from ..formats.inference.template_probe import TemplateProbe
from ..suite.family import Family
from ..suite.yaml_writer import to_yaml


def family_file(family: Family, facts: Facts, folder: Path) -> str:
    """`folder` is where the file will be written."""
    stated = family.model_dump(exclude_unset=True)
    stated |= {"switch": family.switch.model_dump()} if family.switch else {}
    head = {"format": 1, "name": family.name, **_place(facts.probe, folder)}
    comments = ["Found by `thinkcheck onboard`. CHECKLIST.md gives the evidence."]
    comments += [one_line(str(gap)) for gap in facts.gaps if gap.fact not in facts.assumed]
    return to_yaml(comments, head | stated) + _assumed(facts.assumed)


def _assumed(reasons: dict[str, str]) -> str:
    """Each fact is on a line of its own, so that it is easy to remove."""
    if not reasons:
        return ""
    lines = yaml.safe_dump({"assumed": reasons}, sort_keys=False, allow_unicode=True, width=10_000)
    return f"# `audit` gives no verdict on these. Confirm each, and then remove its line.\n{lines}"


def _place(probe: TemplateProbe, folder: Path) -> dict[str, str]:
    if probe.template_only:
        return {}
    if probe.kind == "hub":
        return {"repository": probe.source}
    return {"folder": _path_to(probe.folder, folder)}


def _path_to(model: Path, folder: Path) -> str:
    """A relative path if both are in the working directory, so that they can move together."""
    model, folder, here = model.resolve(), folder.resolve(), Path.cwd()
    if model.is_relative_to(here) and folder.is_relative_to(here):
        return str(Path(*[".."] * len(folder.relative_to(here).parts), model.relative_to(here)))
    return str(model)
