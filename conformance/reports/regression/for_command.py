"""A test of a parser command. It sends the line that the built-in engine sent."""

from __future__ import annotations

import json

from ...core.command_secrets import without_secrets
from ...core.results import Result
from ...engines.builtin.command.subject import CommandSubject
from ...runner.failing_replay import FailingReplay
from ...suite.options import ParserCommand
from .assertions import ended_at_assertion, reply_assertions
from .source import GeneratedTest, NotExportableError

_DOCSTRING = """
    A regression test for a reasoning parser, written by `thinkcheck explain --test`.

    It needs pytest and the parser's command. Run it from the folder in which that command works.
"""
_ASK = """
    def ask(replay):
        with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parser:
            try:
                for message in ({"protocol": 1}, replay):
                    parser.stdin.write(json.dumps(message).encode() + b"\\n")
                    parser.stdin.flush()
                    answer = json.loads(parser.stdout.readline())
            finally:
                parser.kill()
        assert answer.get("error") is None
        return answer
"""
_REPLY = """
    def reply_to(replay):
        answer = ask(replay)
        reply = {side: answer.get(side) or "" for side in ("reasoning", "content")}
"""
_CALLS = """
    calls = [(call["name"], call.get("arguments", {})) for call in answer.get("tool_calls") or ()]
    reply["calls"] = [(name, a if isinstance(a, str) else json.dumps(a)) for name, a in calls]
"""


def command_test(
    replay: FailingReplay, failure: Result, subject: CommandSubject, command: ParserCommand
) -> GeneratedTest:
    if without_secrets(command) != command:
        raise NotExportableError("the command holds a secret; pass it in a variable instead")
    test = GeneratedTest(_DOCSTRING, {"import json", "import subprocess"})
    test.constant("COMMAND", command.words)
    sent = {"REPLAY": replay.capability}
    if replay.expectation.whole:
        sent["WHOLE_REPLAY"] = "reply"
    for name, capability in sent.items():
        line = subject.replay(capability, replay.request, replay.script)
        test.constant(name, json.loads(json.dumps(line)))
    test.function(_ASK)
    if replay.capability in ("prompt", "boundary", "predicate"):
        test.test(failure, 'ended_at = ask(REPLAY).get("ended_at")', ended_at_assertion(replay))
        return test
    has_calls = not subject.unsupported_reason("tool_calls", replay.request)
    test.function(_REPLY, _CALLS if has_calls else "", "return reply")
    whole = "whole = reply_to(WHOLE_REPLAY)" if replay.expectation.whole else ""
    assertions = reply_assertions(test, replay, has_calls=has_calls)
    test.test(failure, "reply = reply_to(REPLAY)", whole, *assertions)
    return test
