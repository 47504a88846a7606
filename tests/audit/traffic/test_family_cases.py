"""The cases that a log gives, and whom their failures affect."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from logged_requests import EVERY_API, call_and_result, chat, said, tool, with_schema
from running import embedded_model
from sample_results import failed, passed
from samples import FAMILIES

from thinkcheck.apis.codecs import codec_for
from thinkcheck.audit.chosen_traffic import ChosenTraffic
from thinkcheck.audit.gaps import log_remarks, unchecked_shapes
from thinkcheck.audit.options import AuditOptions
from thinkcheck.audit.traffic.family_cases import FamilyCases
from thinkcheck.checks.judging.adapt_case import for_api
from thinkcheck.checks.judging.tokenized_case import TokenizedCase
from thinkcheck.checks.template import check_template
from thinkcheck.core.affects import LoggedShape
from thinkcheck.core.errors import InputError
from thinkcheck.findings.audience import Audience
from thinkcheck.findings.request_features import STREAMED, TOOLS
from thinkcheck.formats.case_renderer import CaseRenderer

QWEN3 = FAMILIES["qwen3"]
ENGINE = SimpleNamespace(
    id="vllm",
    served_apis=["chat", "responses", "messages", "completions"],
    setup=SimpleNamespace(families=FAMILIES),
)


def tokenized(log, family="qwen3"):
    model = embedded_model(family)
    made = FamilyCases(log, model.family)
    assert made.refused == {}
    rendered = map(CaseRenderer(model).render, made.cases.values())
    return [for_api(case.entry.api, TokenizedCase.of(case, model)) for case in rendered]


@pytest.mark.parametrize("family", ["qwen3", "gpt-oss"])
def test_the_requests_of_every_api_become_cases_that_fit_the_template(read, family):
    cases = tokenized(read(*EVERY_API.values()), family)
    assert {codec_for(case.request).name for case in cases} == set(EVERY_API)
    assert [check_template(case) for case in cases] == [None] * len(cases)


@pytest.mark.parametrize(
    ("choice", "replies"),
    [
        ("auto", [[], ["a"], ["b"]]),
        ("none", [[]]),
        ("required", [["a"], ["b"]]),
        ({"type": "function", "function": {"name": "b"}}, [["b"]]),
    ],
)
def test_each_tool_is_called_that_tool_choice_allows(read, choice, replies):
    cases = tokenized(read(chat(tools=[tool("a"), tool("b")], tool_choice=choice)))
    calls = [case.expect.tool_calls for case in cases]
    assert [[call.name for call in own] for own in calls] == replies
    assert all(call.arguments == {"city": "Oslo"} for own in calls for call in own)


def test_conversations_with_the_same_tools_share_the_calls_of_all_but_the_first(read):
    tools = [tool(name) for name in "abcd"]
    log = read(chat(tools=tools), chat(said("user"), *call_and_result(), tools=tools))
    assert len(FamilyCases(log, QWEN3).cases) == 2 + 2 + 3


def test_a_reply_meets_neither_a_stop_string_nor_a_token_limit(read):
    fields = {"stop": [".", "Oslo", "Rome"], "max_tokens": 1}
    cases = tokenized(read(chat(tools=[tool()], **fields), chat(**with_schema(), **fields)))
    assert [case.expect.content for case in cases] == ["bath", None, '{"city": "Bath"}']
    assert not any(case.meets_a_stop_string or case.request.token_limit for case in cases)


def test_the_switch_sets_the_reply_and_an_unknown_field_is_sent_as_written(read):
    fields = {"chat_template_kwargs": {"enable_thinking": False}, "fast": True}
    [case] = tokenized(read(chat(**fields, stream=True, stream_options={"include_usage": True})))
    body = codec_for(case.request).body(case.request)
    del body["messages"]
    assert (case.source.setting, case.expect.is_reasoning_end) == ("false", True)
    assert body == fields | {"stream": False}


def test_a_failure_affects_the_logged_requests_that_meet_it(read):
    with_stop = chat(tools=[tool()], stop="END")
    log = read(chat(), with_stop, with_stop | {"stream": True}, chat(tools=[tool()]))
    audience = Audience(list(FamilyCases(log, QWEN3).senders()))

    def judged(case, *needs):
        result = audience.judge(replace(failed(case, "calls"), needs=needs))
        return result.affects, result.logged

    own = log.groups[1].cases[1].name
    assert judged(own, "stop", STREAMED) == ("default", (LoggedShape(3, 0.25),))
    assert [shape.line for shape in judged("bundled", TOOLS)[1]] == [2, 3, 4]
    assert judged("bundled", "response_format") == ("some", ())


def test_a_failure_in_the_other_form_of_a_logged_request_names_its_fields(read):
    log = read(chat(tools=[tool()], stop="END"))
    failure = replace(failed(log.groups[0].cases[1].name, "calls"), needs=("stop", STREAMED, TOOLS))
    result = Audience(list(FamilyCases(log, QWEN3).senders())).judge(failure)
    assert (result.affects, result.unsent) == ("some", ("stop", STREAMED))


def test_a_log_replaces_the_default_clients_and_brings_its_apis(read):
    options = AuditOptions(log=read(EVERY_API["messages"]))
    alone = ChosenTraffic(options, ENGINE, QWEN3)
    assert (alone.apis, alone.clients) == (["messages"], [])
    assert [alone.is_asked_for(case) for case in alone.cases] == [True, True]
    assert [sender.client for sender in alone.senders()] == [None]
    options = replace(options, clients=["litellm"])
    assert {"chat", "messages"} <= set(ChosenTraffic(options, ENGINE, QWEN3).apis)
    repeated = replace(options, clients=["langchain"], apis=["messages"], keyword="log-")
    assert ChosenTraffic(repeated, ENGINE, QWEN3).apis == ["messages"]
    with pytest.raises(InputError, match="go to the ollama API"):
        ChosenTraffic(AuditOptions(log=read(EVERY_API["ollama"])), ENGINE, QWEN3)


def test_a_shape_that_was_not_checked_leaves_no_verdict(read):
    with_tools = chat(tools=[tool("a"), tool("b")])
    log = read(chat(), with_tools, EVERY_API["ollama"], chat(echo=True), {"prompt": "a"})
    traffic = ChosenTraffic(AuditOptions(log=log), ENGINE, QWEN3)
    served = SimpleNamespace(model=SimpleNamespace(family=QWEN3))
    auditor = SimpleNamespace(traffic=traffic, apis=traffic.apis, served=served)
    results = [passed(case.name, "split") for group in log.groups[:2] for case in group.cases]

    def lines(sentences):
        return [one.partition("log.jsonl:")[2] for one in sentences if "log.jsonl" in one]

    start = "the shape of this request (20% of the log) was not checked"
    assert lines(unchecked_shapes(log, auditor, results)) == [
        f"3: {start}: the engine or --api leaves out the ollama API",
        f"4: {start}: no reply can be written for a request with `echo`",
    ]
    [in_part] = lines(log_remarks(log, auditor, results[:-1]))
    assert in_part.startswith("2: the shape of this request (20% of the log) was checked only in")
    assert lines(unchecked_shapes(log, auditor, results[:-2]))[0].startswith(f"2: {start}")
