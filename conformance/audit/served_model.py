"""The model that a command serves, and the family that it belongs to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..checks.template import check_family
from ..engines.workers.serve_command import ServeCommand
from ..errors import InputError
from ..suite.family import Family
from ..tokenizing.model import Model, load_tokenizer
from ..tokenizing.sources import locate
from ..tokenizing.template import Template


def load_model(
    command: ServeCommand, model_path: Path | None, candidates: Mapping[str, Family]
) -> Model:
    if model_path and not model_path.is_dir():
        raise InputError(f"--model-path {model_path}: no such folder")
    try:
        kind, folder, origin = locate(str(model_path or _without_idle_revision(command.tokenizer)))
    except InputError as error:
        raise InputError(f"{error}\nName a folder with its tokenizer: --model-path DIR") from None
    tokenizer = load_tokenizer(folder, origin)
    given = _template(command.chat_template) if command.chat_template else None
    # The publisher's template tells the family, even where the command replaces it.
    own = given if given and not tokenizer.chat_template else Template.of(tokenizer, origin, folder)
    models = [Model(family, tokenizer, own, kind, origin, folder) for family in candidates.values()]
    model = models[0] if len(models) == 1 else _recognise(models, command.tokenizer)
    return replace(model, template=given or own)


def _without_idle_revision(source: str) -> str:
    folder = source.rpartition("@")[0]
    return folder if folder and Path(folder).is_dir() else source


def _template(flag: str) -> Template:
    """vLLM takes a file's name, or the template itself."""
    return Template(flag, "--chat-template") if "{" in flag else Template.read(Path(flag))


def _recognise(models: list[Model], name: str) -> Model:
    """The family whose markers and prompts the model has; its own repository or ids break a tie."""
    reasons = any(len(m.encode(m.family.closer)) == 1 for m in models if m.family.closer)
    ranked = []
    for model in models:
        departure = check_family(model)
        if (departure is None or departure.advisory) and (model.family.closer or not reasons):
            ranked.append(((model.family.repository != name, departure is not None), model))
    if not ranked:
        raise InputError(
            f"{name} is of no family that thinkcheck knows (see `thinkcheck list families`). "
            "If it reasons in the format of one, name that with --family. "
            "If not, `thinkcheck onboard` writes a family for `thinkcheck run --engine vllm`."
        )
    return min(ranked, key=lambda pair: pair[0])[1]
