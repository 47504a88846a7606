import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import CALL, Scripted, applies, thinks, violation_of

from thinkcheck.core.exchange import Observation, TextDelta
from thinkcheck.core.faults import Fault

LONG = " ".join(["think about Oslo"] * 9)


def a_long_case(**keys):
    return thinks(f"<think>{LONG}</think>{LONG}", {"reasoning": LONG, "content": LONG}, **keys)


def judged(case, *deltas):
    return violation_of("buffering", case, Scripted(deltas=Observation(deltas=deltas)))


def in_pieces(side, size):
    return [TextDelta(**{side: LONG[at : at + size]}) for at in range(0, len(LONG), size)]


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(1, len("</think>")))
def test_text_that_waits_no_longer_than_a_marker_passes(size):
    assert judged(a_long_case(), *in_pieces("reasoning", size), *in_pieces("content", size)) is None


@pytest.mark.parametrize(("held", "sent"), [("reasoning", "content"), ("content", "reasoning")])
def test_a_side_that_comes_at_once_fails(held, sent):
    violation = judged(a_long_case(), *in_pieces(sent, 3), TextDelta(**{held: LONG}))
    assert (violation.fault, violation.traits) == (Fault.HELD_BACK, (f"{held}-held-back",))


def test_a_stop_string_may_hold_back_its_own_length():
    deltas = in_pieces("content", 60)
    assert judged(a_long_case(), *deltas)
    assert judged(a_long_case(request={"stop": "x" * 60}), *deltas) is None


def test_a_delta_may_hold_the_longest_marker_and_one_token_but_no_more():
    case = a_long_case()
    most = len("<tool_call>") + max(map(len, case.script.output_texts))
    assert judged(case, TextDelta(content="x" * most)) is None
    assert judged(case, TextDelta(content="x" * (most + 1))).expectation.most_in_a_delta == most


def test_text_after_a_call_is_still_judged():
    case = thinks(f"<think>{LONG}</think>{CALL}", {"reasoning": LONG, "content": None})
    assert judged(case, TextDelta(content=CALL), TextDelta(reasoning=LONG))


def test_a_call_may_come_at_once():
    case = thinks(f"<think>{LONG}</think>{CALL}", {"reasoning": LONG, "content": None})
    assert judged(case, *in_pieces("reasoning", 3), TextDelta(content=CALL)) is None
    assert judged(case, TextDelta(reasoning=LONG), TextDelta(content=CALL))


def test_the_model_writes_one_token_in_each_step():
    subject = Scripted(deltas=Observation())
    violation_of("buffering", a_long_case(), subject)
    assert set(subject.scripts[0].steps) == {1}


def test_a_short_reply_cannot_show_it():
    assert applies("buffering", a_long_case()) and not applies("buffering", thinks())
