"""Rendering a shared case, which gives a `reply`, into a literal case for one family."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from pydantic import ValidationError

from ..core.errors import InputError
from ..core.exchange import Request
from ..core.time_limit import TimeLimitExceeded
from ..suite.case_file import CaseEntry, Plain, SharedEntry, Situation, as_pieces, text_of
from ..suite.cases import AnyCase, Case, Expanded, Shared, is_shared
from ..suite.error_messages import explain_value
from ..suite.family import Setting
from ..suite.placeholders import fill, split
from .case_prompt import render_prompt
from .history_format import HistoryFormat
from .layout import Layout, Pieces
from .model import Model
from .probe_messages import TOOLS, user
from .states import ParsedPrompt, current_turn, has_a_turn, read_prompt
from .tokenize_case import request_of, with_setting

_ENGINES_MAY_DIFFER = "The format does not settle this for this family, so engines may differ."


class CaseRenderer:
    """Renders shared cases with one model's template and family file."""

    def __init__(self, model: Model) -> None:
        self._model, self._family = model, model.family
        self.history_format = HistoryFormat(model.family, model.template.text, self._render_prompt)
        self._prompts: dict[tuple[str, bool], str | None] = {}

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.history_format)

    def render(self, case: Shared) -> Case | None:
        """The literal case, or None if the template cannot render its request or its reply."""
        try:
            return self._render_case(case)
        except ValidationError as error:  # such as an output that is too long
            raise case.error(explain_value(error, CaseEntry)[1]) from None

    def parse_prompt(self, case: Expanded[Situation]) -> ParsedPrompt | None:
        """Render the case's prompt and read its state. None if the template rejects it."""
        request = request_of(case)
        prompt = self._render_prompt(request, of_a_case=True)
        if prompt is None or (request.messages and not has_a_turn(prompt, self._family, request)):
            return None
        return read_prompt(prompt, self._family, request, case.setting)

    def first_prompt(self, setting: Setting, *, whole: bool = True) -> str:
        """A first turn's prompt, up to any reasoning marker. Unless `whole`, only its header."""
        request = Request({"messages": [user()]})
        prompt = self._render_prompt(with_setting(request, self._family.switch, setting)) or ""
        header = turn = current_turn(prompt, self._family)
        for marker in self._family.markers:
            header = header.partition(marker.strip())[0]
        return prompt.removesuffix(turn) + header if whole else header

    def _render_case(self, case: Shared) -> Case | None:
        entry = self._fill_placeholders(case)
        parsed_prompt = self.parse_prompt(replace(case, entry=entry))
        rendered = parsed_prompt and self._render_reply(entry, parsed_prompt)
        if not rendered:
            return None
        return Expanded(case.family, case.name, rendered, case.setting, case.path, case.line)

    def _render_reply(self, entry: SharedEntry, parsed_prompt: ParsedPrompt) -> CaseEntry | None:
        reply, calls = entry.reply, None
        if reply.drafted_calls:
            inner_calls = self.history_format.render_calls(reply.drafted_calls, entry.tools)
            if inner_calls is None:
                return None
            reply = reply.model_copy(
                update={"reasoning": [*as_pieces(reply.reasoning), inner_calls.text]}
            )
        if reply.quoted_calls:
            as_text = self.history_format.render_calls(reply.quoted_calls, entry.tools or TOOLS)
            if as_text is None or self.layout.uses_channels:
                return None
            content = [*as_pieces(reply.content), f"\n{as_text.text}"]
            reply = reply.model_copy(update={"content": content})
            # The expectations are made from `entry`, and the client must get these calls as text.
            entry = entry.model_copy(
                update={"reply": entry.reply.model_copy(update={"content": content})}
            )
        if reply.tool_calls:
            calls = self.history_format.render_calls(reply.tool_calls, entry.tools)
            if calls is None or (self.layout.uses_channels and reply.content):
                return None
        layout = self.layout.after(parsed_prompt.prompt)
        rendered = layout.render(reply, parsed_prompt.state, calls, cut=entry.finish == "length")
        closed = parsed_prompt.state == "closed"
        if closed and not calls and reply.content is None:
            return None
        expect = {"is_reasoning_end": closed, "boundary": rendered.boundary}
        expect |= _client_expectations(entry, closed)
        unchecked = set(entry.unchecked)
        keys = {key: getattr(entry, key) for key in entry.model_fields_set - _SHARED_KEYS}
        keys["expect"] = {key: value for key, value in expect.items() if key not in unchecked}
        keys["output"] = rendered.output[0] if _is_text(rendered.output) else rendered.output
        if calls and entry.finish == "stop" and calls.stop not in (None, self._family.stop[0]):
            keys["stop_token"] = calls.stop
        if entry.level == "required" and not (parsed_prompt.certain and rendered.certain):
            keys |= {"level": "advisory", "why": f"{entry.why or ''} {_ENGINES_MAY_DIFFER}".strip()}
        return CaseEntry.model_validate({_ALIASES.get(key, key): v for key, v in keys.items()})

    def _fill_placeholders(self, case: Shared) -> SharedEntry:
        """The entry with placeholders filled in."""
        if not case.entry.placeholders and "${" not in (case.entry.why or ""):
            return case.entry

        def value(name: str) -> str:
            if name in ("prompt", "header"):
                return self.first_prompt(case.setting, whole=name == "prompt")
            layout, family = self.layout, self._family
            own = {"begin": layout.begin, "end": layout.end, "opener": family.bare_opener}
            return own.get(name) or str(getattr(family, name))

        def pieces(text: Any) -> Pieces | None:
            return text and [
                part for one in as_pieces(text) for part in self._fill_piece(one, value)
            ]

        written = case.entry.model_dump(exclude_unset=True, by_alias=True)
        keys, reply = fill(written, value), case.entry.reply
        keys["reply"] |= {"reasoning": pieces(reply.reasoning), "content": pieces(reply.content)}
        return SharedEntry.model_validate(keys)

    def _fill_piece(self, piece: str | Plain, value: Callable[[str], str]) -> Pieces:
        """Fill in placeholders. A quoted special token becomes ordinary tokens (`Plain`)."""
        if isinstance(piece, Plain):
            return [Plain(plain=fill(piece.plain, value))]
        special = self._family.special_tokens
        return [
            Plain(plain=text) if is_marker and any(token in text for token in special) else text
            for text, is_marker in split(piece, value)
        ]

    def _render_prompt(self, request: Request, *, of_a_case: bool = False) -> str | None:
        model, key = self._model, (repr(request), of_a_case)
        if key not in self._prompts:
            try:
                if of_a_case:
                    self._prompts[key] = render_prompt(
                        request, model.template, model.tokenizer
                    ).text
                else:
                    self._prompts[key] = model.template.render(model.tokenizer, request)
            except InputError as error:
                if isinstance(error.__context__, TimeLimitExceeded):
                    raise
                self._prompts[key] = None
        return self._prompts[key]


_SHARED_KEYS = SharedEntry.model_fields.keys() - CaseEntry.model_fields.keys()
_ALIASES = {"json_schema": "schema"}


def _is_text(output: Pieces) -> bool:
    return len(output) == 1 and isinstance(output[0], str)


def render_cases(cases: Sequence[AnyCase], model: Callable[[], Model]) -> list[AnyCase]:
    """Render one family's shared cases. The model is built only if there is one."""
    renderer = cache(lambda: CaseRenderer(model()))
    found = (renderer().render(case) if is_shared(case) else case for case in cases)
    return [case for case in found if case]


def _client_expectations(entry: SharedEntry, closed: bool) -> dict[str, Any]:
    """The expectations on what the client receives."""
    reply, hidden = entry.reply, closed or entry.hides_reasoning
    if reply.content == "" and not (reply.tool_calls or closed):
        # With no answer after the closer, the model meant the calls in its reasoning.
        reply = reply.model_copy(update={"tool_calls": reply.drafted_calls})
    received: dict[str, Any] = {
        "reasoning": None if hidden else text_of(as_pieces(reply.reasoning)).strip() or None,
        "content": text_of(as_pieces(reply.content)).strip() or None,
    }
    request = Request(entry.fields)
    for stop in request.stop_strings:
        if received["content"]:
            received["content"] = received["content"].partition(stop)[0].strip() or None
    if reason := expected_finish_reason(request, entry.finish, has_calls=bool(reply.tool_calls)):
        received["finish_reason"] = reason
    if entry.tools or reply.tool_calls or reply.quoted_calls:
        one_at_most = request.fields.get("parallel_tool_calls") is False
        received["tool_calls"] = reply.tool_calls[:1] if one_at_most else reply.tool_calls
    if entry.kept:
        received["kept"] = entry.kept
    return received


def expected_finish_reason(request: Request, finish: str, *, has_calls: bool) -> str | None:
    """The `finish_reason` that a client must get, or None if a case should not check it."""
    # For a named tool OpenAI says stop, and other servers differ. A completion is not parsed.
    if isinstance(request.fields.get("tool_choice"), dict) or request.prompt is not None:
        return None
    return "tool_calls" if has_calls and finish == "stop" else finish
