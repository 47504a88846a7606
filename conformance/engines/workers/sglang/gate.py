"""A scripted model that writes under SGLang's masks."""

from __future__ import annotations

from ....exchange import Sampled, Script
from .grammars import SglangMatcher


def allows(mask: bytes, token_id: int) -> bool:
    return bool(mask[token_id // 8] >> token_id % 8 & 1)


def constrains(mask: bytes) -> bool:
    """During reasoning, SGLang may ban one token: a tool call's opener. That is no grammar."""
    return len(mask) * 8 - int.from_bytes(mask, "little").bit_count() > 1


def decode(matcher: SglangMatcher, script: Script) -> list[Sampled]:
    ids = script.ids
    blanks = {position for position, text in enumerate(script.output_texts) if text.isspace()}
    records: list[Sampled] = []
    step = 0
    while len(records) < len(ids):
        # The first token comes from the prefill, which has no drafts.
        drafts = script.drafting.propose(ids, len(records)) if step else ()
        for slot, mask in enumerate(matcher.masks(drafts)):
            while len(records) in blanks and not allows(mask, ids[len(records)]):
                records.append(Sampled(step, None, masked=True, advanced=False, refused=True))
            if len(records) == len(ids):
                return records
            token_id = ids[len(records)]
            drafted = drafts[slot : slot + 1] == (token_id,)
            with matcher.consumed() as consumed:
                refused = not (allows(mask, token_id) and matcher.accept([token_id]))
            masked = refused or constrains(mask)
            records.append(
                Sampled(step, slot if drafted else None, masked, bool(consumed), refused)
            )
            if refused:
                return records
            if not drafted:
                break
        step += 1
    return records
