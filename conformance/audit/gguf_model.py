"""The model that `llama-server` serves, from what its GGUF file says. No weights are read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..core.errors import InputError
from ..core.files import write_atomically
from ..core.text import quoted
from ..core.time_limit import TimeLimit, TimeLimitExceeded
from ..engines.worker.serve_command import ServeCommand
from ..formats.embedded import build_tokenizer
from ..formats.gguf_header import Header, read_file
from ..formats.hub import STALL_SECONDS
from ..formats.inference.template_probe import ABOUT_THINKING
from ..formats.model import Model
from ..formats.template import Template
from ..suite.family import Family
from .local_files import LocalFiles
from .served_model import (
    ServedModel,
    choose_model,
    load_model,
    stated_template,
    with_replaced_template,
)

_HINT = "Give the model's original tokenizer and template with --model-path DIR."


def read_from_hub(name: str) -> Header:
    """`name` is ORG/NAME[:QUANT]. The hub describes one of the repository's files."""
    from huggingface_hub import model_info

    repository = name.partition(":")[0]
    try:
        with TimeLimit(STALL_SECONDS):
            facts = model_info(repository, expand=["gguf"]).gguf or {}
    except TimeLimitExceeded:
        cause = f"nothing came for {STALL_SECONDS} s"
    except Exception as error:  # the client's errors differ between its versions
        cause = str(error).strip().partition("\n")[0]
    else:
        text = facts.get("chat_template")
        template = Template(text, f"{repository}/chat_template") if text else None
        return Header(template, facts.get("architecture"))
    raise InputError(f"{repository}: cannot get it from the hub: {cause}\n{_HINT}")


def load_gguf_model(
    command: ServeCommand,
    local: LocalFiles,
    model_path: Path | None,
    families: Mapping[str, Family],
) -> ServedModel:
    """`model_path` holds the model's original tokenizer and template, if the user gave it."""
    name = command.model
    file = local.deployment.on_host(name, local.scratch) if command.gguf == "file" else None
    if file:
        header = read_file(file)
    elif model_path:
        header = Header(None)
    elif command.gguf == "hub":
        header = read_from_hub(name)
    else:
        raise local.deployment.missing(name, "--model-path DIR")
    stated = stated_template(command)
    if model_path is None:

        def served_with(template: Template | None) -> ServedModel:
            used = replace(header, template=template)
            return model_from_header(name, used, families, local.scratch)

        if stated:
            served = with_replaced_template(served_with, header.template, stated)
        else:
            served = served_with(header.template)
    else:
        served = load_model(name, str(model_path), stated or header.template, families)
        if file is None:
            note = f"Not checked: {name} itself, whose template and tokens may differ."
            served = replace(served, notes=(*served.notes, note))
    return replace(served, model=replace(served.model, control_tokens=header.controls), file=file)


def model_from_header(
    name: str, header: Header, families: Mapping[str, Family], scratch: Path
) -> ServedModel:
    """The scripted GGUF model needs only the markers, so an embedded tokenizer is enough."""
    if (template := header.template) is None:
        raise InputError(f"{name} has no chat template. {_HINT}")

    def has_its_tokens(family: Family) -> bool:
        if header.controls:
            return all(token.text in header.controls for token in family.tokens)
        return (family.closer or "") in template.text

    models = [
        Model(family, build_tokenizer(family), template, "embedded", "stand-in")
        for family in families.values()
        if has_its_tokens(family)
    ]
    write_atomically(bare := scratch / "chat_template.jinja", template.text)
    served = choose_model(name, models, header.architecture, families, (str(bare), None))
    note = "Not checked: the file's ordinary tokens. A small vocabulary stands in for them."
    if not header.controls:
        note = "Not checked: the file's own tokens. Only its template was read, from the hub."
    return replace(served, notes=(*served.notes, note), unknown=_still_unknown(served, header))


def _still_unknown(served: ServedModel, header: Header) -> dict[str, str]:
    """The family was chosen from the template alone. The file's tokens add to what that shows."""
    unknown = {fact: why for fact, why in served.unknown.items() if fact not in ("tokens", "stop")}
    not_read = "the hub does not list the file's tokens; --model-path DIR gives them."
    if served.model.family.closer:
        if served.drafted and not header.controls:
            unknown["tokenizer"] = not_read
    elif not header.controls:
        unknown.setdefault("markers", not_read)
    elif token := next(filter(ABOUT_THINKING.search, header.added), None):
        unknown.setdefault("markers", f"the file has the token {quoted(token)}.")
    return unknown
