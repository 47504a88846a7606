"""One question for each thinking setting, and what the model would write in reply."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..formats.spelling import Speller
from ..formats.states import marked_state
from ..judging.trial import Trial
from ..suite.case_file import Reply
from ..suite.cases import first_turn
from ..suite.family import Setting, State
from ..tokenizing.model import Model
from ..tokenizing.render import render

SETTINGS: tuple[Setting, ...] = ("true", "false", "absent")
_REPLY = Reply(reasoning="Any river will do.", content='{"river": "Nile"}')


def question(model: Model, setting: Setting, defaults: dict[str, Any]) -> Trial:
    """The request leaves out the server's template defaults, but its prompt is made with them."""
    family = model.family
    state = _state(model, setting, defaults)
    spelled = Speller(model).layout.spell(_REPLY, state)
    expect = {
        "is_reasoning_end": state == "closed",
        "boundary": spelled.boundary,
        "reasoning": None if state == "closed" else _REPLY.reasoning,
        "content": _REPLY.content,
    }
    keys = {"output": spelled.output, "expect": expect}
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
