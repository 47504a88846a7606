"""Advice on a wrong reply, from what its trace shows. Where that shows no cause, there is none."""

from __future__ import annotations

from ...core.faults import Fault
from ...core.trace import Recording
from .adapt_case import assumed_state
from .mistakes import Mistake, may_be_held_back
from .tokenized_case import TokenizedCase

TEXT_LAGS = (
    "The reply is right without `stop`. A stop string makes the text run behind the ids, so a "
    "marker's id can come several steps before its text. Split where the text has the marker."
)
SEVERAL_TOKENS = (
    "The reply is right when each step holds one token. Under load, or with speculative "
    "decoding, a step holds several."
)
BOTH_SIDES = "This step holds the closer and the text beside it. Return its reasoning and content."
FLUSH = "This text was held back because it could start a marker. Send it when the output ends."
MARKER_IN_ANSWER = "Only the first closer splits the output. After it, a marker is ordinary text."
MARKER_IN_PIECES = "This marker arrives in several steps. Hold back text that may be its start."
LABEL = "The label after the opener is a part of the marker. Leave it out of the reasoning."
REPEATED_OPENER = "The prompt has opened reasoning, and the model wrote the opener again. Drop it."
HALF_A_CHARACTER = "A character can span several tokens. Use the text, and not one step's ids."
NO_CLOSER = "Until this turn's closer, text is reasoning, even if no closer follows."
CLOSED_PROMPT = "The prompt has already ended reasoning, so all of the output is content."
SENT_TWICE = "This text was sent twice. Send each character once."


def advice_from(case: TokenizedCase, fault: Fault, recording: Recording, mistake: Mistake) -> str:
    family, state = case.model.family, assumed_state(case)
    has_a_marker = any(marker in case.output for marker in (family.bare_opener, *family.closers))
    if fault is Fault.ANSWER_IN_REASONING and state == "closed" and not has_a_marker:
        return CLOSED_PROMPT
    never_closes = case.expect.boundary == "never" and not case.calls_a_tool
    if fault is Fault.REASONING_IN_ANSWER and never_closes and state == "open":
        return NO_CLOSER
    if mistake.missing:
        return _on_missing_text(case, recording, mistake)
    return _on_extra_text(case, recording, mistake) if mistake.extra else ""


def _on_missing_text(case: TokenizedCase, recording: Recording, mistake: Mistake) -> str:
    family = case.model.family
    if may_be_held_back(case, mistake.missing):
        return FLUSH
    markers = tuple(filter(None, (family.bare_opener, *family.closers)))
    if mistake.side == "content" and mistake.missing.lstrip().startswith(markers):
        return MARKER_IN_ANSWER
    step = recording.steps[mistake.index]
    is_a_delta = step.given != case.output and not recording.is_summed
    if is_a_delta and mistake.side and family.closer and family.closer in step.given:
        before, _, after = step.given.partition(family.closer)
        own = before if mistake.side == "reasoning" else after
        if own.strip() == mistake.missing.strip():
            return BOTH_SIDES
    return ""


def _on_extra_text(case: TokenizedCase, recording: Recording, mistake: Mistake) -> str:
    family, extra = case.model.family, mistake.extra
    steps = recording.steps[: mistake.index + 1]
    sent = "".join(getattr(step, mistake.side) for step in recording.steps).strip()
    before, opener = sent.removesuffix(extra), family.bare_opener
    if extra.startswith("\ufffd") and "\ufffd" not in case.output:
        return HALF_A_CHARACTER
    if mistake.side == "reasoning" and opener and not before:
        label = (family.opener or "").removeprefix(opener).strip()
        if label and extra.startswith(label):
            return LABEL
        if extra.startswith(opener) and assumed_state(case) == "open":
            return REPEATED_OPENER
    given = "".join(step.given for step in steps)
    for marker in family.markers:
        is_partly_given = any(given.endswith(marker[:size]) for size in range(1, len(marker)))
        if extra.startswith(marker) and is_partly_given and not recording.is_summed:
            return MARKER_IN_PIECES
    new = steps[-1].given
    if new.strip() and getattr(steps[-1], mistake.side) == new * 2:
        return SENT_TWICE
    return ""
