from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from thinkcheck.engines.workers.vllm.writer import Writer, allowed, allows
from thinkcheck.exchange import Drafting, Sampled, Script

STOP = 15


def writer_of(*texts, drafting=None, detour=None):
    script = Script((), tuple(range(len(texts))), texts, STOP, drafting=drafting or Drafting())
    return Writer(script, STOP, detour)


def mask(*tokens):
    return sum(1 << token for token in set(tokens)).to_bytes(2, "little")


def watched(writer, *, accepts=True):
    grammar = SimpleNamespace(fill_bitmask=lambda *_: None, accept_tokens=lambda *_: accepts)
    writer.begin((), SimpleNamespace(grammar=grammar))
    return grammar


@given(st.sets(st.integers(0, 15)))
def test_a_mask_is_read_bit_by_bit(tokens):
    assert allowed(mask(*tokens), 16) == sorted(tokens)
    assert {token for token in range(16) if allows(mask(*tokens), token)} == tokens


@given(
    st.integers(1, 12),
    st.builds(
        Drafting,
        size=st.integers(0, 5),
        lead=st.integers(0, 5),
        right=st.none() | st.integers(0, 5),
        decoy=st.just((14, 13)),
    ),
)
def test_whatever_is_drafted_the_model_writes_its_script(length, drafting):
    writer, written, drafts = writer_of(*"a" * length, drafting=drafting), [], []
    while not writer.finished:
        written += writer.step(drafts, [])
        drafts = writer.propose()
    assert written[: length + 1] == [*range(length), STOP]
    assert len(writer.records) == length + 1


def test_refused_whitespace_is_left_out():
    writer = writer_of("\n", "{")
    assert writer.step([], [mask(1)]) == [1]
    assert [record.refused for record in writer.records] == [True, False]


def test_any_other_refused_token_is_the_last_one_tried():
    writer = writer_of("Sure", "!")
    assert writer.step([], [mask(1, 7)]) == [1]
    writer.step([], [mask(1, 7)])
    assert writer.records == [Sampled(0, None, masked=True, advanced=False, refused=True)]


def test_only_a_row_that_the_grammar_filled_counts_as_masked():
    writer = writer_of("a", "b")
    watched(writer).fill_bitmask(None, 1)
    writer.step([0], [mask(0, 1), mask(0, 1)])
    assert [(record.slot, record.masked) for record in writer.records] == [(0, False), (None, True)]


def test_trying_drafts_is_no_advance():
    writer = writer_of("a", "b", "c")
    grammar = watched(writer)
    writer.step([0, 1], [])
    grammar.accept_tokens("request", [0, 1])
    writer.kept = lambda: 3
    grammar.accept_tokens("request", [2])
    assert [record.advanced for record in writer.records] == [False, False, True]


def test_a_grammar_that_fails_on_kept_tokens_refuses():
    writer = writer_of("a", "b", "c")
    grammar = watched(writer, accepts=False)
    writer.step([0, 1], [])
    writer.kept = lambda: 3
    grammar.accept_tokens("request", [1, 2])
    assert [record.refused for record in writer.records] == [False, True]


def test_a_detour_leaves_no_record():
    writer = writer_of("<|message|>", detour=lambda *_: 9)
    assert writer.step([], [mask(9)]) + writer.step([], [mask(0)]) == [9, 0]
    assert writer.records == [Sampled(1, None, masked=False, advanced=False)]
