from dataclasses import replace

import pytest

from thinkcheck.engines.remedies import with_remedies
from thinkcheck.engines.remote.parser_remedies import AvailableParsers, parser_remedies
from thinkcheck.engines.vllm.engine import VllmEngine
from thinkcheck.engines.worker.serve_command import ServerConfig
from thinkcheck.suite.family import load_families

FAMILIES = load_families()
OFFER = AvailableParsers(
    "vllm", ["qwen3", "gemma4", "deepseek_v3"], ["hermes", "gemma4"], FAMILIES.values(), True
)
DEFAULTS = "--default-chat-template-kwargs"


def changes(family, config, fails_by_default=False):
    """Without those that add a first tool parser, which have a test of their own."""
    offer = OFFER if config.tool_parser else replace(OFFER, tool_parsers=())
    groups = parser_remedies(config, family, offer, fails_by_default=fails_by_default)
    return [change for rivals in groups for change in rivals] + [*VllmEngine.flag_remedies(config)]


@pytest.mark.parametrize(
    ("family", "config", "words", "cured"),
    [
        ("qwen3", ServerConfig(), "set --reasoning-parser qwen3", ServerConfig("qwen3")),
        ("smollm2", ServerConfig("qwen3"), "drop --reasoning-parser", ServerConfig()),
        (
            "qwen3",
            ServerConfig("qwen3", "qwen3_xml"),
            "set --tool-call-parser hermes",
            ServerConfig("qwen3", "hermes"),
        ),
        (
            "qwen3",
            ServerConfig("qwen3", "hermes", auto_tool_choice=False),
            "add --enable-auto-tool-choice",
            ServerConfig("qwen3", "hermes"),
        ),
        (
            "deepseek-v3.1",
            ServerConfig("deepseek_v3", template_defaults={"enable_thinking": True}),
            f"""set {DEFAULTS} '{{"thinking": true}}'""",
            ServerConfig("deepseek_v3", template_defaults={"thinking": True}),
        ),
        (
            "gemma4",
            ServerConfig("gemma4", enable_in_reasoning=True),
            "drop enable_in_reasoning from --structured-outputs-config",
            ServerConfig("gemma4"),
        ),
        (
            "qwen3",
            ServerConfig("qwen3", front_end="rust"),
            "unset VLLM_USE_RUST_FRONTEND",
            ServerConfig("qwen3"),
        ),
    ],
)
def test_a_change_does_what_its_words_say(family, config, words, cured):
    [change] = changes(FAMILIES[family], config)
    assert (change.description, with_remedies(config, [change])) == (words, cured)


@pytest.mark.parametrize(
    ("needs_flag", "flag"), [(True, " --enable-auto-tool-choice"), (False, "")]
)
def test_a_command_with_no_tool_parser_is_offered_the_models(needs_flag, flag):
    offer, config = replace(OFFER, needs_auto_tool_choice=needs_flag), ServerConfig("qwen3")
    [[change]] = parser_remedies(config, FAMILIES["qwen3"], offer, fails_by_default=False)
    assert change.description == f"set --tool-call-parser hermes{flag}"


def test_a_default_that_fails_is_stated_as_the_template_has_it():
    [change] = changes(FAMILIES["gemma4"], ServerConfig("gemma4"), fails_by_default=True)
    assert change.description == f"""set {DEFAULTS} '{{"enable_thinking": false}}'"""


def test_a_model_with_no_family_gets_the_parsers_of_those_that_write_alike():
    drafted = FAMILIES["gemma4"].model_copy(update={"engines": {}, "tool_parsers": {}})
    assert [change.description for change in changes(drafted, ServerConfig("qwen3", "hermes"))] == [
        "set --reasoning-parser gemma4",
        "set --tool-call-parser gemma4",
    ]


def test_of_many_similar_families_those_of_the_models_own_type_are_tried_first():
    drafted = FAMILIES["qwen3"].model_copy(update={"engines": {}, "tool_parsers": {}})
    names = [name for family in FAMILIES.values() for name in family.engines.get("vllm", ())]
    tool_names = [family.tool_parsers.get("vllm") for family in FAMILIES.values()]
    every, config = (
        AvailableParsers("vllm", names, tool_names, FAMILIES.values()),
        ServerConfig("", "wrong"),
    )
    parsers, tool_parsers = parser_remedies(config, drafted, every, fails_by_default=False)
    assert with_remedies(config, [parsers[0], tool_parsers[0]]) == ServerConfig("qwen3", "hermes")


def test_enable_in_reasoning_is_never_a_candidate():
    for family in FAMILIES.values():
        for change in changes(family, ServerConfig("gemma4", "hermes", drafts=2), True):
            assert not with_remedies(ServerConfig(), [change]).enable_in_reasoning
