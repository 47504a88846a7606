"""The prompt has opened reasoning, and the model writes the opener too."""

import pytest
from scripted import model_of

from thinkcheck.engines.builtin.registry import reference_parser
from thinkcheck.parsers.markers import MarkerSplitter
from thinkcheck.parsers.openers import WithLateOpener

# One family for each kind of parser: a pair, a label, a frame, messages and channels.
SHAPES = ["deepseek-r1", "gemma4", "kimi-k3", "inkling", "gpt-oss"]


def splits(name, output):
    """The split of the whole output, and of the output in steps of each width."""
    model = model_of(name)
    family = model.family
    prompt = model.encode(family.turn_starts[0] + family.opener)
    found = set()
    for width in range(len(output) + 1):
        parser = reference_parser(family)(model.tokenizer, chat_template_kwargs={})
        parser.start(prompt)
        if not width:
            found.add(tuple(side or "" for side in parser.extract_reasoning(output, None)))
            continue
        steps = (output[start : start + width] for start in range(0, len(output), width))
        deltas = [parser.extract_reasoning_streaming("", "", step, (), (), ()) for step in steps]
        sides = [(d.reasoning or "", d.content or "") for d in (*deltas, parser.finish()) if d]
        found.add(tuple(map("".join, zip(("", ""), *sides, strict=True))))
    return found


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(
    ("written", "reasoning"),
    [
        ("{opener}Hm.", "Hm."),
        ("\n{opener}Hm.", "\nHm."),
        ("{opener}", ""),
        ("{opener}{opener}Hm.", "{opener}Hm."),
        ("Hm.{opener}", "Hm.{opener}"),
        ("<b>", "<b>"),
    ],
)
def test_only_an_opener_at_the_start_is_dropped(name, written, reasoning):
    family = model_of(name).family
    output = f"{written.format(opener=family.opener)}{family.bridge or ''}{family.closer}Oslo"
    assert splits(name, output) == {(reasoning.format(opener=family.opener), "Oslo")}


@pytest.mark.parametrize("name", SHAPES)
def test_an_output_that_ends_like_the_start_of_the_opener_is_reasoning(name):
    assert splits(name, "<") == {("<", "")}


@pytest.mark.parametrize("step", [1, 3, 100])
@pytest.mark.parametrize(
    ("output", "reasoning", "content", "is_answering"),
    [
        ("Well. <think>Hm.</think>Oslo", "Hm.", "Well. Oslo", True),
        ("Look: <tool_call>{}", "", "Look: <tool_call>{}", True),
        ("\n</think>Oslo <think>", "", "Oslo <think>", True),
        ("Oslo </think> <", "", "Oslo </think> <", False),
    ],
)
def test_a_late_opener_counts_until_a_call_or_the_answer(
    output, reasoning, content, is_answering, step
):
    markers = ["<think>"], ["</think>"], "<tool_call>"
    inner = MarkerSplitter("undecided", markers[0], "", *markers[1:])
    splitter = WithLateOpener(inner, *markers)
    parts = [splitter.feed(output[start : start + step]) for start in range(0, len(output), step)]
    parts.append(splitter.feed("", last=True))
    assert ["".join(side) for side in zip(*parts, strict=True)] == [reasoning, content]
    assert splitter.is_answering == is_answering
