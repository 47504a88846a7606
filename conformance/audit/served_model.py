"""The model that a deployment serves, and the family that it belongs to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..checks.grade import is_minor
from ..checks.template import check_family
from ..core.errors import InputError
from ..core.exchange import Request
from ..core.files import read_json_object
from ..engines.worker.serve_command import ServeCommand
from ..formats.hub import HubError
from ..formats.inference.inferred_model import infer_model
from ..formats.match_family import Mismatch, match_family
from ..formats.model import Model, load_tokenizer
from ..formats.probe_messages import user
from ..formats.sources import locate, stand_in
from ..formats.template import Template
from ..suite.family import Family

_PLAIN = Request({"messages": [user()]})


@dataclass(frozen=True)
class ServedModel:
    model: Model
    drafted: bool = False  # no family matched, so it was onboarded on the spot
    notes: tuple[str, ...] = ()
    file: Path | None = None  # the GGUF file, where that is what was read
    is_named: bool = False  # the family is the one that `--family` or the model's repository names
    unknown: Mapping[str, str] = field(default_factory=dict)  # facts that nothing shows, and why
    # The family by the model's name or its own template, whatever template the command gives.
    own_family: Family | None = None


def stated_template(command: ServeCommand) -> Template | None:
    """The template that the command puts in place of the model's own."""
    if not (template := command.chat_template):
        return None
    return (
        Template(template, "--chat-template") if "{" in template else Template.read(Path(template))
    )


def load_model(
    name: str, source: str, template: Template | None, families: Mapping[str, Family]
) -> ServedModel:
    """`name` is what the command calls the model, and `source` is where its tokenizer is."""
    try:
        kind, folder, origin = locate(source)
    except InputError as error:
        family = _family_named(name, families)
        if isinstance(error, HubError) and family and family.has_template:
            return _on_a_stand_in(family, template, error)
        raise InputError(
            f"{error}\nName a folder with its tokenizer: --model-path DIR. Or, to use a stand-in "
            "tokenizer, name its family: --family NAME"
        ) from None
    tokenizer = load_tokenizer(folder, origin)
    model_type = read_json_object(folder / "config.json").get("model_type")

    def served_with(used: Template) -> ServedModel:
        used.render(tokenizer, _PLAIN)  # a broken one is refused once, and not for each family
        models = [
            Model(family, tokenizer, used, kind, origin, folder) for family in families.values()
        ]
        return choose_model(name, models, model_type, families, (source, used))

    if template is None:
        return served_with(Template.of(tokenizer, origin, folder))
    own_template = None
    with suppress(InputError):  # a model may have none
        own_template = Template.of(tokenizer, origin, folder)
    return with_replaced_template(served_with, own_template, template)


def with_replaced_template(
    served_with: Callable[[Template], ServedModel], own: Template | None, used: Template
) -> ServedModel:
    """A model writes what it was trained to write, so its own template is still evidence."""
    original = None
    if own and own.text != used.text:
        with suppress(InputError):  # it may have been replaced because it is broken
            original = served_with(own)
    served = served_with(used)
    if original:
        served = replace(served, model=replace(served.model, own_template=own))
    if original is None or served.own_family:
        return served
    unknown, own_family = dict(served.unknown), original.model.family
    if own_family.closer and "reasons" not in {*original.unknown, *own_family.assumed}:
        unknown.pop("reasons", None)
    if not served.model.family.closer and "markers" in original.unknown:
        unknown["markers"] = original.unknown["markers"]
    return replace(served, own_family=own_family, unknown=unknown)


def _family_named(name: str, families: Mapping[str, Family]) -> Family | None:
    """The family that `--family` chose, or whose own repository this is. Nothing is guessed."""
    named = (one for one in families.values() if len(families) == 1 or one.has_repository(name))
    return next(named, None)


def _on_a_stand_in(family: Family, template: Template | None, error: HubError) -> ServedModel:
    replaced = "tokenizer" if template else "tokenizer and chat template"
    note = (
        f"Not checked: the model's own {replaced} ({error}). The stand-in of the family "
        f"{family.name} was used. To check the real files, give --model-path DIR."
    )
    own = Template.read(family.template_path)
    model = (
        replace(stand_in(family, template), own_template=own) if template else stand_in(family, own)
    )
    return ServedModel(model, notes=(note,), is_named=True)


def choose_model(
    name: str,
    models: list[Model],
    model_type: object,
    families: Mapping[str, Family],
    to_onboard: tuple[str, Template | None],
) -> ServedModel:
    """`models` are the same template, each as one family's."""
    named = _family_named(name, families)
    fitting = match_family(models, name, model_type, _mismatch, is_chosen=len(families) == 1)
    if fitting and fitting.family is named:
        return ServedModel(fitting, is_named=True, own_family=named)
    shows_markers = fitting is not None and _shows_its_markers(fitting)
    if fitting and shows_markers and _prompts_reasoning(fitting.family):
        return ServedModel(fitting, own_family=named)
    # A family also fits a template that shows none of its markers, or shows them only in earlier
    # turns, so see what the template shows.
    model, unknown = infer_model(*to_onboard)
    if named and "reasons" not in named.assumed and bool(named.closer) == bool(model.family.closer):
        unknown.pop("reasons", None)
    if fitting and (shows_markers or _same_format(fitting.family, model.family)):
        if fitting.family.closer:  # the family file has the other facts
            unknown = {fact: why for fact, why in unknown.items() if fact == "reasons"}
        return ServedModel(fitting, unknown=unknown, own_family=named)
    which = f"the family {named.name}" if named else "any known family"
    note = (
        f"Its template and tokenizer do not match {which}, so the model was onboarded on the "
        "spot: its format is read from its template. `thinkcheck onboard` shows what was read."
    )
    return ServedModel(model, drafted=True, notes=(note,), unknown=unknown, own_family=named)


def _shows_its_markers(model: Model) -> bool:
    """Whether the template holds the family's markers, or is the family's own template."""
    family, text = model.family, model.template.text
    if not family.closer:
        return False
    if family.closer in text or family.bare_opener.strip() in text:
        return True
    return family.has_template and Template.read(family.template_path).text == text


def _prompts_reasoning(family: Family) -> bool:
    return family.switch is not None or family.states.absent == "open"


def _same_format(known: Family, inferred: Family) -> bool:
    return known.closer == inferred.closer and bool(known.tool_call or not inferred.tool_call)


def _mismatch(model: Model) -> Mismatch:
    violation = check_family(model)
    if violation is None:
        return "none"
    return "minor" if is_minor(violation) else "major"
