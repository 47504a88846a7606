"""Reading a log, and grouping its requests by shape."""

import json
import random
import tracemalloc

import pytest
from logged_requests import (
    CANARY,
    CITY,
    EVERY_API,
    call_and_result,
    chat,
    said,
    tool,
    with_schema,
)
from samples import FAMILIES

from thinkcheck.audit.traffic import lines, request_log
from thinkcheck.core.errors import InputError


def body_of(log):
    [group] = log.groups
    return group.cases[0].body


@pytest.mark.parametrize("api", EVERY_API)
def test_nothing_of_a_users_text_is_kept(read, api):
    log = read(EVERY_API[api])
    [group] = log.groups
    assert (group.api, group.problem, log.unread.count) == (api, "", 0)
    assert group.cases
    assert CANARY not in repr((log.groups, log.as_json()))


def test_every_form_of_an_entry_gives_the_same_request(read):
    body = chat(stop=["END"])
    log = read(
        body,
        {"custom_id": "a", "url": "/v1/chat/completions", "body": body},
        {"request": json.dumps(body), "pod": "a"},
        chat(extra_body={"stop": ["END"]}),
        "DEBUG:httpx:connected",
        f"DEBUG:openai:Request options: { ({'url': '/chat/completions', 'json_data': body})!r}",
    )
    assert (log.requests, log.unread.count, body_of(log)["stop"]) == (5, 0, ["END"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_from_windows_is_read(read, encoding):
    log = read(chat(stop="é"), "", chat(stop="é"), encoding=encoding, end="\r\n")
    assert (log.requests, log.unread.count, body_of(log)["stop"]) == (2, 0, "é")


def test_texts_lengths_ids_and_sampling_values_make_no_new_shape(read):
    rng = random.Random(0)

    def request():
        messages = [said("system", str(rng.random()))]
        for turn in range(rng.randint(2, 9)):
            messages += [said("assistant", str(rng.random()))] if turn else []
            messages.append(said("user", "word " * rng.randint(1, 50)))
            for _ in range(rng.randint(1, 4)):
                messages += call_and_result(str(rng.random()), rng.randint(1, 3))
        numbers = {key: rng.randint(1, 999) for key in ("max_tokens", "seed", "created")}
        others = {key: str(rng.random()) for key in ("user", "trace", "model")}
        schema = CITY | {"description": str(rng.random())}
        return chat(
            *messages,
            tools=[tool(parameters=schema)],
            temperature=rng.random(),
            thinking_token_budget=rng.randint(1, 999),
            **numbers | others,
        )

    roles = [
        message["role"] for message in body_of(read(*(request() for _ in range(60))))["messages"]
    ]
    loop = ["user", "assistant", "tool"]
    assert roles == ["system", *loop, "assistant", *loop]


def test_whatever_can_change_the_verdict_makes_a_new_shape(read):
    later = [said("user"), said("assistant"), said("user")]
    requests = [
        chat(),
        chat(stop="a"),
        chat(stop="b"),
        chat(n=2),
        chat(reasoning_effort="low"),
        chat(reasoning_effort="high"),
        *(chat(chat_template_kwargs={"enable_thinking": one}) for one in (True, False, None)),
        chat(**with_schema()),
        chat(**with_schema({"type": "array"})),
        chat(tools=[tool()]),
        chat(tools=[tool()], tool_choice="required"),
        chat(said("user", [{"type": "text", "text": "a"}])),
        chat(said("user", "What is </think> for?")),
        chat(said("developer"), said("user")),
        chat(said("system"), said("system"), said("user")),
        chat(*later),
        *(
            chat(later[0], said("assistant", **{key: "a"}), later[2])
            for key in ("reasoning", "reasoning_content")
        ),
    ]
    assert [group.line for group in read(*requests).groups] == [*range(1, len(requests) + 1)]


def test_the_streamed_and_the_whole_form_share_their_cases(read):
    log = read(chat(), chat(stream=True), chat(stream=False))
    [group] = log.groups
    counts = {form: (one.line, one.requests) for form, one in group.tallies.items()}
    assert (counts, log.summary.shapes) == ({False: (1, 2), True: (2, 1)}, 2)


def test_a_quoted_marker_stays_without_the_text_around_it(read):
    log = read(
        chat(said("user"), said("assistant", "<think>a</think>b"), said("user", "c <think>"))
    )
    texts = [message["content"] for message in body_of(log)["messages"][1:]]
    assert texts == [
        "<think> Let me see. </think> And so on.",
        "Question 3 is about a city. <think>",
    ]


def test_an_unknown_field_is_sent_only_if_it_cannot_be_private(read):
    log = read(chat(fast=True, think_mode="deep", tenant="acme", phone=5550100, max_tokens=1))
    body = body_of(log)
    del body["messages"]
    assert (body, log.left_out) == ({"fast": True, "think_mode": "deep"}, ["`phone`", "`tenant`"])


def test_a_credential_in_a_schema_is_replaced(read):
    key = "sk-0123456789abcdefABCDEF"
    log = read(chat(**with_schema({"const": key})))
    assert log.groups[0].cases[0].reply.content == '"REDACTED"'
    assert key not in repr(log)


def test_a_line_that_cannot_be_read_is_counted_and_named_but_not_quoted(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 5000)
    bad = [
        f'{{"messages": "{CANARY}',
        CANARY,
        chat(said(CANARY)),
        {"url": f"/{CANARY}", "body": chat()},
        chat(said("user", CANARY * 2000)),
        {"messages": CANARY},
        chat(stop=[{CANARY: 1}]),
        '{"a":' + "[" * 2000,
    ]
    log = read(*bad, *[chat()] * 8)
    messages = [message.partition("log.jsonl:")[2] or message for message in log.unread.messages()]
    assert (log.requests, log.unread.count, log.groups[0].line) == (8, 8, 9)
    assert [message[:28] for message in messages] == [
        "1: not JSON: unterminated st",
        "2: not a JSON object",
        "3: a message has no role tha",
        "4: its `url` is none of /v1/",
        "5: longer than the limit of ",
        "and 3 more lines",
    ]
    assert CANARY not in "".join(messages)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([], "the log is empty"),
        (json.dumps(chat(), indent=1).splitlines(), "no line can be read"),
        ([chat(), "a", "b"], "most of its lines cannot be read"),
        ([chat(guided_regex=CANARY)], "no request can be checked"),
    ],
)
def test_a_log_that_could_give_no_verdict_is_refused(read, entries, cause):
    with pytest.raises(InputError, match=cause):
        read(*entries)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        (chat(structured_outputs={"regex": CANARY}), "with `structured_outputs.regex`"),
        ({"input": "a", "previous_response_id": CANARY}, "with `previous_response_id`"),
        (chat(**with_schema({"$ref": f"{CANARY}.json"})), "is not fetched"),
        (chat(tools=[tool(parameters={"not": {}})]), "for the tool `get_weather`, no value"),
        (chat(tool_choice="required"), "needs a tool"),
        (chat(**with_schema({"enum": ["a" * 300_000]})), "limit of 200,000 bytes"),
    ],
)
def test_a_request_that_no_case_can_stand_for_says_why(read, entry, problem):
    group = read(chat(), entry).groups[1]
    assert (group.cases, group.line) == ([], 2)
    assert problem in group.problem
    assert CANARY not in group.problem


@pytest.mark.parametrize("limit", ["MAX_SHAPES", "MAX_CASES"])
def test_the_requests_past_a_limit_are_counted(read, monkeypatch, limit):
    monkeypatch.setattr(request_log, limit, 2)
    log = read(*(chat(stop=f"end {number}") for number in (0, 1, 2, 3, 4, 0)))
    assert [group.requests for group in log.groups if group.cases] == [2, 1]
    assert sum(group.requests for group in log.groups if "past the limit" in group.problem) == 3


def test_memory_does_not_grow_with_the_log(write_log):
    def peak(count):
        path = write_log(*(chat(said("user", f"{n} " * 100)) for n in range(count)))
        tracemalloc.start()
        try:
            assert request_log.read_log(path, FAMILIES.values()).requests == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100) + 100_000 > peak(2000)
