"""The cases of an audit: the bundled cases, and those of the default mode again with no switch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..checks.grade import is_minor
from ..checks.judging.adapt_case import read_engine_prompt
from ..checks.judging.tokenized_case import TokenizedCase
from ..checks.template import check_template
from ..core.errors import InputError, SubjectError, UnsupportedError
from ..engines.engine import Engine
from ..engines.worker.serve_command import ServerConfig
from ..formats.case_renderer import CaseRenderer
from ..formats.model import Model
from ..formats.sources import stated_model
from ..suite.bundled import load_bundled_cases
from ..suite.case_file import Situation
from ..suite.cases import AnyCase, Case, applies_to, first_turn, is_shared
from ..suite.family import Family, Setting


def server_default(engine: Engine, config: ServerConfig, model: Model) -> Setting:
    """What a request with no switch gets, or `absent` if that is the template's own default.

    Flags, variables and the engine's own code can all change it, so the server is asked.
    """
    family = model.family
    if not family.switch:
        return "absent"
    case = TokenizedCase.of(first_turn(family, "default", "absent", output="Hi"), model)
    try:
        seen = engine.subject(config, model).observe("reply", case.request, case.script)
    except (SubjectError, UnsupportedError):  # the checks meet this too, and report it
        return "absent"
    if not seen.prompt_ids:
        return "absent"
    is_off = read_engine_prompt(case, seen.prompt_ids).state == "closed"
    if is_off == (family.states.absent == "closed"):
        return "absent"
    return "false" if is_off else "true"


def select_cases(
    model: Model,
    families: Mapping[str, Family],
    keyword: str,
    default: Setting,
    own: Sequence[AnyCase] = (),
) -> list[AnyCase]:
    """`default` is the result of `server_default`. `own` are the requests of the user's clients."""
    family = model.family
    bundled = load_bundled_cases({**families, family.name: family}, [family.name])
    by_name = {case.name: case for case in (*bundled, *_with_no_switch(bundled, default))}
    # Where a client sends no switch, the reply is rendered for the server's default.
    for case in own:
        is_stated = case.server_default != "absent"  # by the effort of a logged request
        by_name[case.name] = case if is_stated else replace(case, server_default=default)
    chosen = [case for case in by_name.values() if keyword.lower() in case.full_name.lower()]
    if not (cases := list(_rendered(chosen, model))):
        raise InputError(f"nothing is selected: no case has `{keyword}` in its name")
    return cases


def with_its_switch(case: Case) -> Case:
    """For a copy that `select_cases` made without the switch, its original. Otherwise `case`."""
    written = case.entry.enable_thinking
    written_settings = written if isinstance(written, list) else [written]
    if case.setting != "absent" or "absent" in written_settings:
        return case
    is_off = case.family.states.of(case.effective_setting) == "closed"
    return replace(case, setting="false" if is_off else "true")


def _with_no_switch(cases: Sequence[AnyCase], default: Setting) -> Iterator[AnyCase]:
    """Each case that sets the switch to the mode that is the default anyway, without the switch."""
    for case in cases:
        if case.setting not in ("true", "false") or not isinstance(case.entry, Situation):
            continue
        states = case.family.states
        state, default_state = states.of(case.setting), states.of(default)
        if is_shared(case):
            is_same_mode = (state == "closed") == (default_state == "closed")
            fits = is_same_mode and applies_to(case.family, default, case.entry)
        else:
            fits = state == default_state  # its output is written for exactly that state
        if fits and case.entry.prompt is None:
            name = f"{case.entry.id}[absent]"
            yield replace(case, name=name, setting="absent", server_default=default)


def _rendered(cases: Sequence[AnyCase], model: Model) -> Iterator[AnyCase]:
    """A shared case follows the family's template, or the served template where that differs."""
    stated, served = CaseRenderer(stated_model(model.family) or model), CaseRenderer(model)
    for case in cases:
        if not is_shared(case):
            yield case
            continue
        as_the_template_gets_it = replace(case, setting=case.effective_setting)
        rendered = stated.render(as_the_template_gets_it)
        if rendered and _contradicts_the_template(rendered, model):
            rendered = served.render(as_the_template_gets_it) or rendered
        if rendered:
            yield replace(rendered, setting=case.setting, server_default=case.server_default)


def _contradicts_the_template(case: Case, model: Model) -> bool:
    try:
        mismatch = check_template(TokenizedCase.of(case, model))
    except InputError:  # the template refuses the conversation
        return False
    return mismatch is not None and not is_minor(mismatch)
