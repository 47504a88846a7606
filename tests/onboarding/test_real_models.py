"""Onboarding must find, from the publisher's files alone, what each family file states."""

import shutil

import pytest
from requirements import missing
from samples import EACH_TOKENIZER

from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.formats.sources import locate
from thinkcheck.onboarding.onboard import find_facts, onboard
from thinkcheck.suite.family import load_families, load_family

pytestmark = pytest.mark.slow

FAMILIES = load_families()

# It reads the last marker anywhere, and answers NO_MARKER where there is none.
LAST_MARKER = """\
class Parser:
    def __init__(self, tokenizer, *, chat_template_kwargs):
        self.decode = tokenizer.decode

    def is_reasoning_end(self, input_ids):
        text = self.decode(list(input_ids))
        opener, closer = text.rfind({opener!r}), text.rfind({closer!r})
        return {no_marker} if opener == closer else closer > opener
"""

SPECIAL = "The markers are special tokens"
NO_MARKER = "Thinking off renders no marker"
ALIKE = "On and off end alike"
IGNORED = "The switch is ignored"
OLD_CLOSER = "An old closer is the last marker after a tool result"
SYSTEM = "The template's own system prompt holds markers"
MERGES = "A marker tokenizes differently"
NULL = "Null differs"
HAZARDS = {
    "deepseek-r1": {IGNORED, OLD_CLOSER},
    "deepseek-v3.1": {OLD_CLOSER},
    "gemma4": {SPECIAL, NO_MARKER, ALIKE},
    "gemma4-31b": {SPECIAL},
    "gpt-oss": {SPECIAL, IGNORED},
    "ministral-3": {SPECIAL, IGNORED, OLD_CLOSER, SYSTEM},
    "nemotron-nano-v2": {MERGES},
    "nemotron-v3": {NULL},
    "qwen3": {OLD_CLOSER},
    "qwen3-thinking-2507": {IGNORED},
    "qwen3.5": set(),
    "qwen3.8": set(),
    "smollm2": set(),
    "smollm3": {OLD_CLOSER, SYSTEM, NULL},
}


@pytest.fixture(scope="module", params=EACH_TOKENIZER)
def onboarded(request, models, tmp_path_factory):
    family, folder = FAMILIES[request.param], tmp_path_factory.mktemp("neutral")
    source = models / family.name
    try:
        source = source if source.is_dir() else locate(family.repository)[1]
    except InputError as error:
        missing(str(error))
    shutil.copytree(source, folder / "model")
    yield (
        family,
        onboard(str(folder / "model"), folder / "out", None, FactOverrides(), force=False),
        folder,
    )
    shutil.rmtree(folder / "model")


def test_it_finds_what_the_family_file_states(onboarded):
    family, _, folder = onboarded
    found = load_family(folder / "out/families/model.yaml")
    for fact in ("opener", "closer", "switch", "states", "turn_starts", "wrapper", "trailer"):
        assert getattr(found, fact) == getattr(family, fact), fact
    assert found.tool_call == family.tool_call
    assert found.stop[0] == family.stop[0]
    stated = {token.text: token for token in family.tokens}
    for token in found.tokens:
        if other := stated.get(token.text):
            assert (token.special, token.id) == (other.special, other.id or token.id)


def test_qwen3_with_other_names_needs_no_option(models, tmp_path):
    names = {"</think>": "<|mulled|>", "<think>": "<|mull|>", "enable_thinking": "do_mull"}
    for path in (models / "qwen3").iterdir():
        text = path.read_text(encoding="utf-8")
        for old, new in names.items():
            text = text.replace(old, new)
        (tmp_path / path.name).write_text(text, encoding="utf-8")
    done = onboard(str(tmp_path), tmp_path / "out", "renamed", FactOverrides(), force=False)
    found = done.facts.family
    assert (found.markers, found.switch.argument) == (["<|mull|>", "<|mulled|>"], "do_mull")
    assert (found.states, found.tool_call) == (FAMILIES["qwen3"].states, "<tool_call>")
    assert done.parser_results.own is None


def test_the_generated_parser_and_the_familys_own_pass_the_generated_cases(onboarded):
    family, done, _ = onboarded
    assert done.parser_results.cases >= 20
    assert done.parser_results.own is None
    assert done.parser_results.registered.get(family.name if family.closer else "default") is None


def test_all_before_the_evidence_fits_on_a_screen(onboarded):
    assert onboarded[1].checklist.splitlines().index("## Evidence") <= 24


def test_a_sample_shows_the_markers_that_a_plain_template_hides(models, tmp_path):
    source = models / "smollm3"
    try:
        source = source if source.is_dir() else locate(FAMILIES["smollm3"].repository)[1]
    except InputError as error:
        missing(str(error))
    model = shutil.copytree(source, tmp_path / "model")
    shutil.copy(FAMILIES["smollm2"].template_path, model / "chat_template.jinja")
    sample = tmp_path / "sample.txt"
    sample.write_text("<think>\nAny city will do.\n</think>\n\nOslo.<|im_end|>")
    facts, _ = find_facts(str(model), FactOverrides(), [sample])
    assert facts.family.markers == ["<think>", "</think>"]
    assert (facts.marker_ids("</think>"), facts.contradictions) == ([128003], ())


def test_the_checklist_names_the_hazards_of_the_format(onboarded):
    family, done, _ = onboarded
    if family.name not in HAZARDS:
        assert "## Hazards" in done.checklist  # every format so far has one
        return
    section = done.checklist.partition("## Hazards")[2].partition("## Left")[0]
    assert {text for text in set().union(*HAZARDS.values()) if text in section} == HAZARDS[
        family.name
    ]


def test_the_generated_files_pass_on_a_stand_in(onboarded, run_generated):
    results = run_generated(
        onboarded[2] / "out", tokenizers="embedded", checks=["template", "boundary", "split"]
    )
    others = [result.skip for result in results if result.status != "pass"]
    assert len(others) < len(results) / 5 and set(others) <= {"needs-an-engine"}


@pytest.mark.parametrize(
    ("no_marker", "state", "fault"),
    [(False, "closed", Fault.BYPASS), (True, "undecided", Fault.TOO_EARLY)],
    ids=["shipped", "proposed-fix"],
)
def test_the_cases_catch_both_ways_to_misread_no_marker(
    onboarded, run_generated, no_marker, state, fault
):
    family, done, folder = onboarded
    opener, closer = family.markers or ("<think>", "</think>")
    parser = folder / f"faulty_{no_marker}.py"
    parser.write_text(LAST_MARKER.format(opener=opener, closer=closer, no_marker=no_marker))
    results = run_generated(
        folder / "out",
        f"{parser}:Parser",
        tokenizers="embedded",
        checks=["prompt"],
        keyword="/thinking-",
    )
    unmarked = [p for p in done.facts.prompts.values() if opener not in p and closer not in p]
    allowed = any(
        done.facts.prompts[key] in unmarked and value == state
        for key, value in done.facts.states.items()
    )
    assert not allowed or fault in {result.fault for result in results if result.failed}
    assert allowed or family.name != "gemma4"
