"""The replacement templates in an engine's source package that fit a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..checks.grade import is_minor
from ..checks.template import check_family
from ..core.errors import InputError
from ..core.faults import Fault
from ..core.results import Result
from ..engines.remedies import Remedy
from ..formats.model import Model
from ..formats.template import Template

# Trying a template means starting another server, so only this many are tried.
_MOST_TEMPLATES = 2


def may_need_another_template(failures: Iterable[Result]) -> bool:
    return any(result.fault in (Fault.REFUSED, Fault.NOT_SHOWN) for result in failures)


def template_remedies(model: Model, templates: Mapping[str, Path], package: str) -> list[Remedy]:
    return [
        Remedy(f"set --chat-template to {name}, from the source of {package}", template=path)
        for name, path in islice(_fitting(model, templates), _MOST_TEMPLATES)
    ]


def with_template(model: Model, path: Path) -> Model:
    own = model.own_template or model.template
    # A model sets its tokenizer's template, so two models cannot share one.
    tokenizer = copy(model.tokenizer)
    return replace(model, tokenizer=tokenizer, template=Template.read(path), own_template=own)


def _fitting(model: Model, templates: Mapping[str, Path]) -> Iterator[tuple[str, Path]]:
    """Those that write the model's own turns and calls, and keep its thinking modes."""
    family = model.family
    needed = [family.tool_call or "", family.turn_starts[0].split()[0]]
    for name, path in templates.items():
        text = Template.read(path).text
        if text == model.template.text or not all(marker in text for marker in needed):
            continue
        try:
            mismatch = check_family(with_template(model, path))
        except InputError:  # it cannot render a plain request
            continue
        if mismatch is None or is_minor(mismatch):
            yield name, path
