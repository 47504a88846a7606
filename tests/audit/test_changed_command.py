import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thinkcheck.audit.changed_command import changed_arguments

OUTPUTS = "--structured-outputs-config"


def changed(arguments, before, after):
    words = map(shlex.split, (arguments, before, after))
    return [shlex.join(way) for way in changed_arguments(*words)]


@pytest.mark.parametrize(
    ("arguments", "before", "after", "expected"),
    [
        ("m -tp 8", "", "--reasoning-parser new", "m -tp 8 --reasoning-parser new"),
        ("m --reasoning_parser=old -tp 8", "--reasoning-parser old", "", "m -tp 8"),
        (
            "--enable-lora m --tool-call-parser old --seed -1",
            "--tool-call-parser old",
            "--enable-auto-tool-choice --tool-call-parser new",
            "--enable-lora m --seed -1 --tool-call-parser new --enable-auto-tool-choice",
        ),
        ("--no-jinja m", "--no-jinja", "", "m"),
        (
            f"m {OUTPUTS}.enable_in_reasoning true {OUTPUTS}.disable_any_whitespace=true",
            f"""{OUTPUTS} '{{"enable_in_reasoning": true}}'""",
            "",
            f"""m {OUTPUTS} '{{"disable_any_whitespace": true}}'""",
        ),
    ],
)
def test_only_what_a_remedy_changes_is_changed(arguments, before, after, expected):
    assert changed(arguments, before, after)[0] == expected


def test_the_second_way_drops_a_flag_whose_other_keys_would_keep_it_on():
    own = """m --speculative-config '{"method": "eagle", "model": "a/b"}'"""
    assert changed(own, """--speculative-config '{"method": "ngram"}'""", "")[1] == "m"


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from(["m", "-tp", "8", "--port", "--a=b", "--enable-lora", "a b", ""])))
def test_every_other_word_is_kept_in_its_order(words):
    for way in changed_arguments(words, [], ["--chat-template", "t"]):
        assert way == [*words, "--chat-template", "t"]
