from itertools import accumulate

import pytest
from scripted import ANSWER, Scripted, answers, applies, never_ends, thinks, violation_of

from thinkcheck.core.exchange import Observation
from thinkcheck.core.faults import Fault

SPACED = f"<think> think</think>\n\n{ANSWER}"  # the boundary is 3, and the answer starts at 4


def true_after(count, unless=lambda script: False):
    """A predicate that is first true in the step that brings the output to this many tokens."""

    def observe(script):
        if count is None or unless(script):
            return Observation()
        ends = accumulate(script.steps, initial=0)
        return Observation(ended_at=next((n for n, end in enumerate(ends) if end >= count), None))

    return observe


def verdict(case, count):
    subject = Scripted(boundary=true_after(count), predicate=true_after(count))
    return violation_of("boundary", case, subject)


@pytest.mark.parametrize(
    ("case", "count"),
    [
        (thinks(), 3),
        (thinks(SPACED), 3),
        (thinks(SPACED), 4),
        (thinks(finish="length"), 3),
        (answers(), 0),
        (never_ends(), None),
    ],
)
def test_true_at_the_closer_or_in_the_whitespace_after_it_passes(case, count):
    assert verdict(case, count) is None


@pytest.mark.parametrize(
    ("case", "count", "fault", "at_fault", "got"),
    [
        (thinks(), 0, Fault.TOO_EARLY, 0, "true at the prompt"),
        (thinks(), 1, Fault.TOO_EARLY, 0, "true after ‹<think>›, token by token"),
        (thinks(), 2, Fault.TOO_EARLY, 1, "true after ‹<think> think›, token by token"),
        (never_ends(), 3, Fault.TOO_EARLY, 2, "true after ‹<think> think about›, token by token"),
        (thinks(), 4, Fault.TOO_LATE, 3, 'true only after ‹<think> think</think>{"›'),
        (thinks(), 5, Fault.TOO_LATE, 3, 'true only after ‹<think> think</think>{"city›, token by'),
        (thinks(SPACED), 5, Fault.TOO_LATE, 4, "true only after"),
        (answers(), 1, Fault.TOO_LATE, 0, 'true only after ‹{"›'),
        (thinks(), None, Fault.BYPASS, 2, "never true, token by token"),
        (thinks("<think> Let me think</think>"), None, Fault.BYPASS, 4, "never true"),
        (thinks("<think></think>"), None, Fault.BYPASS, 1, "never true"),
        (answers(), None, Fault.BYPASS, 0, "never true"),
        (answers(""), None, Fault.BYPASS, None, "never true"),
    ],
)
def test_any_other_step_is_named_with_its_token(case, count, fault, at_fault, got):
    found = verdict(case, count)
    assert (found.fault, found.evidence.token_at_fault) == (fault, at_fault)
    assert found.evidence.observed_boundary == count
    assert found.evidence.got.startswith(got)


@pytest.mark.parametrize(
    ("case", "count", "method", "advice"),
    [
        (thinks(), 0, "is_reasoning_end", "Read enable_thinking"),
        (answers(), None, "is_reasoning_end", "holds the closer"),
        (thinks(), 1, "is_reasoning_end_streaming", "whole closer has been written"),
        (thinks(), 4, "is_reasoning_end_streaming", "in the step that completes the closer"),
        (thinks(), None, "is_reasoning_end_streaming", "in the step that completes the closer"),
        (thinks("</think>{}"), None, "is_reasoning_end_streaming", "completes the closer"),
    ],
)
def test_the_method_at_fault_is_named_with_advice_that_fits(case, count, method, advice):
    found = verdict(case, count).evidence
    assert found.expected.startswith(f"{method} first true") and advice in found.advice


@pytest.mark.parametrize(
    ("case", "count", "steps"),
    [
        (thinks(), None, [3]),
        (thinks(SPACED), None, [3, 4]),
        (answers(), None, [0]),
        (never_ends(), 1, [None]),
    ],
)
def test_a_reproduction_accepts_the_same_steps_as_the_check(case, count, steps):
    assert verdict(case, count).expectation.ended_at == steps


def test_a_closer_that_is_missed_inside_a_step_is_found_though_replays_are_dear():
    last_only = true_after(3, unless=lambda script: 3 not in accumulate(script.steps))
    found = violation_of(
        "boundary", thinks(), Scripted(boundary=last_only, predicate=true_after(3))
    )
    assert found.fault is Fault.BYPASS and "Look at all of delta_ids" in found.evidence.advice
    assert found.evidence.got == 'never true, when ‹</think>{"› arrives in one step'
    assert [token.step for token in found.evidence.tokens] == [0, 1, 2, 2, 3, 4, 5, 6, 7]


def test_the_plain_predicate_is_judged_too():
    found = violation_of(
        "boundary", thinks(), Scripted(boundary=true_after(3), predicate=true_after(4))
    )
    assert found.fault is Fault.TOO_LATE
    assert found.evidence.expected.startswith("is_reasoning_end first true")
    assert found.evidence.got.endswith("asked with prompt and output")
    assert "delta_ids" not in found.evidence.advice


@pytest.mark.parametrize(
    ("output", "after", "steps"),
    [
        ("<think> Let me think</think> It rains", "</think>", (1, 3, 1, 2)),
        ("<think> Let me think about the answer", " about", (1, 3, 1, 2)),
        (" Let me think<think> about the answer</think> It rains", "</think>", (3, 1, 3, 1, 2)),
    ],
)
def test_the_plain_predicate_is_asked_on_each_side_of_a_marker_and_the_boundary(
    output, after, steps
):
    case, asked = thinks(output, {"boundary": {"after": after}}), []
    right = true_after(case.boundary)
    subject = Scripted(boundary=right, predicate=lambda s: asked.append(s.steps) or right(s))
    assert violation_of("boundary", case, subject) is None
    assert asked == [steps]


def test_a_stop_token_in_the_closers_step_must_not_hide_it():
    case = thinks()
    blinded = true_after(3, unless=lambda script: case.script.stop_id in script.output_ids)
    subject = Scripted(boundary=blinded, predicate=true_after(3))
    found = violation_of("boundary", case, subject)
    assert found.fault is Fault.BYPASS and "is_reasoning_end_streaming" in found.evidence.expected
    assert subject.scripts[-1].steps == (1, 1, 8)


def test_it_needs_a_case_that_places_the_boundary():
    assert applies("boundary", thinks()) and applies("boundary", answers())
    assert not applies("boundary", thinks(expect={"boundary": ...}))
