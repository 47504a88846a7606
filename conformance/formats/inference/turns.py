"""Finding how the model's turn starts and ends, and what surrounds its answer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ...core.errors import InputError
from ...suite.family import Wrapper
from ..probe_messages import (
    OLD_ANSWER,
    TOOL_NAME,
    TOOL_RESULT,
    TOOLS,
    HistoryBuilder,
    assistant,
    chat,
    user,
)
from .markers import InferredMarkers
from .reasoning_turns import ReasoningTurn
from .template_probe import ASSUMED_EOS, TemplateProbe, after
from .unknown import UnknownFact
from .wrappers import find_wrapper

_UNWRITTEN = UnknownFact(
    "wrapper", "the template never writes reasoning with the answer that follows it"
)


@dataclass(frozen=True)
class TurnEnding:
    wrapper: Wrapper | None
    trailer: str | None
    stops: list[str]  # the first is the token that ends an answer
    gap: UnknownFact | None


def find_turn_starts(
    probe: TemplateProbe,
    prompts: Iterable[str],
    history_builder: HistoryBuilder,
    markers: InferredMarkers | None,
) -> list[str]:
    """The assistant header, and the end of a tool result if no header follows one."""
    header, tails = _header(probe, markers), [after(prompt) for prompt in prompts if prompt]
    first = probe.shared_start(header, *(tail[max(0, tail.find(header[:4])) :] for tail in tails))
    header = header if all(header in tail for tail in tails) else first.strip()
    if not header:
        raise InputError(f"{probe.template.origin}: nothing in a prompt starts the model's turn")
    prompt = probe.render(chat(history_builder.tool_loop(), TOOLS))
    ending = _before_markers(after(prompt, TOOL_RESULT), markers)
    return [header] if header in ending else [header, *probe.tags(ending)[-1:]]


def find_ending(
    probe: TemplateProbe,
    header: str,
    markers: InferredMarkers | None,
    turn: ReasoningTurn | None,
    call: str,
) -> TurnEnding:
    """`call` is a turn with a tool call."""
    last = after(probe.transcript([user(), assistant(OLD_ANSWER)]), OLD_ANSWER)
    # A template may write more at the very end, or end the last turn in another way.
    shared = probe.shared_start(last, probe.around_old_answer[1])
    ending = shared if shared.strip() else last
    usual, stops = _stops(probe, header, ending, call)
    if markers is None:
        return TurnEnding(None, None, stops, None)
    # Some formats wrap only an answer that follows reasoning.
    if turn and last and turn.rest.endswith(last):
        ending = turn.rest.removesuffix(last) + ending
    rest = ending.partition(usual)[0] if usual else ending
    found = find_wrapper(probe, markers, rest, call) or (None if turn else _UNWRITTEN)
    wrapper, gap = (None, found) if isinstance(found, UnknownFact) else (found, None)
    trailer = rest.removeprefix(wrapper.end if wrapper else "")
    return TurnEnding(wrapper, trailer if trailer.strip() else None, stops, gap)


def _stops(
    probe: TemplateProbe, header: str, ending: str, call: str
) -> tuple[str | None, list[str]]:
    """The stop token that ends an answer, and the list of all stop tokens."""
    found = [one for one in probe.phrases(ending) if one not in header or one == header]
    declared = [phrase for phrase in found if phrase in probe.declared_stops]
    usual = declared[:1] or [one for one in found[-1:] if probe.token(one, ends_a_turn=True)]
    stops = [*usual, *probe.declared_stops]
    if probe.template_only and not (
        usual or probe.declared_stops
    ):  # a turn may also end where the next one starts
        tags = probe.tags(probe.around_old_answer[1])[:1]
        stops = [tag for tag in tags if probe.token(tag, ends_a_turn=True)] or [ASSUMED_EOS]
    if not stops:
        raise InputError(f"{probe.source}: no stop token: set `eos_token` in tokenizer_config.json")
    rest = after(call, TOOL_NAME).partition(header)[0]
    call_end = probe.tags(rest)[-1:] if usual and usual[0] not in rest else []
    stops += [tag for tag in call_end if probe.guesses_tokens or tag in probe.added]
    return next(iter(usual), None), list(dict.fromkeys(stops))


def _header(probe: TemplateProbe, markers: InferredMarkers | None) -> str:
    """What follows the user's message in a prompt, without the end of that message."""
    tail = _before_markers(after(probe.first_prompt), markers).strip()
    ending = probe.shared_start(probe.transcript([user()]).strip(), tail)
    if tail != ending:
        return tail.removeprefix(ending).strip()
    # The template ignores `add_generation_prompt`. Its first tag may be the end of the message.
    first = "".join(probe.tags(tail)[:1])
    rest = tail.removeprefix(first).strip()
    return (
        rest if first in probe.tags(probe.around_old_answer[1])[:2] and probe.tags(rest) else tail
    )


def _before_markers(text: str, markers: InferredMarkers | None) -> str:
    for marker in (one for pair in markers.pairs for one in pair) if markers else ():
        text = text.partition(marker)[0]
    return text.partition(markers.gap.strip())[0] if markers and markers.gap.strip() else text
