"""Correcting the template's facts with samples, and noting where the two contradict each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...core.text import quoted
from .facts import Facts
from .infer import FactOverrides, infer_family
from .markers import InferredMarkers
from .sample import Sample, is_a_call, json_call_in, wrapper_in
from .template_probe import ABOUT_THINKING, squashed


def with_samples(facts: Facts, overrides: FactOverrides, samples: Sequence[Sample]) -> Facts:
    """`facts` are those of the template and the overrides alone."""
    if reasoned := [sample for sample in samples if sample.markers]:
        facts = _with_markers(facts, overrides, reasoned)
    elif ended := [sample for sample in samples if sample.stop]:
        # Only a stop token shows that a sample is whole, and that it kept its special tokens.
        facts = _without_reasoning(facts, overrides, ended[0])
    for sample in samples:
        for step in (_checked_state, _with_stop, _with_call, _with_wrapper):
            facts = step(facts, sample)
    return facts


def _settled(facts: Facts, *names: str) -> Facts:
    return replace(facts, settled={**facts.settled, **dict.fromkeys(names, "sample")})


def _contradicted(facts: Facts, sample: Sample, what: str) -> Facts:
    return replace(facts, contradictions=(*facts.contradictions, f"{sample.path.name} {what}."))


def _pair(markers: InferredMarkers | None) -> str:
    return f"{quoted(markers.start)} and {quoted(markers.end)}" if markers else "none"


def _with_markers(facts: Facts, overrides: FactOverrides, samples: list[Sample]) -> Facts:
    sample, stated = samples[0], facts.markers
    seen = sample.markers
    assert seen
    known = {seen.pairs[0], *(stated.pairs if stated else ())}
    for other in samples:
        if other.markers and other.markers.pairs[0] not in known:
            raise InputError(
                f"{sample.path} has the markers {_pair(seen)}, but {other.path} has "
                f"{_pair(other.markers)}. Give samples of one model"
            )
    agrees = stated is not None and seen.pairs[0] in stated.pairs
    if "markers" in overrides.sources and not agrees:
        raise InputError(
            f"{sample.path} has reasoning between {_pair(seen)}, which contradicts the options"
        )
    if stated and agrees:  # the sample may use a variant
        seen = replace(seen, start=stated.start, end=stated.end)
    found = _settled(infer_family(facts.probe, overrides, seen), "reasons", "markers")
    if stated and not agrees:
        what = f"has the markers {_pair(seen)}, but the template has {_pair(stated)}"
        return _contradicted(found, sample, what)
    if stated and facts.turn and seen.spacing != stated.spacing:
        ours, theirs = (quoted("…".join(markers.block)) for markers in (seen, stated))
        return _contradicted(
            found, sample, f"spaces its markers as {ours}, the template as {theirs}"
        )
    return found


def _without_reasoning(facts: Facts, overrides: FactOverrides, sample: Sample) -> Facts:
    """A whole reply with no reasoning settles it, unless something can ask the model to reason."""
    probe = facts.probe
    if facts.markers:
        is_asked = facts.prompts_reasoning or facts.starts_reasoning or bool(overrides.sources)
        is_asked |= any(marker in sample.text for marker in facts.markers.pairs[0])
    else:
        names = [*probe.syntax.variables, *probe.own_tags]
        is_asked = bool(facts.unknown) and any(map(ABOUT_THINKING.search, names))
    if is_asked or overrides.switch:
        return facts
    found = _settled(infer_family(probe, FactOverrides(no_reasoning=True)), "reasons")
    if token := next(filter(ABOUT_THINKING.search, sorted(probe.added)), None):
        return _contradicted(found, sample, f"has no reasoning, but the model has {quoted(token)}")
    return found


def _checked_state(facts: Facts, sample: Sample) -> Facts:
    """The sample must start as the default prompt's state says."""
    state, markers = facts.states["absent"], facts.markers
    if markers is None:
        return facts
    has_opener, has_closer = markers.start.strip() in sample.text, markers.end in sample.text
    if state == "closed":
        what = has_closer and "has reasoning, though the default prompt turns thinking off"
    elif state == "open" and has_opener:
        what = "has the opener, though the default prompt already ends in it"
    elif has_closer:
        is_lone = not (has_opener or state == "open" or markers.uses_channels)
        what = is_lone and "has the closer, but neither it nor the default prompt has the opener"
    else:
        is_whole = sample.stop and not (markers.uses_channels and has_opener)
        what = bool(is_whole) and "ends with no closer, though thinking is on by default"
    return _contradicted(facts, sample, what) if what else facts


def _with_stop(facts: Facts, sample: Sample) -> Facts:
    stops = facts.ending.stops
    if sample.stop is None:
        return facts
    if sample.stop not in stops:
        what = f"ends with {quoted(sample.stop)}, but the model's files give {quoted(stops[0])}"
        facts = _contradicted(facts, sample, what)
    # A call may have a stop token of its own, which is not the usual one.
    order = [*stops, sample.stop] if _has_a_call(facts, sample) else [sample.stop, *stops]
    ending = replace(facts.ending, stops=list(dict.fromkeys(order)))
    return _settled(replace(facts, ending=ending), "stop")


def _has_a_call(facts: Facts, sample: Sample) -> bool:
    marker, markers = facts.calls.marker, facts.markers
    text = sample.text if markers and markers.uses_channels else sample.answer
    return bool(marker and marker in text) or is_a_call(sample.answer, facts.probe)


def _with_call(facts: Facts, sample: Sample) -> Facts:
    stated, seen = facts.calls, json_call_in(sample.answer, facts.probe)
    uses_channels = facts.markers and facts.markers.uses_channels
    if (
        seen
        and not uses_channels
        and squashed(seen.example or "") not in squashed(stated.example or "")
    ):
        if stated.marker:
            what = (
                f"writes a call as {quoted(seen.example)}, the template as {quoted(stated.example)}"
            )
            facts = _contradicted(facts, sample, what)
        return _settled(replace(facts, calls=seen), "tool_call")
    if not _has_a_call(facts, sample):
        return facts
    if stated.marker and stated.marker in sample.text:
        return _settled(facts, "tool_call")
    what = f"has a call in a syntax that the template does not show: {quoted(sample.answer)}"
    return _contradicted(facts, sample, what)


def _with_wrapper(facts: Facts, sample: Sample) -> Facts:
    markers, ending, probe = sample.markers, facts.ending, facts.probe
    answer = sample.answer.removesuffix((ending.trailer or "").strip()).rstrip()
    if not (markers and answer) or markers.uses_channels or _has_a_call(facts, sample):
        return facts
    stated, seen = ending.wrapper, wrapper_in(answer, probe)
    if stated and answer.startswith(stated.begin.strip()):
        is_whole = answer.endswith(stated.end.strip())
        return _settled(facts, "wrapper", "spelling") if is_whole else facts
    framing = [tag for tag in probe.tags(answer) if answer.startswith(tag) or answer.endswith(tag)]
    if framing and not seen:
        what = f"has {quoted(framing[0])} at an end of its answer, which no fact explains"
        return _contradicted(facts, sample, what)
    if stated:
        what = f"does not start its answer with {quoted(stated.begin)}, as the template does"
        facts = _contradicted(facts, sample, what)
    elif seen and not ending.gap:
        what = f"starts its answer with {quoted(seen.begin)}, which the template does not write"
        facts = _contradicted(facts, sample, what)
    return _settled(replace(facts, ending=replace(ending, wrapper=seen)), "wrapper", "spelling")
