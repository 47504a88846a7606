import pytest
from scripted import ANSWER, OSLO, TOOLS, Scripted, applies, calls, thinks, violation_of

from thinkcheck.core.exchange import Observation, ToolCall
from thinkcheck.core.faults import Fault


def made(*tool_calls):
    return Observation("think", tool_calls=tool_calls)


def test_a_call_that_arrives_whole_and_streamed_passes():
    assert (
        violation_of("calls", calls(), Scripted(tool_calls=made(OSLO), stream=made(OSLO))) is None
    )


@pytest.mark.parametrize(
    ("wrong", "fault"),
    [
        (made(), Fault.CALL_LOST),
        (made(OSLO, OSLO), Fault.CALL_WRONG),
        (made(ToolCall("get_time", ANSWER)), Fault.CALL_WRONG),
        (made(ToolCall("get_weather", '{"city": "Lima"}')), Fault.CALL_WRONG),
    ],
)
@pytest.mark.parametrize("capability", ["tool_calls", "stream"])
def test_a_fault_in_either_form_is_found_and_the_form_is_named(capability, wrong, fault):
    capabilities = {"tool_calls": made(OSLO), "stream": made(OSLO), capability: wrong}
    found = violation_of("calls", calls(), Scripted(**capabilities))
    assert found.fault is fault
    assert ("streamed" in found.evidence.got) is (capability == "stream")


def test_a_call_that_is_lost_only_when_all_comes_in_one_delta_is_found():
    subject = Scripted(
        tool_calls=made(OSLO), stream=lambda s: made(OSLO) if len(s.steps) > 1 else made()
    )
    assert violation_of("calls", calls(), subject).fault is Fault.CALL_LOST


@pytest.mark.parametrize(
    ("streamed", "traits"), [(made(OSLO), ("right-when-streamed",)), (made(), ())]
)
def test_a_call_that_is_lost_in_a_whole_reply_is_streamed_too(streamed, traits):
    subject = Scripted(tool_calls=made(), stream=streamed, exhaustive=False)
    assert violation_of("calls", calls(), subject).traits == traits


def test_a_call_that_the_model_never_wrote_is_wrong():
    case = thinks(expect={"tool_calls": []}, tools=TOOLS)
    subject = Scripted(tool_calls=made(OSLO), stream=made(OSLO))
    assert violation_of("calls", case, subject).fault is Fault.CALL_WRONG


def test_it_needs_a_case_that_lists_its_calls_even_if_there_are_none():
    assert applies("calls", calls()) and applies("calls", thinks(expect={"tool_calls": []}))
    assert not applies("calls", thinks())
