"""Refusing to audit a model on a guess about its format. Each refusal names the way out."""

from __future__ import annotations

from dataclasses import replace

from ..checks.grade import is_minor
from ..checks.template import check_family
from ..core.errors import InputError
from ..core.text import quoted
from ..engines.spec import Launch
from ..engines.worker.serve_command import ServeCommand
from ..formats.inference.inferred_model import NAME as INFERRED_NAME
from ..suite.family import Family
from .options import AuditOptions
from .served_model import ServedModel

_DESCRIBE_IT = (
    "write its family file with `thinkcheck onboard --sample FILE`, and add --families DIR "
    "--family NAME"
)
_KEPT_WITHOUT_REASONING = {
    *("format", "turn_starts", "bos", "stop", "tokens", "tool_call", "call_syntax"),
    *("tool_parsers", "model_type", "architecture"),
}


def without_guesses(
    served: ServedModel, command: ServeCommand, launch: Launch, options: AuditOptions
) -> ServedModel:
    """The model to audit. Raises InputError if a pass on it would rest on a guess."""
    _require_a_fitting_stand_in(served, launch, is_asked_for=bool(options.family))
    _require_confirmed_facts(served.model.family, command, options)
    if options.no_reasoning:
        served = _without_reasoning(served)
    elif served.model.family.closer:
        _require_known_reasoning_format(served)
    elif sign := _sign_of_reasoning(served, command):
        raise InputError(
            f"{command.model} may reason, but its chat template does not show how: {sign}\n"
            "If the model reasons, serve it with a template that shows its reasoning, or "
            f"{_DESCRIBE_IT}. If it never reasons, add --no-reasoning."
        )
    elif why := served.unknown.get("reasons"):
        raise InputError(
            f"nothing shows whether {command.model} reasons: {why}\n"
            f"If it never reasons, add --no-reasoning. Otherwise, {_DESCRIBE_IT}."
        )
    if _has_tool_parser(command) and (why := served.unknown.get("tool_call")):
        raise InputError(
            f"the command has a tool parser, but the model's tool calls are unknown: {why}\n"
            f"Serve it with a template that writes tool calls, or {_DESCRIBE_IT}."
        )
    return served


def _has_tool_parser(command: ServeCommand) -> bool:
    return bool(command.config.tool_parser) and not command.gguf


def _require_confirmed_facts(family: Family, command: ServeCommand, options: AuditOptions) -> None:
    """A family file that `onboard` wrote lists the facts that it only assumed."""
    for fact, why in family.assumed.items():
        if _has_tool_parser(command) if fact == "tool_call" else not options.no_reasoning:
            stated = " If the model never reasons, add --no-reasoning." if fact == "reasons" else ""
            raise InputError(
                f"{family.path}: `{fact}` is only assumed: {why}\n"
                "Run `thinkcheck onboard` again with --sample FILE, or confirm the fact and remove "
                f"it from `assumed` in that file.{stated}"
            )


def _require_a_fitting_stand_in(served: ServedModel, launch: Launch, *, is_asked_for: bool) -> None:
    model, family = served.model, served.model.family
    way_out = "Give the model's own files with --model-path DIR"
    if (mismatch := check_family(model)) and not (is_minor(mismatch) or served.drafted):
        found = mismatch.evidence
        raise InputError(
            f"the chat template does not fit the family {family.name}: expected {found.expected}; "
            f"got {found.got}\n{way_out}."
        )
    if is_asked_for or model.template.origin != str(family.template_path):
        return
    if launch.reads_template_source:
        why = "this engine searches the template's source, so a stand-in template can hide its bugs"
    elif family.evidence == "source":
        why = "the stand-in is derived from an engine's source, and not from the model"
    else:
        return
    raise InputError(
        f"the hub did not give the model's files, and {why}\n"
        f"{way_out}, or accept the stand-in with --family {family.name}."
    )


def _sign_of_reasoning(served: ServedModel, command: ServeCommand) -> str | None:
    """Why a model whose template shows no reasoning may reason all the same."""
    if (own := served.own_family) and own.closer:
        return f"{_origin_of(own)} ends reasoning with {quoted(own.closer)}."
    if served.is_named:
        return None
    parser = command.config.reasoning_parser
    if parser not in ("", "auto") and "markers" not in served.unknown:
        return f"the command has the reasoning parser {parser}."
    return served.unknown.get("markers")


def _require_known_reasoning_format(served: ServedModel) -> None:
    family, own = served.model.family, served.own_family
    unknown = {fact: why for fact, why in served.unknown.items() if fact != "tool_call"}
    if own and own.closer:
        if own.closer not in (*family.closers, *family.other_closers):
            raise InputError(
                f"the chat template ends reasoning with {quoted(family.closer)}, but "
                f"{_origin_of(own)} ends it with {quoted(own.closer)}\n"
                f"Serve the model with a template for its own markers, or {_DESCRIBE_IT}."
            )
        # Its family file may say that the answer is bare.
        if own.path and not own.is_framed and "wrapper" not in own.assumed:
            unknown.pop("wrapper", None)
    if why := unknown.get("reasons"):
        raise InputError(
            f"nothing shows whether the model reasons: {why}\n"
            f"If it does, {_name_or_describe(family)}. If it never does, add --no-reasoning."
        )
    for fact, why in unknown.items():
        raise InputError(
            f"the model matches no known family, and has an unknown {fact}: {why}\n"
            f"To audit it, {_DESCRIBE_IT}."
        )


def _name_or_describe(family: Family) -> str:
    return f"add --family {family.name}" if family.path else _DESCRIBE_IT


def _without_reasoning(served: ServedModel) -> ServedModel:
    """A template may handle reasoning that this model never writes, if a sibling model does."""
    family = served.model.family
    served = replace(
        served, notes=(*served.notes, "Not checked: reasoning, because of --no-reasoning.")
    )
    if not family.closer:
        return served
    if family.switch or family.uses_channels or family.states.absent == "open":
        raise InputError("--no-reasoning is wrong for this model: its template starts reasoning")
    closed = dict.fromkeys(("on", "off", "absent"), "closed")
    stated = family.model_dump(include=_KEPT_WITHOUT_REASONING)
    plain = Family.model_validate(stated | {"name": INFERRED_NAME, "states": closed})
    return replace(served, model=replace(served.model, family=plain), drafted=True)


def _origin_of(own: Family) -> str:
    return f"the model's family, {own.name}," if own.path else "the model's own template"
