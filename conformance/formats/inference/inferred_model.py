"""A model with an inferred family, for one run. No family file is written."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..model import Model
from ..template import Template
from .facts import Facts
from .infer import FactOverrides, infer_family
from .template_probe import TemplateProbe

NAME = "drafted"  # results files and known-failures files use this as the family's name


class InferredModel(NamedTuple):
    model: Model
    unknown: dict[str, str]  # each fact that the template does not show, and why


def infer_model(source: str, template: Path | Template | None = None) -> InferredModel:
    """Infer a family for `source`, a folder or a hub name. `template` replaces its own.

    The model is taken to lack each unknown fact. The caller decides whether that will do.
    """
    probe = TemplateProbe(
        source, Template.read(template) if isinstance(template, Path) else template
    )
    facts = infer_family(probe, FactOverrides())
    family = facts.family.model_copy(update={"name": NAME})
    return InferredModel(probe.as_model(family), _unknown_facts(facts))


def _unknown_facts(facts: Facts) -> dict[str, str]:
    unknown: dict[str, str] = {gap.fact: gap.reason for gap in facts.gaps}
    if facts.unknown:
        unknown[facts.unknown.details["fact"]] = facts.unknown.details["why"]
    return unknown
