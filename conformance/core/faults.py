"""The kinds of fault, each named by what the user of an engine would suffer."""

from enum import Enum


class Fault(str, Enum):
    """The value is stored in results files; `effect` is shown to people."""

    BYPASS = "bypass"
    TOO_LATE = "too-late"
    TOO_EARLY = "too-early"
    ANSWER_REFUSED = "answer-refused"
    UNFORCED = "unforced"
    CALL_LOST = "call-lost"
    CALL_WRONG = "call-wrong"
    CALL_FORBIDDEN = "call-forbidden"
    NOT_SHOWN = "not-shown"
    PROTOCOL = "protocol"
    MARKER_LEAKED = "marker-leaked"
    TEXT_LOST = "text-lost"
    TEXT_ADDED = "text-added"
    REASONING_IN_ANSWER = "reasoning-in-answer"
    ANSWER_IN_REASONING = "answer-in-reasoning"
    REASONING_LOST = "reasoning-lost"
    STREAM_DIFFERS = "stream-differs"
    FINISH_REASON = "finish-reason"
    HELD_BACK = "held-back"
    TOKEN_COUNT = "token-count"
    OTHER_PROMPT = "other-prompt"
    REFUSED = "refused"
    MISSING_FEATURE = "missing-feature"
    SWITCH_IGNORED = "switch-ignored"
    BUDGET_IGNORED = "budget-ignored"
    SHARED_STATE = "shared-state"
    TERMINATION = "termination"
    COST = "cost"
    TEMPLATE = "template"
    CRASH = "crash"

    @property
    def effect(self) -> str:
        return _EFFECTS[self]


_EFFECTS = {
    Fault.BYPASS: "schema never enforced",
    Fault.TOO_LATE: "too late: the answer starts outside the schema",
    Fault.TOO_EARLY: "too early: schema forced onto reasoning",
    Fault.ANSWER_REFUSED: "a valid answer is refused",
    Fault.UNFORCED: "a forced tool call is never enforced",
    Fault.CALL_LOST: "tool call lost",
    Fault.CALL_WRONG: "a wrong tool call arrives",
    Fault.CALL_FORBIDDEN: "the schema forbids a tool call",
    Fault.NOT_SHOWN: "part of the request never reaches the model",
    Fault.PROTOCOL: "the official SDK cannot use the reply",
    Fault.MARKER_LEAKED: "marker leaked",
    Fault.TEXT_LOST: "text lost",
    Fault.TEXT_ADDED: "text added or doubled",
    Fault.REASONING_IN_ANSWER: "reasoning returned as the answer",
    Fault.ANSWER_IN_REASONING: "answer returned as reasoning",
    Fault.REASONING_LOST: "reasoning lost when a schema is set",
    Fault.STREAM_DIFFERS: "the stream differs from the whole reply",
    Fault.FINISH_REASON: "wrong finish reason",
    Fault.HELD_BACK: "the stream holds text back",
    Fault.TOKEN_COUNT: "the count of reasoning tokens is wrong",
    Fault.OTHER_PROMPT: "a continued message is not continued as the template has it",
    Fault.REFUSED: "a fair request is refused",
    Fault.MISSING_FEATURE: "the server lacks a feature that the request needs",
    Fault.SWITCH_IGNORED: "thinking switch ignored",
    Fault.BUDGET_IGNORED: "thinking budget ignored",
    Fault.SHARED_STATE: "answers depend on other calls",
    Fault.TERMINATION: "the grammar mishandles the end of a document",
    Fault.COST: "work per token grows with the text",
    Fault.TEMPLATE: "the template or tokenizer is not as stated",
    Fault.CRASH: "the request crashes",
}
