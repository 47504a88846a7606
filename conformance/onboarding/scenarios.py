"""The requests and the outputs that generated cases are made of. They know no format."""

from __future__ import annotations

from dataclasses import dataclass

from ..exchange import Request
from .chats import (
    BEGUN_ANSWER,
    FOLLOW_UP,
    OLD_ANSWER,
    TOOLS,
    Dialect,
    assistant,
    chat,
    system,
    user,
)
from .markers import Markers

REASONING = "Any city will do."
ANSWER = '{"city": "Oslo"}'


@dataclass(frozen=True)
class Situation:
    """A request. It is tried with thinking on and off."""

    id: str
    why: str
    request: Request
    refs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reply:
    """What the model writes on a first turn. With no answer, it is cut off in its reasoning."""

    id: str
    why: str
    reasoning: str = REASONING
    answer: str | None = ANSWER
    cut_off: bool = False
    spaced: bool = True  # with the whitespace that the template puts around the markers
    refs: tuple[str, ...] = ()


def situations(dialect: Dialect, markers: Markers | None) -> list[Situation]:
    old_closer = ("vllm-project/vllm#41696", "vllm-project/vllm#39885")
    found = [
        Situation(
            "system-prompt", "A system prompt is given.", chat([system("Be brief."), user()])
        ),
        Situation(
            "later-turn", "Only the current turn counts.", chat(dialect.later_turn()), old_closer
        ),
        Situation("tools-offered", "Offering a tool is not calling it.", chat([user()], TOOLS)),
        Situation(
            "after-tool-result",
            "What the model wrote before its call no longer counts.",
            chat(dialect.tool_loop(), TOOLS),
            old_closer,
        ),
        _continued("continued", "The model goes on with a begun message.", assistant(BEGUN_ANSWER)),
    ]
    if markers is None:
        return found
    inline = [user(), dialect.inline(OLD_ANSWER), user(FOLLOW_UP)]
    found += [
        Situation(
            "old-reasoning-inline", "Clients send old markers back.", chat(inline), old_closer
        ),
        _continued(
            "continued-answer", "The begun message has reasoning.", dialect.reasoned(BEGUN_ANSWER)
        ),
        _continued(
            "continued-opener",
            "The begun message has an opener.",
            assistant(f"{markers.block[0]}Well,"),
        ),
    ]
    for name, marker in (("opener", markers.start), ("closer", markers.end)):
        why, text = f"A quoted {name} is not the model's own.", f"The page ends in {marker}"
        found += [
            Situation(f"user-quotes-{name}", why, chat([user(text)])),
            Situation(f"system-quotes-{name}", why, chat([system(text), user()])),
            Situation(f"tool-quotes-{name}", why, chat(dialect.tool_loop(text), TOOLS)),
        ]
    return found


def _continued(name: str, why: str, message: dict[str, object]) -> Situation:
    return Situation(name, why, chat([user(), message], continue_final_message=True))


def replies(markers: Markers | None) -> list[Reply]:
    held_back = ("sgl-project/sglang#8606",)
    end = markers.end if markers else "</think>"
    return [
        Reply(
            "prose-answer", "With no schema set, the answer is prose.", answer="Oslo.\n\nIt rains."
        ),
        Reply("no-answer", "The model stops where its answer would start.", answer=""),
        Reply(
            "cut-off-in-answer",
            "The answer must arrive as far as it got.",
            answer='{"city": "Os',
            cut_off=True,
        ),
        Reply(
            "closer-in-answer",
            "A closer inside the answer is part of it.",
            answer=f"It ends in {end} here.",
        ),
        Reply(
            "answer-ends-like-marker",
            "Nothing may be held back at the end.",
            answer=f"Oslo {end[0]}",
            refs=held_back,
        ),
        Reply(
            "cjk", "Characters are split across tokens.", "用户想要一个城市𠮷", '{"city": "東京𠮷"}'
        ),
        Reply(
            "emoji", "No half of an emoji may reach the client.", "🤔 Oslo 🫎", '{"city": "🇳🇴🫎"}'
        ),
    ]


def reasoning_replies(markers: Markers) -> list[Reply]:
    """Those that need the model to reason."""
    cut_off = ("vllm-project/vllm#35221", "vllm-project/vllm#56850")
    held_back, part = ("sgl-project/sglang#8606",), markers.end[: min(3, len(markers.end) - 1)]
    return [
        Reply("empty-reasoning", "The closer comes at once.", ""),
        Reply(
            "long-reasoning",
            "The opener is far behind when the closer comes.",
            " ".join([REASONING] * 8),
        ),
        Reply(
            "json-in-reasoning",
            "A draft of the answer does not end reasoning.",
            '{"city": "Lima"}\nNo.',
        ),
        Reply(
            "no-space-around-closer",
            "The closer may share a token with its neighbours.",
            spaced=False,
        ),
        Reply(
            "reasoning-looks-like-closer",
            "Text that only starts like a marker must arrive.",
            f"Write {part} or so.",
            refs=held_back,
        ),
        Reply(
            "cut-off-in-reasoning",
            "The token limit came before the closer.",
            "Let me",
            None,
            cut_off=True,
            refs=cut_off,
        ),
        Reply(
            "cut-off-like-marker",
            "The stream ends on what could have become a marker.",
            f"Let me {part}",
            None,
            cut_off=True,
            refs=held_back,
        ),
    ]
