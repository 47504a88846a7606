"""What a sample of the model's output adds to its template. The samples here are made up."""

import pytest
import yaml

from thinkcheck.core.errors import InputError
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.onboarding.onboard import find_facts, onboard

THINK = ("<think>", "</think>")
WRITES = "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
CALLS = "{% for c in m.tool_calls %}<call>{{ c.function | tojson }}</call>{% endfor %}"
ON = {"history": WRITES, "tail": "{% if enable_thinking is false %}<think></think>{% endif %}"}
OFF = {"history": WRITES, "tail": "{% if not enable_thinking %}<think></think>{% endif %}"}
END = "<|im_end|>"
REASONED = f"<think>\nAny city.\n</think>\n\nOslo.{END}"
CALL = '{"name": "look_up", "arguments": {"city": "Oslo", "days": 2}}'
NEWLINES = {"after_opener": "\n", "before_closer": "\n", "after_closer": "\n\n"}


@pytest.fixture
def saved(tmp_path):
    def save(*outputs):
        paths = [tmp_path / f"sample-{number}.txt" for number in range(len(outputs))]
        for path, output in zip(paths, outputs, strict=True):
            path.write_bytes(output if isinstance(output, bytes) else output.encode())
        return paths

    return save


@pytest.fixture
def sampled(make_model, saved):
    def facts_of(*outputs, given=None, **parts):
        return find_facts(str(make_model(**parts)), given or FactOverrides(), saved(*outputs))[0]

    return facts_of


@pytest.mark.parametrize(
    ("output", "keys"),
    [
        (REASONED, {"opener": "<think>", "closer": "</think>", "spacing": NEWLINES}),
        ("[MULL]Hm.[/MULL]Oslo.", {"opener": "[MULL]", "closer": "[/MULL]"}),
        ("<|part>thought\nHm.<part|>Oslo.", {"opener": "<|part>thought\n", "closer": "<part|>"}),
        (
            f"<a>Hm.</a><b>\nOslo.\n</b>{END}",
            {"opener": "<a>", "closer": "</a>", "wrapper": {"begin": "<b>\n", "end": "\n</b>"}},
        ),
        (
            f"<|to|>self<|say|>Hm.{END}<|im_start|>assistant\n<|to|>user<|say|>Oslo.{END}",
            {
                "opener": "<|to|>self<|say|>",
                "closer": "<|to|>user<|say|>",
                "bridge": f"{END}<|im_start|>assistant\n",
            },
        ),
        (
            f"<a>Hm.</a><do>\n{CALL}\n</do>{END}",
            {
                "opener": "<a>",
                "closer": "</a>",
                "tool_call": "<do>",
                "call_syntax": '<do>\n{"name": "${name}", "arguments": ${arguments}}\n</do>',
            },
        ),
    ],
    ids=["whitespace", "no-stop", "label", "wrapper", "messages", "call"],
)
def test_a_sample_shows_what_a_plain_template_does_not(sampled, output, keys):
    facts = sampled(output)
    shown = {"opener", "closer", "spacing", "wrapper", "bridge", "tool_call", "call_syntax"}
    assert facts.family.model_dump(include=shown, exclude_defaults=True) == keys
    assert (facts.evidence["reasons"], facts.evidence["markers"]) == ("sample", "sample")
    assert (facts.states["absent"], facts.contradictions) == ("undecided", ())


@pytest.mark.parametrize("history", ["", WRITES])
def test_only_a_whole_sample_shows_that_a_model_does_not_reason(sampled, history):
    whole, stripped = (sampled(text, history=history) for text in (f"Oslo.{END}", "Hm. Oslo."))
    assert (whole.markers, whole.evidence["reasons"]) == (None, "sample")
    assert stripped.evidence["reasons"] == "assumed"


def test_one_sample_with_reasoning_outweighs_one_without(sampled):
    assert sampled(f"Oslo.{END}", REASONED).family.markers == list(THINK)


def test_a_plain_sample_agrees_with_a_model_that_is_off_by_default(sampled):
    facts = sampled(f"Oslo.{END}", **OFF)
    assert (facts.family.markers, facts.contradictions) == (list(THINK), ())


@pytest.mark.parametrize(
    ("parts", "output", "what"),
    [
        (ON, f"<mull>Hm.</mull>Oslo.{END}", "has the markers ‹<mull>› and ‹</mull>›, but"),
        (ON, REASONED, "spaces its markers"),
        (ON, f"Oslo.{END}", "ends with no closer"),
        (ON, f"Hm.</think>Oslo.{END}", "has the closer, but"),
        (ON, f"<think>Hm.</think><b>Oslo.</b>{END}", "starts its answer with ‹<b>›"),
        (ON, f"<think>Hm.</think>Oslo.<fin>{END}", "has ‹<fin>› at an end"),
        (ON, "<think>Hm.</think>Oslo.<|im_start|>", "ends with ‹<|im_start|>›"),
        (OFF, f"<think>Hm.</think>Oslo.{END}", "though the default prompt turns thinking off"),
        ({"tail": "<think>"}, REASONED, "the default prompt already ends in it"),
        ({"history": CALLS}, f"<tool_call>{CALL}</tool_call>{END}", "writes a call as"),
        ({}, f"<function=look_up></function>{END}", "a syntax that the template does not show"),
        ({"tokens": THINK}, f"Oslo.{END}", "has no reasoning, but the model has"),
    ],
)
def test_a_contradiction_is_said(sampled, parts, output, what):
    [contradiction] = sampled(output, **parts).contradictions
    assert what in contradiction


@pytest.mark.parametrize(
    "content",
    [
        REASONED + "\n",
        REASONED.replace("\n", "\r\n") + "\r\n",
        REASONED.replace("\n", "\r\n", 1),
        REASONED.encode("utf-8-sig"),
        REASONED.encode("utf-16"),
        REASONED + END * 3,
    ],
    ids=["newline", "crlf", "mixed", "bom", "utf-16", "padded"],
)
def test_how_the_file_was_saved_makes_no_difference(sampled, content):
    family = sampled(content).family
    assert (family.markers, family.spacing.model_dump()) == (list(THINK), NEWLINES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no output"),
        (b"<think>\xe9", "save it as UTF-8"),
        ('{"choices": [{"text": "<think>", "finish_reason": "stop"}]}', "a server's reply"),
        ('"<think>\\nHm.\\n</think>\\n\\nOslo."', "an escaped string"),
        (f"<|im_start|>user\nHi{END}\n<|im_start|>assistant\n{REASONED}", "holds the prompt"),
        ("<think>\nAny city", "no matching tag and answer follow"),
        (f"<b>Oslo.</b>{END}", "no matching tag and answer follow"),
        (f"Any city.</mull>Oslo.{END}", "does not start with an opener"),
        (f"## Thinking\nAny city.\n## Reply\nOslo.{END}", "which is no tag"),
    ],
)
def test_a_sample_that_cannot_be_read_is_refused(sampled, content, message):
    with pytest.raises(InputError, match=f"sample-0.txt.*{message}"):
        sampled(content)


def test_samples_must_agree_with_each_other_and_with_the_options(sampled):
    with pytest.raises(InputError, match="Give samples of one model"):
        sampled(REASONED, "<a>Hm.</a>Oslo.")
    with pytest.raises(InputError, match="contradicts the options"):
        sampled(REASONED, given=FactOverrides(no_reasoning=True))


def test_markers_that_are_no_tags_can_be_given_and_confirmed(sampled):
    given = FactOverrides("## Thinking", "## Reply")
    facts = sampled(f"## Thinking\nAny city.\n## Reply\n\nOslo.{END}", given=given)
    assert facts.family.spacing.model_dump() == NEWLINES
    assert "wrapper" not in facts.assumed


@pytest.mark.slow
def test_each_sample_becomes_a_literal_case(make_model, saved, tmp_path, run_generated):
    samples = saved(REASONED, f"<think>Hm.</think><call>{CALL}</call>{END}", "<think>Any ci")
    model, out = str(make_model(**ON | {"history": WRITES + CALLS})), tmp_path / "out"
    done = onboard(model, out, None, FactOverrides(), force=False, samples=samples)
    assert "- [ ] A sample contradicts the model's files" in done.checklist
    plain, call, cut = yaml.safe_load((out / "cases/model.yaml").read_text())["cases"][:3]
    assert plain["output"] == REASONED.removesuffix(END)
    assert (plain["expect"]["reasoning"], plain["expect"]["content"]) == ("Any city.", "Oslo.")
    assert call["expect"]["tool_calls"] == [yaml.safe_load(CALL)]
    assert (cut["finish"], cut["expect"]["boundary"]) == ("length", "never")
    results = run_generated(out, keyword="/sample-", checks=["template", "boundary", "split"])
    statuses = {result.status for result in results}
    assert statuses - {"skip"} == {"pass"}
