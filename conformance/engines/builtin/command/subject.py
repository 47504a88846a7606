"""One parser command on one model. Each replay is one line to the command and one line back."""

from __future__ import annotations

import json
from functools import lru_cache

from ....core.errors import Skip, SubjectError
from ....core.exchange import Capability, Ids, Json, Observation, Request, Script, ToolCall
from ....core.trace import RecordedStep, Recording, TraceStep, describe_delta
from ....formats.model import Model
from ..replay import pieces
from ..scope import out_of_scope
from ..subject import engine_only_field, limited_calls, replay_seconds, stopped_early
from .messages import CommandCall
from .parser import CommandParser, stderr_note

_WHOLE = ("reply", "tool_calls")


class CommandSubject:
    exhaustive = True

    def __init__(self, parser: CommandParser, model: Model) -> None:
        self._parser, self._family = parser, model.family.name
        self._decoded = lru_cache(maxsize=1)(lambda ids: model.decode(list(ids)))
        self._stderr = b""

    def unsupported_reason(self, capability: Capability, request: Request) -> Skip | None:
        if reason := out_of_scope(self._parser.unsupported_features or (), request):
            return reason
        capabilities = self._parser.capabilities
        if capability not in capabilities and not (
            capability == "stream" and "tool_calls" in capabilities
        ):
            offers = ", ".join(self._parser.offers)
            return Skip("not-observable", f"the command offers only {offers}")
        return engine_only_field(request)

    def observe(self, capability: Capability, request: Request, script: Script) -> Observation:
        is_text = capability in (*_WHOLE, "stream")
        if is_text and (skip := self._limits_calls(request) or stopped_early(request, script)):
            return Observation(skip=skip)
        replay = self.replay(capability, request, script)
        steps = replay["steps"]
        answer = self._parser.ask(replay, replay_seconds(script))
        self._stderr = self._parser.stderr or self._stderr
        if is_text:
            calls = answer.tool_calls if "tool_calls" in self._parser.capabilities else None
            texts = answer.reasoning or "", answer.content or ""
            return Observation(*texts, tuple(map(_as_received, calls or ())))
        if (answer.ended_at or 0) > len(steps):
            cause = f"`ended_at` is {answer.ended_at}, and the replay has only {len(steps)} steps"
            raise SubjectError(cause + self.diagnostics, "protocol")
        return Observation(ended_at=answer.ended_at)

    def record(self, capability: Capability, request: Request, script: Script) -> Recording:
        """A command gets all the steps at once, and answers only with their sum."""
        seen = self.observe(capability, request, script)
        reply = seen.reasoning, seen.content, seen.tool_calls
        steps = [
            RecordedStep(TraceStep("step", step["text"], tuple(step["ids"]), ""), step["text"])
            for step in self.replay(capability, request, script)["steps"]
        ]
        answer = RecordedStep(TraceStep("answer", "", (), describe_delta(*reply)), "", *reply)
        return Recording([*steps, answer], is_summed=capability == "stream")

    def replay(self, capability: Capability, request: Request, script: Script) -> Json:
        """The line that the command is sent."""
        if capability in _WHOLE:
            steps = [("".join(script.output_texts), script.output_ids)]
        elif capability == "prompt":
            steps = []
        else:
            steps = pieces(script, request.lag if capability == "stream" else 0)
        line = self._replay(request, script.prompt_ids, steps)
        return line | {"stream": capability not in _WHOLE}

    @property
    def diagnostics(self) -> str:
        return stderr_note(self._stderr)

    def _limits_calls(self, request: Request) -> Skip | None:
        return limited_calls(request) if "tool_calls" in self._parser.capabilities else None

    def _replay(self, request: Request, prompt_ids: Ids, steps: list[tuple[str, Ids]]) -> Json:
        return {
            "family": self._family,
            "chat_template_kwargs": request.chat_template_kwargs,
            "prompt": {"text": self._decoded(prompt_ids), "ids": prompt_ids},
            "steps": [{"text": text, "ids": ids} for text, ids in steps],
        } | {key: request.fields[key] for key in ("tools", "tool_choice") if key in request.fields}


def _as_received(call: CommandCall) -> ToolCall:
    arguments = call.arguments
    return ToolCall(call.name, arguments if isinstance(arguments, str) else json.dumps(arguments))
