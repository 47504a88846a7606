"""Loading the two revisions, and inferring the facts of each."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...core.errors import InputError
from ...core.exchange import Request
from ...core.files import user_path
from ...formats.inference.facts import Facts
from ...formats.inference.infer import FactOverrides, infer_family
from ...formats.inference.template_probe import TemplateProbe
from ...formats.sources import locate
from ...suite.family import Family


@dataclass(frozen=True, eq=False)
class Revision:
    label: str  # OLD or NEW
    origin: str
    facts: Facts
    # True for a template file that is rendered with the other revision's tokenizer.
    borrows_tokenizer: bool
    _prompts: dict[str, str] = field(default_factory=dict)

    def prompt(self, request: Request) -> str:
        """The prompt, or "" if the template refuses the request."""
        key = repr(request)
        if key not in self._prompts:
            self._prompts[key] = self.probe.render(request)
        return self._prompts[key]

    @property
    def probe(self) -> TemplateProbe:
        return self.facts.probe

    @property
    def family(self) -> Family:
        return self.facts.family

    @cached_property
    def markers(self) -> list[str]:
        """The markers that a parser may look for in a prompt."""
        family = self.family
        own = [family.bare_opener, family.closer, *family.other_markers, family.tool_call]
        return [marker.strip() for marker in own if marker]


def load_revisions(old: str, new: str, family: Family | None) -> tuple[Revision, Revision]:
    """`family` supplies the markers and the switch of a template that does not show them."""
    opened = {"OLD": _open(old), "NEW": _open(new)}
    lender = next((probe for probe, _ in opened.values() if not probe.template_only), None)

    def load(label: str) -> Revision:
        probe, origin = opened[label]
        if lender and probe.template_only:  # otherwise every printed token would differ
            lent = TemplateProbe(str(lender.folder), probe.template)
            return Revision(label, origin, _facts(lent, family), borrows_tokenizer=True)
        return Revision(label, origin, _facts(probe, family), borrows_tokenizer=False)

    return load("OLD"), load("NEW")


def _open(source: str) -> tuple[TemplateProbe, str]:
    if user_path(source).is_file():
        return TemplateProbe(source), source
    if Path(source).suffix in (".jinja", ".jinja2", ".j2") and not Path(source).exists():
        raise InputError(f"{source}: no such file")
    _, folder, origin = locate(source)
    alone = folder / "chat_template.jinja"
    if alone.is_file() and not (folder / "tokenizer.json").exists():  # it may need remote code
        return TemplateProbe(str(alone)), origin
    try:
        return TemplateProbe(str(folder)), origin
    except InputError as error:
        raise InputError(str(error).replace(str(folder), source)) from None


def _facts(probe: TemplateProbe, family: Family | None) -> Facts:
    facts = infer_family(probe, FactOverrides())
    if family is None or not family.closer or (facts.markers and not facts.unknown):
        return facts
    overrides = (
        FactOverrides() if facts.markers else FactOverrides(family.bare_opener, family.closer)
    )
    if overrides.end_marker and (facts := infer_family(probe, overrides)).unknown is None:
        return facts
    try:
        return infer_family(
            probe, FactOverrides(overrides.start_marker, overrides.end_marker, _switch_of(family))
        )
    except InputError:  # the template does not take the family's switch
        return facts


def _switch_of(family: Family) -> str:
    if (switch := family.switch) is None:
        return "none"
    on, off = (str(v).lower() if isinstance(v, bool) else v for v in (switch.on, switch.off))
    return f"{switch.argument or 'system'}={on},{off}"
