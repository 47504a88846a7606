from thinkcheck.audit.workarounds import applied, candidates
from thinkcheck.engines.workers.serve_command import Serving
from thinkcheck.suite.family import load_families

GEMMA = load_families()["gemma4"]


def tried(serving, failing, parsers=("gemma4",)):
    return [applied(serving, each) for each in candidates(serving, GEMMA, parsers, failing)]


def test_single_changes_come_before_pairs_and_the_end_of_thinking_last():
    assert tried(Serving("qwen3", drafts=2), ["true"]) == [
        Serving("gemma4", drafts=2),
        Serving("qwen3"),
        Serving("gemma4"),
        Serving("qwen3", drafts=2, enable_in_reasoning=True),
    ]


def test_a_default_is_stated_as_the_template_has_it_and_keeps_the_others():
    first, _ = tried(Serving("gemma4", template_defaults={"tone": "dry"}), ["absent"])
    assert first.template_defaults == {"tone": "dry", "enable_thinking": False}


def test_a_parser_that_this_vllm_lacks_is_not_offered():
    assert tried(Serving(), ["true"], parsers=("qwen3",)) == []
