"""The whole output must split as expected, in text and in content ids."""

from __future__ import annotations

from ..core.faults import Fault
from ..core.text import quoted
from ..engines.engine import Subject
from .judging.check import Check, states_a_split
from .judging.expectation import Expectation
from .judging.replies import compare_text, expected_texts, find_lost_text
from .judging.split_diff import blame_the_prompt
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation, evidence


@Check(
    "split",
    "the whole output splits as expected, in text and in content ids",
    needs="reply",
    rank=40,
    applies=states_a_split,
)
def check_split(case: TokenizedCase, subject: Subject) -> Violation | None:
    in_ids = _check_content_ids(case, subject)
    if in_ids and subject.unsupported_reason("reply", case.request):
        return in_ids
    seen = subject.observe("reply", case.request, case.script)
    in_text = compare_text(case, subject, seen)
    if case.needs_loss_check(split_failed=in_text is not None):
        in_text = find_lost_text(case, subject, seen) or in_text
    return blame_the_prompt(case, subject, in_text) if in_text else in_ids


def _check_content_ids(case: TokenizedCase, subject: Subject) -> Violation | None:
    """Engines ask for content ids only while they wait for reasoning to end."""
    content, output = expected_texts(case, subject).get("content"), list(case.script.output_ids)
    if content is None or case.expect.boundary in (None, "prompt"):
        return None
    if subject.unsupported_reason("content_ids", case.request):
        return None
    ids = list(subject.observe("content_ids", case.request, case.script).content_ids)
    starts = [len(output)]
    if case.boundary is not None and case.latest_boundary is not None:
        starts = list(range(case.boundary, case.latest_boundary + 1))
    if content and content in case.output:  # the answer may start inside the closer's last token
        starts.append(case.span(case.output.rindex(content), len(content))[0])
    if begin := case.answer_markers.get("begin"):
        starts.append(case.span(*begin)[0])
    right = [tuple(output[start:end]) for start in starts for end in (None, case.answer_end)]
    if tuple(ids) in right:
        return None
    fault = Fault.MARKER_LEAKED if len(ids) > len(output) - min(starts) else Fault.TEXT_LOST
    known = all(0 <= token < len(case.model.tokenizer) for token in ids)
    got = f"the ids of {quoted(case.model.decode(ids) or None)}" if known else "unknown ids"
    expected = f"extract_content_ids gives the ids of {quoted(content or None)}"
    advice = "Return the output's ids that follow its first closer." if case.ends_at_closer else ""
    return Violation(
        fault,
        evidence(case, expected, got, advice),
        expectation=Expectation(content_ids=list(dict.fromkeys(right))),
        replay=("content_ids", case.script),
    )
