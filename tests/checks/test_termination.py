"""The check's own judgement, on a grammar of one document, written here from the contract."""

import json

import pytest
from scripted import ANSWER, model_of, violation_of

from thinkcheck.checks import CHECKS
from thinkcheck.checks.judging.tokenized_case import TerminationCase
from thinkcheck.core.exchange import Grammar
from thinkcheck.core.faults import Fault
from thinkcheck.suite.case_file import TerminationEntry

MODEL = model_of("qwen3")
STOP, (EXTRA,) = MODEL.stop_ids[0], MODEL.encode("x")
DOCUMENT = [*MODEL.encode(ANSWER), STOP]


class Matcher:
    def __init__(self):
        self.taken = 0

    @property
    def count(self):
        return self.taken

    @property
    def stopped(self):
        return self.taken == len(DOCUMENT)

    def fitting(self, ids):
        rest = DOCUMENT[self.taken :]
        return max((rest[:n] for n in range(len(ids) + 1) if ids[:n] == rest[:n]), key=len)

    def validate(self, ids):
        return self.fitting(ids)

    def accept(self, ids):
        kept = self.fitting(ids)
        self.taken += len(kept)
        return kept == ids or self.taken == len(DOCUMENT)

    def rollback(self, count):
        self.taken -= count

    def reset(self):
        self.taken = 0


class Backend:
    def __init__(self, **changes):
        self.matcher, self.grammars = type("Changed", (Matcher,), changes), []

    def compile(self, grammar):
        self.grammars.append(grammar)
        return self.matcher()


def ending(row, model=MODEL, **keys):
    entry = TerminationEntry(**{"id": "mine", "output": ANSWER, "invalid": '{"city": 7}'} | keys)
    return TerminationCase(entry, model, row)


@pytest.mark.parametrize("changes", [{}, {"count": None}])
@pytest.mark.parametrize("row", CHECKS["termination"].rows)
def test_a_matcher_that_keeps_the_contract_passes_with_or_without_a_count(row, changes):
    assert violation_of("termination", ending(row), Backend(**changes)) is None


def accepts_but(answer, when):
    return lambda self, ids: answer if when(self, ids) else Matcher.accept(self, ids)


def overcounts(self):
    return self.taken + 1


@pytest.mark.parametrize(
    ("row", "changes", "expected"),
    [
        ("stop-mid-batch", {"stopped": False}, "slot 0 of 2, `stopped` gives True"),
        ("stop-mid-batch", {"count": property(overcounts)}, "slot 0 of 2, `count` gives 7"),
        ("stop-mid-batch", {"count": 6}, "`count` gives 7"),
        (
            "stop-mid-batch",
            {
                "accept": accepts_but(
                    False, lambda _, ids: len(ids) == 4 and ids[2] == STOP != ids[0]
                )
            },
            "accept, with the stop token in slot 2 of 4, gives True",
        ),
        ("validate-mid-batch", {"validate": lambda _, ids: ids}, f"slot 0 of 2, gives [{STOP}]"),
        ("validate-mid-batch", {"stopped": True}, "after validating, `stopped` gives False"),
        (
            "validate-mid-batch",
            {"accept": accepts_but(False, lambda _, ids: STOP in ids)},
            "the tokens just validated, gives True",
        ),
        (
            "accept-after-stop",
            {"accept": accepts_but(False, lambda _, ids: ids == [EXTRA])},
            "accept, after the stop, gives True",
        ),
        (
            "accept-after-stop",
            {"accept": accepts_but(False, lambda _, ids: ids == [STOP])},
            "accept, after the stop, gives True",
        ),
        ("accept-after-stop", {"stopped": False}, "after that, `stopped` gives True"),
        ("validate-after-stop", {"validate": lambda _, ids: ids * (ids == [STOP])}, "gives []"),
        ("validate-after-stop", {"validate": lambda _, ids: ids * (ids == [EXTRA])}, "gives []"),
        ("rollback-after-stop", {"stopped": True}, "after a rollback, `stopped` gives False"),
        ("rollback-after-stop", {"count": 7}, "after a rollback, `count` gives 6"),
        ("rollback-after-stop", {"stopped": False}, "after the second stop, `stopped` gives True"),
        ("reset-after-stop", {"reset": lambda _: None}, "after a reset, `stopped` gives False"),
        ("reset-after-stop", {"stopped": False}, "after it, `stopped` gives True"),
        ("refused-token", {"validate": lambda _, ids: ids}, "validate stops within invalid text"),
        (
            "refused-token",
            {"validate": lambda m, ids: ids if STOP in ids else m.fitting(ids)},
            "validate stops",
        ),
        ("refused-token", {"validate": lambda _, ids: ids * (STOP not in ids)}, "validate stops"),
        ("refused-token", {"accept": lambda _, ids: True}, "for invalid text, gives False"),
        (
            "refused-token",
            {"accept": accepts_but(True, lambda _, ids: ids[-1] == STOP)},
            "for invalid text, gives False",
        ),
        ("refused-token", {"count": property(overcounts)}, "leaves out the refused token"),
    ],
)
def test_each_broken_promise_is_named(row, changes, expected):
    found = violation_of("termination", ending(row), Backend(**changes))
    assert found.fault is Fault.TERMINATION and expected in found.evidence.expected
    assert ("Report a refusal" in found.evidence.advice) is (row == "refused-token")


def test_text_that_is_refused_at_its_first_token_leaves_the_count_at_nothing():
    assert violation_of("termination", ending("refused-token", invalid="No"), Backend()) is None


def test_the_stop_token_is_checked_in_every_slot_of_every_batch_with_more_tokens_after_it():
    batches = []
    backend = Backend(validate=lambda self, ids: batches.append(ids) or self.fitting(ids))
    assert violation_of("termination", ending("validate-mid-batch"), backend) is None
    places = [(len(batch), batch.index(STOP)) for batch in batches]
    assert places == [(size, slot) for size in (2, 4, 6) for slot in range(size)]
    assert batches[2] == [STOP, EXTRA, STOP, EXTRA]


def test_a_violation_holds_the_grammar_the_tokens_and_the_calls_to_the_last_matcher():
    tag = {"trigger": "<f", "begin": "<f=a>", "end": "</f>"}
    case = ending("stop-mid-batch", schema={"type": "array"}, tag=tag)
    backend = Backend(accept=accepts_but(False, lambda _, ids: len(ids) == 4 and ids[0] == STOP))
    found = violation_of("termination", case, backend).evidence
    grammar, *calls = found.trace
    assert json.loads(grammar.text) == tag | {"schema": {"type": "array"}}
    assert [(call.method, list(call.ids), call.returned, bool(call.mistake)) for call in calls] == [
        ("accept", DOCUMENT[:-1], "True", False),
        ("accept", [STOP, EXTRA, STOP, EXTRA], "False", True),
    ]
    assert "".join(token.text for token in found.tokens[:-1]) == ANSWER
    assert found.tokens[-1].phase == "stop"


def test_invalid_text_is_shown_where_the_fault_is_that_it_got_through():
    found = violation_of("termination", ending("refused-token"), Backend(accept=lambda *_: True))
    assert "".join(token.text for token in found.evidence.tokens) == '{"city": 7}'


def test_a_document_that_is_refused_is_another_fault():
    found = violation_of("termination", ending("accept-after-stop", output="{}"), Backend())
    assert found.fault is Fault.ANSWER_REFUSED


def test_the_grammar_is_the_entrys_schema_inside_its_tag():
    backend, schema = Backend(), {"type": "array"}
    tag = {"trigger": "<f", "begin": "<f=a>", "end": "</f>"}
    violation_of("termination", ending("reset-after-stop", schema=schema, tag=tag), backend)
    violation_of("termination", ending("reset-after-stop", schema=schema), backend)
    assert backend.grammars == [Grammar(schema, "<f", "<f=a>", "</f>"), Grammar(schema)]


def test_a_second_stop_token_is_checked_where_the_model_has_one():
    second = ending("accept-after-stop", stop="second")
    assert CHECKS["termination"].skip_reason(second) is None
    assert violation_of("termination", second, Backend()).fault is Fault.ANSWER_REFUSED
    assert CHECKS["termination"].skip_reason(ending("", model_of("smollm2"), stop="second"))


def test_each_backend_gets_its_own_verdict():
    assert CHECKS["termination"].for_each_backend
