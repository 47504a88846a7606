"""One question for each thinking setting, and what the model would write in reply."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any, cast

from ..errors import InputError
from ..formats.states import marked_state
from ..judging.trial import Trial
from ..suite.case_file import After, CaseEntry
from ..suite.cases import BUNDLED, Case, first_turn, load_cases
from ..suite.family import Setting, State, load_families
from ..tokenizing.model import Model
from ..tokenizing.render import render

SETTINGS: tuple[Setting, ...] = ("true", "false", "absent")
_ANSWER = '{"river": "Nile"}'


def question(model: Model, setting: Setting, defaults: dict[str, Any]) -> Trial:
    """The request leaves out the server's template defaults, but its prompt is made with them."""
    family = model.family
    state = _state(model, setting, defaults)
    reasoning, boundary = "", cast(str | dict[str, str], "prompt")
    if state != "closed":
        assert family.opener
        inside, end = _bundled_reasoning(family.name)
        reasoning = inside if state == "open" else family.opener + inside
        boundary = {"after": end}
    expect = {"is_reasoning_end": state == "closed", "boundary": boundary}
    keys = {"output": reasoning + _ANSWER, "expect": expect}
    case = first_turn(family, "audit", setting, chat_template_kwargs=defaults, **keys)
    request, _ = render(first_turn(family, "audit", setting), model)
    return replace(Trial.of(case, model), request=request)


def _state(model: Model, setting: Setting, defaults: dict[str, Any]) -> State:
    """Read off the prompt, because the command may change the template or its defaults."""
    family = model.family
    prompts = {
        each: Trial.of(
            first_turn(family, "audit", each, chat_template_kwargs=defaults), model
        ).prompt
        for each in SETTINGS
    }
    if shown := marked_state(prompts[setting], family):
        return shown
    alike = [each for each in SETTINGS[:2] if prompts[each] == prompts[setting]] or [setting]
    closed = {family.states.of(each) == "closed" for each in alike}
    if len(closed) > 1:
        raise InputError(
            f"{model.template.origin} gives the same prompt with thinking on and off, and it has "
            "no marker, so there is no telling whether the model will reason"
        )
    return "closed" if closed.pop() else "undecided"


@cache
def _bundled_reasoning(family_name: str) -> tuple[str, str]:
    """The shortest reasoning in the family's cases, less its opener, and the text that ends it."""
    found = []
    for case in load_cases([BUNDLED], load_families()):
        if case.family.name == family_name and isinstance(case.entry, CaseEntry):
            entry, opener = cast(Case, case).entry, case.family.opener or ""
            plain = entry.level == "required" and entry.expect.split.get("reasoning")
            if plain and isinstance(entry.output, str) and isinstance(entry.expect.boundary, After):
                end = entry.expect.boundary.after
                found.append((entry.output.removeprefix(opener).partition(end)[0] + end, end))
    return min(found, key=lambda pair: len(pair[0]))
