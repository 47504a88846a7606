"""A log's cases for one family, and the senders that stand for its requests."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from ...apis.logs.fields import take_switch
from ...core.affects import LoggedShape
from ...core.exchange import Json, Request
from ...findings.audience import Sender
from ...findings.request_features import STREAMED, WHOLE, features_of, setting_feature
from ...suite.case_file import SharedEntry, Situation, Thinking
from ...suite.cases import AnyCase, Expanded, Shared, has_setting, setting_of
from ...suite.error_messages import explain_value
from ...suite.family import Family, Setting, Switch
from .replies import LogCase
from .request_log import RequestLog

# As with a bundled client's request, no check adds anything to a case that names a client.
_CLIENT = "request-log"
# The checks read these. Any other field is only sent, in the case's `body`.
_READ_FIELDS = {
    *("messages", "tools", "chat_template_kwargs", "continue_final_message", "response_format"),
    *("tool_choice", "parallel_tool_calls", "stop", "n", "stream_options", "add_generation_prompt"),
    *("include_reasoning", "reasoning_effort", "thinking_token_budget"),
}


def is_from_a_log(case: AnyCase) -> bool:
    return isinstance(case.entry, Situation) and _CLIENT in case.entry.clients


class FamilyCases:
    def __init__(self, log: RequestLog, family: Family) -> None:
        self._log = log
        self.cases: dict[str, Shared] = {}
        self.refused: dict[str, str] = {}  # why each of the other cases cannot be made
        for group in log.groups:
            for case in (case for case in group.cases if case.name not in self.cases):
                if case.reply.tool_calls and not family.tool_call:
                    self.refused[case.name] = "the model's family has no syntax for tool calls"
                    continue
                try:
                    self.cases[case.name] = _for_family(case, family, group.line)
                except ValidationError as error:
                    self.refused[case.name] = explain_value(error, SharedEntry)[1]

    def senders(self) -> Iterator[Sender]:
        total = self._log.requests
        for group in self._log.groups:
            if not (cases := [self.cases[c.name] for c in group.cases if c.name in self.cases]):
                continue
            features = {_setting_feature(cases[0], group.cases[0].request)}
            for entry in (case.entry for case in cases):
                features |= features_of(entry, entry.reply.tool_calls, entry.api or "chat")
            for is_streamed, tally in group.tallies.items():
                yield Sender(
                    frozenset({*features, STREAMED if is_streamed else WHOLE}),
                    frozenset(case.name for case in cases),
                    logged=LoggedShape(tally.line, tally.requests / total),
                )


def _for_family(case: LogCase, family: Family, line: int) -> Shared:
    request = case.request
    others = request.fields.keys() - _READ_FIELDS
    has_a_body = case.api in ("responses", "messages") or (case.api == "chat" and bool(others))
    if has_a_body:
        request = request.without(*others)
    arguments = dict(request.chat_template_kwargs)
    thinking = _take_thinking(arguments, request, family)
    keys = _request_keys(request) | ({"chat_template_kwargs": arguments} if arguments else {})
    keys |= {"body": case.body} if has_a_body else {"enable_thinking": thinking}
    keys |= {
        "id": case.name,
        "why": f"The request at line {line} of the log has this shape.",
        "clients": [_CLIENT],
        "api": "chat" if case.api == "completions" else case.api,
        "reply": case.reply.model_dump(exclude_unset=True),
    }
    if request.prompt is not None:
        keys |= _completion_keys(request, family)
    entry = SharedEntry.model_validate(keys)
    default = _setting_of_effort(request, family)
    return Expanded(family, case.name, entry, setting_of(thinking), server_default=default)


def _request_keys(request: Request) -> Json:
    fields = dict(request.without("chat_template_kwargs").fields)
    names = ("messages", "prompt", "tools", "continue_final_message")
    keys = {name: value for name in names if (value := fields.pop(name, None))}
    if (wanted := fields.get("response_format")) and request.api != "chat":
        fields["response_format"] = (
            wanted if "schema" in wanted.get("json_schema", ()) else {"type": wanted["type"]}
        )
    return keys | {"request": fields}


def _take_thinking(arguments: Json, request: Request, family: Family) -> Thinking:
    switch = family.switch or Switch()
    if switch.argument is None:  # the switch is a word, which stays in its message
        return "absent"
    if switch.argument not in arguments:
        return "absent" if request.thinking is None or not family.switch else request.thinking
    if arguments[switch.argument] is None and not has_setting(family, "null"):
        return "absent"
    return take_switch(arguments, switch)


def _setting_of_effort(request: Request, family: Family) -> Setting:
    """Where the effort is the family's switch, an engine hands it to the template."""
    effort = {k: v for k, v in request.fields.items() if k == "reasoning_effort"}
    return setting_of(take_switch(effort, family.switch or Switch()))


def _completion_keys(request: Request, family: Family) -> Json:
    """A completion is not parsed, so only its schema can go wrong."""
    ending = (request.prompt or "").rpartition("\n")[2]
    keys: Json = {"unchecked": ["reasoning", "content"]}
    if ending not in (marker.strip() for marker in family.markers):
        keys["level"] = "advisory"  # the model may never write a closer
    return keys


def _setting_feature(case: Shared, request: Request) -> str:
    """An effort turns thinking on or off, so bundled cases with no switch do not speak for it."""
    effort = request.fields.get("reasoning_effort")
    if case.setting == "absent" and effort is not None and case.family.switch:
        case = replace(case, setting="false" if effort == "none" else "true")
    return setting_feature(case)
