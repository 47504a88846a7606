"""The values that a failing check saw, and how the reply differs from what the case expects."""

from __future__ import annotations

import json

from ...core.exchange import Observation
from ...core.results import Observed
from .request_texts import DESCRIPTIONS
from .tokenized_case import TokenizedCase
from .violation import Violation

# SIDE is `reasoning` or `content`.
TRAITS_OF_REPLIES = {
    "SIDE-empty": "The client received nothing on this side.",
    "SIDE-right": "This side is not empty, and is what the case expects.",
    "SIDE-cut-short": "This side is only the start of what the case expects.",
    "SIDE-has-opener": "This side holds the opener's first token.",
    "SIDE-has-closer": "This side holds the closer.",
    "SIDE-has-tool-marker": "This side holds the marker that starts a tool call.",
    "SIDE-has-wrapper": "This side holds a marker that stands around the answer.",
    "arguments-empty": "A call arrived with no arguments.",
    "arguments-not-json": "A call arrived with arguments that are not valid JSON.",
    "first-token-refused": "The grammar refused the first token of the output.",
}
# A check gives these itself, in `Violation.traits`.
TRAITS_OF_CHECKS = {
    "SIDE-held-back": "Much of this side came in one delta.",
    "right-when-streamed": "The calls are wrong in a whole reply, and right in every stream.",
    "sdk-raises": "The official SDK raises an exception.",
    "sdk-reads-differently": "The official SDK gives other text, calls or another stop reason.",
    "call-ids-wrong": "A call has no id, or the id of another.",
    "message-incomplete": "The message lacks its role, or a call lacks its type.",
    "item-ids-differ": "An item has other ids in the stream than in the stream's summary.",
    "stop-sequence-unreported": "The reply does not say that a stop sequence ended it.",
    "no-tokens-counted": "The count of reasoning tokens is 0.",
    **{f"{kind}-not-shown": f"The prompt lacks {what}." for kind, what in DESCRIPTIONS.items()},
    "template-refuses-it": "The template raises an error on this request.",
    "template-omits-it": "It is the template, and not the engine, that leaves this out.",
}
REPLY_TRAITS = TRAITS_OF_REPLIES | TRAITS_OF_CHECKS
SIDES = ("reasoning", "content")


def observed_in(violation: Violation, case: TokenizedCase) -> Observed:
    reply, tokens = violation.reply, violation.evidence.tokens
    refused = next((token for token in tokens if token.refused and token.text.strip()), None)
    traits: dict[str, object] = {"first-token-refused": refused and refused is tokens[0]}
    if reply and not reply.error:
        traits |= _of_side("reasoning", reply.reasoning, case)
        traits |= _of_side("content", reply.content, case)
        traits |= _of_calls(reply)
    traits |= dict.fromkeys(violation.traits, True)
    return Observed(
        reasoning=reply.reasoning if reply else None,
        content=reply.content if reply else None,
        tool_calls=reply.tool_calls if reply else (),
        finish_reason=reply.finish_reason if reply else None,
        reply_traits=tuple(trait for trait, holds in traits.items() if holds),
        streamed=violation.chunking is not None,
        tokens_per_step=max(violation.chunking or (1,)),
        drafts=violation.evidence.drafts,
        refused_token=refused.text if refused else None,
        prompt_state=violation.prompt_state,
        http_status=reply.error.status if reply and reply.error else None,
        error=reply.error.error_text if reply and reply.error else violation.error,
    )


def _of_side(side: str, text: str, case: TokenizedCase) -> dict[str, object]:
    family, text, expected = case.model.family, text.strip(), case.expect.split.get(side, "")
    opener = family.opener or ""
    first = next((token.text for token in family.tokens if opener.startswith(token.text)), opener)
    around = [family.wrapper.begin, family.wrapper.end] if family.wrapper else []
    wrappers = [marker.strip() for marker in (*around, family.trailer) if marker]
    return {
        f"{side}-empty": not text,
        f"{side}-right": text and text == expected,
        f"{side}-cut-short": text and text != expected and expected.startswith(text),
        f"{side}-has-opener": first and first.strip() in text,
        f"{side}-has-closer": any(closer in text for closer in family.closers),
        f"{side}-has-tool-marker": family.tool_call and family.tool_call in text,
        f"{side}-has-wrapper": any(marker in text for marker in wrappers),
    }


def _of_calls(reply: Observation) -> dict[str, object]:
    arguments = ["".join(call.arguments.split()) or "{}" for call in reply.tool_calls]
    return {
        "arguments-empty": "{}" in arguments,
        "arguments-not-json": not all(map(_is_json, arguments)),
    }


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
