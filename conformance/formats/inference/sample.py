"""Reading a sample: one raw output of the real model, for a first turn with the defaults."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Any

from ...core.errors import InputError
from ...core.text import quoted
from ...suite.family import Wrapper
from ..parsing.output import output_in, refuse_stripped
from ..parsing.server_replies import refuse_server_reply
from ..probe_messages import TOOL_NAME
from .calls import CallFacts
from .facts import Facts
from .marker_pairs import closer_for, is_closing, look_like_a_pair
from .markers import InferredMarkers
from .template_probe import ABOUT_THINKING, TemplateProbe
from .unknown import UnknownFactError

_MAX_BYTES = 1_000_000
_ABOUT_CALLS = re.compile(r"call|tool|function", re.IGNORECASE)
_LABEL = re.compile(r"(thought|thinking|analysis)\n")
# Some models mark their reasoning with a line of plain text, such as `## Thinking`.
_HEADING = re.compile(r"\s*([#*].{1,60}|.{1,60}:|\w+)[ *]*\n")
_LIMA = '{"city": "Lima"}'
_ARGUMENT_KEYS = ("arguments", "parameters")


@dataclass(frozen=True)
class Sample:
    path: Path
    text: str  # without the stop token
    stop: str | None
    markers: InferredMarkers | None  # None unless the sample holds reasoning and its end

    @property
    def answer(self) -> str:
        """The text after any reasoning."""
        return (self.text.partition(self.markers.end)[2] if self.markers else self.text).strip()


def read_sample(path: Path, facts: Facts) -> Sample:
    """`facts` are those of the template alone."""
    try:
        saved = _read_text(path)
        refuse_server_reply(saved, facts.family)
        text, stop = _without_stop(saved, facts)
        if not text.strip():
            raise InputError("it holds no output")
        if facts.states["absent"] == "undecided":
            refuse_stripped(text, facts.family)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Sample(path, text, stop, _known_markers(text, facts) or _own_markers(text, path, facts))


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise InputError(f"it is larger than the limit of {_MAX_BYTES:,} bytes")
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{error.reason}; save it as UTF-8 text") from None


def _without_stop(saved: str, facts: Facts) -> tuple[str, str | None]:
    probe, family = facts.probe, facts.family
    if "\n" not in saved.strip() and re.search(r'^\s*"[^ ]*>|>\\n|\\n<', saved):
        raise InputError("it looks like an escaped string. Save the text itself, as `jq -j` does")
    if re.search(r"[\0\x1b]", saved):
        raise InputError("it holds NUL bytes or terminal codes. Save only the model's output")
    header = family.turn_starts[0]
    if header in saved and not _starts_a_reply(saved.partition(header)[0], facts):
        raise InputError(f"it holds the prompt. Keep only what follows {quoted(header)}")
    # Where reasoning is a message of its own, the token that ends it may also end a turn.
    earlier = "".join(saved.rpartition(header)[:2])
    output = output_in(saved.removeprefix(earlier), "", family)
    output.text = earlier + output.text
    if output.stop:
        return output.text, output.stop
    text = output.text.rstrip()
    *tags, last = probe.tags(text) or [""]
    token = probe.token(last, ends_a_turn=True) if last and text.endswith(last) else None
    known = [*family.markers, *family.other_markers]
    is_paired = any(look_like_a_pair(tag, last) for tag in tags)
    is_a_marker = is_paired or ABOUT_THINKING.search(last) or any(last in one for one in known)
    if token and token.special and not is_a_marker:
        return text.removesuffix(last), last
    return output.text, None


def _starts_a_reply(text: str, facts: Facts) -> bool:
    """Whether the text before an assistant header is the model's own, earlier message."""
    opening = facts.probe.tags(facts.probe.first_prompt)[:2]
    is_a_prompt = any(text.lstrip().startswith(tag) for tag in opening)
    may_use_channels = facts.markers is None or facts.markers.uses_channels
    return may_use_channels and bool(text.strip()) and not is_a_prompt


def _known_markers(text: str, facts: Facts) -> InferredMarkers | None:
    """The template's markers, spelt as in the sample, if the sample uses them."""
    if (markers := facts.markers) is None:
        return None
    is_open = facts.states["absent"] == "open"
    for start, end in markers.pairs:
        if end in text and (is_open or text.lstrip().startswith(start.lstrip())):
            used = replace(markers, start=start, end=end)
            return used if markers.uses_channels else _spelt_as_in(text, used)
    return None


def _own_markers(text: str, path: Path, facts: Facts) -> InferredMarkers | None:
    """Markers that the template does not show. Raises if the sample may hide some."""
    probe, evidence = facts.probe, f"the model writes them around its reasoning in {path.name}"
    if markers := _as_messages(text, facts, evidence):
        return markers
    family = facts.family
    known = "".join([*family.markers, *family.other_markers, facts.calls.example or ""])
    tags = [tag for tag in probe.tags(text) if tag not in known and not _ABOUT_CALLS.search(tag)]
    if tags and text.lstrip().startswith(start := tags[0]):
        end = _closing_tag(probe, start, text)
        # With nothing after it, the pair may be a wrapper around the answer.
        if end and (text.partition(end)[2].strip() or ABOUT_THINKING.search(start)):
            label = _LABEL.match(text.partition(start)[2])
            lead = label[0] if label and not ABOUT_THINKING.search(start) else ""
            return _spelt_as_in(text, InferredMarkers(start, end, evidence, lead))
        if not (facts.markers and end):
            why = f"it starts with {quoted(start)}, but no matching tag and answer follow"
            raise _unclear(path, f"{why}. If it was cut off, sample more tokens")
    if facts.markers is None:
        for tag in tags:
            if ABOUT_THINKING.search(tag) or tag in probe.added or _closes_nothing(tag, tags):
                raise _unclear(path, f"it holds {quoted(tag)}, but does not start with an opener")
        if (heading := _HEADING.match(text)) and ABOUT_THINKING.search(heading[1]):
            raise _unclear(path, f"it starts with {quoted(heading[1])}, which is no tag")
    return None


def _closes_nothing(tag: str, tags: list[str]) -> bool:
    is_a_header = tag.startswith("[")  # such as [FINAL ANSWER]
    return (is_a_header or is_closing(tag)) and not any(look_like_a_pair(tag, t) for t in tags)


def _unclear(path: Path, why: str) -> UnknownFactError:
    return UnknownFactError("markers", f"{path} does not show them: {why}.")


def _closing_tag(probe: TemplateProbe, opener: str, text: str) -> str | None:
    later = probe.tags(text.partition(opener)[2])
    if (usual := closer_for(probe, opener)) in later:
        return usual
    return next((tag for tag in later if is_closing(tag) and look_like_a_pair(opener, tag)), None)


def _as_messages(text: str, facts: Facts, evidence: str) -> InferredMarkers | None:
    """Channel formats: a message with the reasoning, then the assistant header once more."""
    first, header, second = text.partition(facts.turn_starts[0])
    if not header or facts.markers:
        return None
    start, end = (_leading_tags(facts.probe, message) for message in (first, second))
    last = "".join(facts.probe.tags(first)[-1:])
    if not (start and end and start != end and first.rstrip().endswith(last)):
        return None
    bridge = first[first.rindex(last) :] + header + second.partition(end)[0]
    return InferredMarkers(start, end, evidence, bridge=bridge)


def _leading_tags(probe: TemplateProbe, text: str) -> str:
    """The tag that starts the text, with a second one if just a word lies between them."""
    first, second, *_ = *probe.tags(text), "", ""
    found = re.match(rf"{re.escape(first)}(\w+{re.escape(second)})?", text.lstrip())
    return (found[0] if second else first) if found and first else ""


def _spelt_as_in(text: str, markers: InferredMarkers) -> InferredMarkers:
    """With the sample's whitespace, wherever the sample shows it."""
    head, _, answer = text.partition(markers.end)
    reasoning = head.partition(markers.start)[2] if markers.start in head else head
    if reasoning.strip():
        markers = replace(markers, bridge=reasoning.removeprefix(reasoning.rstrip()))
        if markers.start in head and not markers.label:
            markers = replace(markers, lead=reasoning.removesuffix(reasoning.lstrip()))
    if answer.strip():
        gap = answer.removesuffix(answer.lstrip()) + markers.gap.lstrip()
        markers = replace(markers, gap=gap)
    return markers


def wrapper_in(answer: str, probe: TemplateProbe) -> Wrapper | None:
    """The pair of tags around an answer, with the whitespace inside them."""
    begin = "".join(probe.tags(answer)[:1])
    end = _closing_tag(probe, begin, answer) if begin else None
    if not (end and answer.startswith(begin) and answer.endswith(end)) or is_a_call(answer, probe):
        return None
    inside = answer.removeprefix(begin).removesuffix(end)
    before, _, behind = inside.partition(inside.strip()) if inside.strip() else ("", "", "")
    return Wrapper(begin=begin + before, end=behind + end)


def is_a_call(answer: str, probe: TemplateProbe) -> bool:
    return any(answer.startswith(tag) for tag in filter(_ABOUT_CALLS.search, probe.tags(answer)))


def json_call_in(answer: str, probe: TemplateProbe) -> CallFacts | None:
    """The syntax of a call that is a tag, a JSON object with a name, and maybe a closing tag."""
    for tag in dict.fromkeys(probe.tags(answer)):
        if not (lead := re.search(rf"{re.escape(tag)}\s*\[?(?={{)", answer)):
            continue
        with suppress(ValueError, RecursionError):
            call, end = json.JSONDecoder().raw_decode(answer, lead.end())
            if key := _arguments_key(call):
                rest = answer[end:].partition(tag)[0].rstrip()
                closing = (
                    "".join(rest.partition(tags[0])[:2]) if (tags := probe.tags(rest)) else rest
                )
                syntax = f'{lead[0]}{{"name": "${{name}}", "{key}": ${{arguments}}}}{closing}'
                example = Template(syntax).safe_substitute(name=TOOL_NAME, arguments=_LIMA)
                return CallFacts(tag, example, syntax)
    return None


def _arguments_key(call: dict[str, Any]) -> str | None:
    return next((key for key in _ARGUMENT_KEYS if call.keys() == {"name", key}), None)
