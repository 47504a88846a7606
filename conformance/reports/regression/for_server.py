"""A test of a server: a plain client, and the output that the model must write."""

from __future__ import annotations

from dataclasses import replace

from ...apis.codecs import codec_for
from ...checks.judging.replies import compare_with_unstreamed
from ...core.errors import SubjectError
from ...core.exchange import Json, Request
from ...core.results import Result
from ...engines.builtin.replay import steps
from ...engines.engine import Engine
from ...runner.failing_replay import FailingReplay
from ...suite.options import Options
from .assertions import reply_assertions, same_as_whole
from .source import GeneratedTest, NotExportableError, comment

_DOCSTRING = """
    A regression test for a server, written by `thinkcheck explain --test`.

    It needs pytest, and a running server whose address is in the variable SERVER_URL.
    The server's model must write the tokens in OUTPUT, in those steps, which no real model does
    on request. Use a test model that can be told what to write. For vLLM and SGLang, this command
    in thinkcheck's repository starts the real server with such a model, and runs the test:

        python docs/reproductions/run_exported.py --python ENGINE_ENVIRONMENT THIS_FILE

    A busy server may merge steps, and that can hide a fault in a stream. If you script the model
    yourself, let it wait about 60 ms before each step.
"""
_FETCH = """
    def fetch(route, body=None):
        url = os.environ["SERVER_URL"].rstrip("/") + route
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
        with urllib.request.urlopen(request, timeout=120) as response:
            return response.read().decode()
"""
_EVENTS = '''
    def events_of(body):
        """The events of a stream, or else the one whole reply."""
        model = json.loads(fetch("/v1/models"))["data"][0]["id"]
        text = fetch(ROUTE, {"model": model, **body})
        lines = [line[5:] for line in text.split("\\n") if line.startswith("data:")]
        events = [json.loads(line) for line in lines or [text] if line.strip() != "[DONE]"]
        assert not any(event.get("error") for event in events), text
        return events
'''
_READ_CHAT = """
    def reply_to(body):
        reasoning, content, calls, finish_reason = [], [], {}, None
        for choice in (choice for event in events_of(body) for choice in event["choices"]):
            part = choice.get("message") or choice.get("delta") or {}
            reasoning.append(part.get("reasoning") or part.get("reasoning_content") or "")
            content.append(part.get("content") or "")
            for place, piece in enumerate(part.get("tool_calls") or ()):
                index = piece["index"] if body.get("stream") else place
                call, function = calls.setdefault(index, ["", ""]), piece.get("function") or {}
                call[0] += function.get("name") or ""
                call[1] += function.get("arguments") or ""
            finish_reason = choice.get("finish_reason") or finish_reason
"""
_READ_MESSAGES = """
    def reply_to(body):
        reasoning, content, calls, finish_reason = [], [], {}, None
        for event in events_of(body):
            streamed = event.get("content_block") or event.get("delta") or {}
            for place, block in enumerate(event.get("content") or [streamed]):
                reasoning.append(block.get("thinking") or "")
                content.append(block.get("text") or "")
                if block.get("type") == "tool_use":
                    arguments = json.dumps(block["input"]) if block.get("input") else ""
                    calls[event.get("index", place)] = [block["name"], arguments]
                elif block.get("type") == "input_json_delta":
                    calls[event["index"]][1] += block["partial_json"]
"""
_READ_RESPONSES = """
    def reply_to(body):
        reasoning, content, calls, finish_reason = [], [], {}, None
        for event in events_of(body):
            kind = event.get("type", "")
            if kind.endswith("_text.delta"):
                (reasoning if "reasoning" in kind else content).append(event["delta"])
            elif kind == "response.function_call_arguments.delta":
                calls[event["output_index"]][1] += event["delta"]
            elif kind == "response.output_item.added" and event["item"]["type"] == "function_call":
                calls[event["output_index"]] = [event["item"]["name"], ""]
            for place, item in enumerate(event.get("output") or ()):
                if item["type"] == "function_call":
                    calls[place] = [item["name"], item["arguments"]]
                texts = [part["text"] for part in item.get("content") or item.get("summary") or ()]
                (reasoning if item["type"] == "reasoning" else content).extend(texts)
"""
_RETURN = """
    return {
        "reasoning": "".join(reasoning),
        "content": "".join(content),
        "calls": [calls[index] for index in sorted(calls)],
        "deltas": reasoning + content,
        "finish_reason": finish_reason,
    }
"""
_READERS = {"chat": _READ_CHAT, "messages": _READ_MESSAGES, "responses": _READ_RESPONSES}
_ANY_MODEL = '''
    def test_stream_matches_whole_reply():
        """This one needs no script. A real model shows the fault if it writes a reply like it."""
        body = {**REQUEST, "temperature": 0}
        reply = reply_to(body)
        whole = reply_to({key: body[key] for key in body if not key.startswith("stream")})
'''
_SPARE_TOKENS = 1024  # for the Messages API, which needs a limit, and for a real model


def server_test(
    replay: FailingReplay, failure: Result, engine: Engine, options: Options
) -> GeneratedTest:
    request = _request_sent(replay, failure, engine)
    _refuse_what_a_client_cannot_repeat(replay, failure, request)
    codec = codec_for(request)
    test = GeneratedTest(_DOCSTRING, {"import json", "import os", "import urllib.request"})
    test.setup += comment(f"It was seen on {failure.engine}. {failure.served or ''}")
    test.constant("SERVER", _server(replay, failure, options))
    test.constant("OUTPUT", _output(replay), "The text and the token ids of each step.")
    test.constant("ROUTE", codec.path)
    test.constant("REQUEST", codec.body(request))
    test.function(_FETCH)
    test.function(_EVENTS)
    if failure.evidence is None or (failure.observed and failure.observed.http_status):
        test.test(failure, "assert events_of(REQUEST)")
        return test
    if request.api not in _READERS or request.prompt is not None:
        raise NotExportableError(f"a test cannot read a reply from {codec.path} yet")
    test.function(_READERS[request.api], _RETURN)
    whole = ""
    if replay.expectation.whole:
        whole = 'whole = reply_to({k: v for k, v in REQUEST.items() if not k.startswith("stream")})'
    assertions = reply_assertions(test, replay, has_calls=True)
    if not assertions:
        raise NotExportableError("the case does not say what the client must get")
    comparison = same_as_whole(test, has_calls=True) if _differs_from_whole(replay) else []
    test.test(failure, "reply = reply_to(REQUEST)", whole, *assertions)
    if comparison and not whole:
        test.function(_ANY_MODEL, *comparison)
    return test


def _refuse_what_a_client_cannot_repeat(
    replay: FailingReplay, failure: Result, request: Request
) -> None:
    reasons = {
        "the offline API has no server": request.api == "offline",
        "it shows only in the grammar's masks, which a client does not see": (
            replay.capability == "prompt" or failure.check == "forced"
        ),
        "it shows only with speculative decoding": replay.script.drafting.size
        or (failure.evidence and failure.evidence.drafts),
        "the request asks for several choices": request.choices > 1,
        "only a test of the chat API reads a finish reason": (
            replay.expectation.finish_reason and request.api != "chat"
        ),
    }
    for reason, holds in reasons.items():
        if holds:
            raise NotExportableError(reason)


def _request_sent(replay: FailingReplay, failure: Result, engine: Engine) -> Request:
    request, script = engine.as_sent(replay.request, replay.case.model.family), replay.script
    if replay.capability in ("stream", "deltas"):
        request |= {"stream": True}
    if request.tools and failure.tool_parser == "none":
        request |= {"tool_choice": "none"}
    if script.stop_id is None or request.fields.get("ignore_eos"):
        return request.with_token_limit(len(script.ids))
    return request.with_token_limit(request.token_limit or len(script.ids) + _SPARE_TOKENS)


def _server(replay: FailingReplay, failure: Result, options: Options) -> Json:
    """What it takes to start the same server with a scripted model."""
    model = replay.case.model
    settings = {
        "engine": options.engine,
        "family": failure.family,
        "tokenizer": "stand-in" if model.kind == "embedded" else model.origin,
        "chat_template": options.chat_template and str(options.chat_template),
        "families": [str(path) for path in options.family_paths],
        "reasoning_parser": failure.parser,
        "tool_parser": failure.tool_parser,
        "backend": failure.backend,
    }
    return {name: value for name, value in settings.items() if value}


def _output(replay: FailingReplay) -> list[tuple[str, list[int]]]:
    """The stop token is the last token, and has no text."""
    script = replay.script
    sizes = script.steps + (1,) * (len(script.ids) - sum(script.steps))
    return [
        ("".join(script.output_texts[start:end]), list(script.ids[start:end]))
        for start, end in steps(sizes)
    ]


def _differs_from_whole(replay: FailingReplay) -> bool:
    if replay.capability != "stream":
        return False
    try:
        streamed = replay.subject.observe("stream", replay.request, replay.script)
        whole = replay.subject.observe("reply", replay.request, replace(replay.script, chunking=()))
    except SubjectError:
        return False
    if whole.error or whole.skip:
        return False
    return compare_with_unstreamed(replay.case, whole, streamed) is not None
