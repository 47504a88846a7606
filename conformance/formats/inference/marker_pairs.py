"""Finding the markers of a template that never renders reasoning, from how it uses its tags."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from ...core.text import quoted
from ..probe_messages import (
    OLD_ANSWER,
    OLD_REASONING,
    QUESTION,
    HistoryBuilder,
    assistant,
    chat,
    user,
)
from .template_probe import ABOUT_THINKING, TemplateProbe, after
from .unknown import UnknownFactError

Pair = tuple[str, str]

_CLOSING = re.compile(r"/|(?<![a-z])(end|close)|(end|close)(?![a-z])|^<\w+\|>$", re.IGNORECASE)
_TOPIC = re.compile(rf"{ABOUT_THINKING.pattern}|answer|response|solution|final", re.IGNORECASE)


def look_like_a_pair(one: str, other: str) -> bool:
    """Whether two markers look like an opener and its closer."""
    short, long = sorted(map(_stem, (one, other)), key=len)
    return one != other and len(short) > 0 and long.startswith(short)


def is_closing(tag: str) -> bool:
    return bool(_CLOSING.search(tag))


def closer_for(probe: TemplateProbe, opener: str) -> str | None:
    """The closing tag for this opener. For `<x>`, `</x>` need not appear in the template."""
    found = [tag for tag in _tags_by_stem(probe).get(_stem(opener), ()) if _CLOSING.search(tag)]
    if re.fullmatch(r"<[\w:-]+>", opener):
        found.append(f"</{opener[1:]}")
    found.sort(key=lambda tag: tag.replace("/", "") != opener)
    return found[0] if found and not _CLOSING.search(opener) else None


def find_pair(probe: TemplateProbe) -> tuple[Pair, str] | None:
    """The pair with the strongest evidence, and that evidence."""
    candidates = candidate_pairs(probe)
    for evidence, holds in _EVIDENCE.items():
        found = [pair for pair in candidates if holds(probe, pair)]
        if len(found) == 1:
            return found[0], evidence
        if found:
            listed = "; ".join(f"{quoted(start)} and {quoted(end)}" for start, end in found)
            raise UnknownFactError("markers", f"the template uses several pairs: {listed}.")
    return None


def _stem(marker: str) -> str:
    return re.sub(r"start|begin|end|open|close|[\W_]", "", marker.lower())


@lru_cache(maxsize=1)
def _tags_by_stem(probe: TemplateProbe) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for tag in sorted(probe.own_tags | probe.added):
        tags.setdefault(_stem(tag), []).append(tag)
    return tags


def _similar_tags(probe: TemplateProbe) -> Iterator[Pair]:
    """Each two of the template's own tags that look like a pair, in both orders."""
    for tag in probe.own_tags:
        stem = _stem(tag)
        for length in range(1, len(stem) + 1):
            for other in _tags_by_stem(probe).get(stem[:length], ()):
                if other != tag and other in probe.own_tags:
                    yield from ((tag, other), (other, tag))


def candidate_pairs(probe: TemplateProbe) -> list[Pair]:
    """The template's tags that look like pairs, except those that delimit messages."""
    own = probe.own_tags
    implied = {tag.replace("/", "") for tag in own if tag.startswith("</")}
    pairs = {(a, b) for a in own | implied | probe.added if (b := closer_for(probe, a))}
    # Pair `</x>` with `<x>`, and not with `<|x|>`.
    pairs = {(a, b) for a, b in pairs if b.replace("/", "") == a or not b.startswith("</")}
    pairs |= {(a, b) for a, b in _similar_tags(probe) if not _CLOSING.search(a + b)}
    frames = set(probe.tags(probe.around_old_answer[1]))
    return sorted(pair for pair in pairs if own & {*pair} and not frames & {*pair})


def _is_an_empty_block(probe: TemplateProbe, pair: Pair) -> bool:
    turns = [*map(after, probe.prompts), probe.around_old_answer[0]]
    return any("".join(pair) in re.sub(r"\s", "", turn) for turn in turns)


def _is_cut_out(probe: TemplateProbe, pair: Pair) -> bool:
    # A template may keep the reasoning of the last answer, so add one more turn.
    messages = [*HistoryBuilder(block=pair).later_turn(), assistant("Quito."), user("One more.")]
    prompt = probe.render(chat(messages))
    return OLD_ANSWER in prompt and OLD_REASONING not in prompt


def _ends_a_prompt(probe: TemplateProbe, pair: Pair) -> bool:
    ends = any(prompt.rstrip().endswith(pair) for prompt in probe.prompts)
    return (
        ends and pair[1] == closer_for(probe, pair[0]) and pair[0] not in probe.around_old_answer[0]
    )


def _is_asked_for(probe: TemplateProbe, pair: Pair) -> bool:
    heads = (prompt.rpartition(QUESTION)[0] for prompt in probe.prompts)
    return any(_asks_to_think(head, pair) for head in heads if all(tag in head for tag in pair))


def _asks_to_think(head: str, pair: Pair) -> bool:
    """Whether the words before the opener are about thinking, and not about the answer."""
    before, opener, rest = head.partition(pair[0])
    lead, inside = re.split(r"[.>\]]", before)[-1], opener + rest.partition(pair[1])[0]
    if not ABOUT_THINKING.search(lead):
        return False
    nearest = _TOPIC.findall(inside)[:1] or _TOPIC.findall(lead)[-1:]
    return bool(ABOUT_THINKING.search(nearest[0]))


_EVIDENCE: dict[str, Callable[[TemplateProbe, Pair], bool]] = {
    "the template starts the model's turn with an empty block of them": _is_an_empty_block,
    "the template cuts what they enclose out of earlier turns": _is_cut_out,
    "a prompt ends in one of them, and the other is its matching tag": _ends_a_prompt,
    "the template's system prompt tells the model to think between them": _is_asked_for,
}
