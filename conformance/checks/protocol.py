"""The API's official SDK must accept a reply, and read from it what the server meant."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ..apis.codecs import CODECS
from ..apis.official_sdks import SdkError, SdkReply, read_with_sdk, sdk_name
from ..core.errors import UnsupportedError
from ..core.exchange import Json, Observation
from ..core.faults import Fault
from ..core.text import quoted
from ..engines.engine import Subject
from ..suite.case_file import CaseEntry
from .judging.check import Check, states_a_split
from .judging.chunkings import from_cuts, merged_with_the_stop
from .judging.replies import is_same_reply, show
from .judging.streams import as_streamed
from .judging.token_counts import check_reasoning_tokens
from .judging.tokenized_case import TokenizedCase
from .judging.violation import Violation, evidence


def _applies(entry: CaseEntry) -> bool:
    """The SDKs are slow, and earlier messages do not change how a reply is sent."""
    is_typical = len(entry.messages) == 1 and not entry.rare
    return states_a_split(entry) and (is_typical or bool(entry.clients))


@Check(
    "protocol",
    "the API's official SDK accepts the reply, and reads the same text, calls and stop reason",
    needs="protocol",
    rank=57,
    applies=_applies,
    reports_http_errors=False,
)
def check_protocol(case: TokenizedCase, subject: Subject) -> Violation | None:
    if sdk_name(case.request.api) is None:
        raise UnsupportedError("not-applicable", f"no SDK judges the {case.request.api} API")
    whole = subject.observe("protocol", case.request, case.script)
    if not whole.response:  # a parser class, which only counts tokens, or a later choice
        return check_reasoning_tokens(case, whole)
    if violation := _check_response(case, whole, whole):
        return violation
    length = len(case.script.output_ids)
    token_by_token, at_once = from_cuts(range(length), length), from_cuts((), length)
    for chunking in case.select([token_by_token, at_once, *merged_with_the_stop(case)]):
        seen = subject.observe("stream", case.request, case.script.cut(chunking))
        if violation := _check_response(case, seen, whole):
            return as_streamed(case, violation, chunking)
    return check_reasoning_tokens(case, whole)


def _check_response(case: TokenizedCase, seen: Observation, whole: Observation) -> Violation | None:
    """`seen` is `whole`, or the same reply as a stream."""
    api, violation = case.request.api, partial(_violation, case, seen)
    sdk = f"the {sdk_name(api)} SDK"
    try:
        reply = read_with_sdk(api, seen.response, streamed=seen is not whole)
        read = CODECS[api].observe_documents([reply.final], streamed=False)
    except SdkError as error:
        raised = violation("sdk-raises", f"{sdk} accepts the reply", f"it raises {error}")
        return replace(raised, error=str(error))
    except (LookupError, TypeError, AttributeError):
        return violation("sdk-reads-differently", show(seen), f"an incomplete reply from {sdk}")
    # The SDKs parse a call's arguments as far as they can, so a call that is cut off may differ.
    is_unfinished_call = case.is_cut_off and case.calls_a_tool
    for index in range(case.request.choices):
        ours, theirs = seen.choice(index), read.choice(index)
        # If the deltas do not add up to the whole reply, `stream` or `calls` reports that.
        if is_unfinished_call or not is_same_reply(ours, whole.choice(index)):
            continue
        if not is_same_reply(ours, theirs) or ours.finish_reason != theirs.finish_reason:
            return violation("sdk-reads-differently", _shown(ours), f"{_shown(theirs)}, from {sdk}")
    ids = _call_ids(api, reply.final)
    if not all(ids) or len(set(ids)) < len(ids):
        return violation("call-ids-wrong", "an id of its own for each call", f"the ids {ids}")
    if wrong := _OWN_RULES[api](case, reply):
        return violation(*wrong)
    return None


def _shown(seen: Observation) -> str:
    return f"{show(seen)}, finish_reason {seen.finish_reason}"


def _call_ids(api: str, final: Json) -> list[str | None]:
    if api == "responses":
        return [item.get("call_id") for item in final["output"] if item["type"] == "function_call"]
    if api == "messages":
        return [block.get("id") for block in final["content"] if block["type"] == "tool_use"]
    return [call.get("id") for call in final["choices"][0]["message"].get("tool_calls") or ()]


# Each of these returns a reply trait, what was expected, and what came.
_Wrong = tuple[str, str, str] | None


def _check_chat(case: TokenizedCase, reply: SdkReply) -> _Wrong:
    """Clients send the message back in their next request, where a server needs these fields."""
    for message in (choice["message"] for choice in reply.final["choices"]):
        if (role := message.get("role")) != "assistant":
            return "message-incomplete", "the role `assistant`", quoted(role)
        for call in message.get("tool_calls") or ():
            if (kind := call.get("type")) != "function":
                return "message-incomplete", "a call of the type `function`", quoted(kind)
    return None


def _check_responses(case: TokenizedCase, reply: SdkReply) -> _Wrong:
    """A client may answer a call by its id in the stream, and send back the summary's items."""
    final = {(item.get("id"), item.get("call_id")) for item in reply.final["output"]}
    for item in reply.streamed_items:
        if (item.get("id"), item.get("call_id")) not in final:
            expected = "the same ids in the stream and in its summary"
            return "item-ids-differ", expected, f"a `{item['type']}` item that the summary lacks"
    return None


def _check_messages(case: TokenizedCase, reply: SdkReply) -> _Wrong:
    met = [stop for stop in case.request.stop_strings if stop in case.output]
    reason, sequence = reply.final.get("stop_reason"), reply.final.get("stop_sequence")
    # A case need not state its boundary. What is not in the reasoning is in the answer.
    reasoning = case.expect.split.get("reasoning")
    is_in_the_answer = any(
        stop in (case.answer or "") or (reasoning is not None and stop not in reasoning)
        for stop in met
    )
    if is_in_the_answer and (reason != "stop_sequence" or sequence not in met):
        got = f"stop_reason {reason}, and stop_sequence {quoted(sequence)}"
        return "stop-sequence-unreported", "stop_reason stop_sequence, with that sequence", got
    return None


_OWN_RULES = {"chat": _check_chat, "responses": _check_responses, "messages": _check_messages}


def _violation(
    case: TokenizedCase, seen: Observation, trait: str, expected: str, got: str
) -> Violation:
    found = evidence(case, expected, got)
    return Violation(Fault.PROTOCOL, found, reply=seen, traits=(trait,)).given("wrong-either-way")
