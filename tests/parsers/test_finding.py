"""Ids are code points here, so every place is known."""

from hypothesis import given
from hypothesis import strategies as st

from thinkcheck.parsers.finding import Markers, TurnStarts

OPEN = 0  # the one token that is not a single character


def spell(ids):
    return "".join("<|open|>" if one == OPEN else chr(one) for one in ids)


def ids_of(text):
    return list(map(ord, text))


token_id = {"<|open|>": OPEN}.get


@given(st.integers(0, 3), st.integers(0, 300))
def test_a_turn_start_in_plain_text_is_found_however_far_back_it_is(turns, after):
    before = "Hi. Assistant:" * turns
    ids, starts = ids_of(before + "x" * after), TurnStarts(["Assistant:"], token_id)
    assert starts.after_last(ids, spell) == len(before)
    assert starts.are_in(ids, spell) == bool(turns)


def test_a_marker_counts_only_with_its_own_token_in_its_place():
    markers = Markers(["</other>", "<|open|>think"], ["<|open|>"], token_id)
    assert markers.are_in([OPEN, *ids_of("think")], spell)
    assert markers.are_in(ids_of("a</other>"), spell)
    assert not markers.are_in(ids_of("<|open|>think"), spell)
    assert not markers.are_in([OPEN, *ids_of("<|open|>think")], spell)
