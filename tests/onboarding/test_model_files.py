"""One file that holds a template and the added tokens is enough to onboard a model."""

import json

import pytest
from running import embedded_model
from samples import FAMILIES

from thinkcheck.engines.gguf_server.scripted_gguf import write_gguf
from thinkcheck.engines.gguf_server.vocabulary import GgufVocabulary
from thinkcheck.formats.inference.facts_json import facts_as_json
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.onboarding.onboard import find_facts, name_of, onboard

QWEN3 = FAMILIES["qwen3"]
TEXT = QWEN3.template_path.read_text()
TOKENS = {token.id: {"content": token.text, "special": token.special} for token in QWEN3.tokens}


def has_qwen3s_format(family):
    keys = ("opener", "closer", "switch", "states", "tool_call")
    return all(getattr(family, key) == getattr(QWEN3, key) for key in keys)


@pytest.mark.parametrize(
    ("template", "given"),
    [
        (TEXT, "tokenizer_config.json"),
        ([{"name": "default", "template": TEXT}], "tokenizer_config.json"),
        (TEXT, "."),
    ],
    ids=["file", "named-templates", "folder"],
)
def test_a_tokenizer_config_is_enough(tmp_path, template, given):
    config = {"chat_template": template, "added_tokens_decoder": TOKENS, "bos_token": None}
    config["eos_token"] = {"content": "<|im_end|>", "lstrip": False}
    (folder := tmp_path / "New").mkdir()
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    facts, _ = find_facts(str(folder / given), FactOverrides())
    assert has_qwen3s_format(facts.family)
    assert (facts.gaps, facts.family.stop, name_of(str(folder / given))) == (
        [],
        ["<|im_end|>"],
        "new",
    )
    closer = facts_as_json(facts)["marker_tokens"]["</think>"]
    assert (closer["ids"], closer["special"]) == ([151668], False)


def test_a_config_with_no_tokens_leaves_them_unknown(tmp_path):
    (path := tmp_path / "chat_template.json").write_text(json.dumps({"chat_template": TEXT}))
    facts, _ = find_facts(str(path), FactOverrides())
    assert [gap.fact for gap in facts.gaps] == ["tokens", "stop"]


@pytest.mark.slow
def test_a_gguf_file_is_enough(tmp_path):
    write_gguf(path := tmp_path / "New.gguf", GgufVocabulary(embedded_model("qwen3")), TEXT)
    done = onboard(str(path), tmp_path / "out", None, FactOverrides(), force=False)
    assert has_qwen3s_format(done.facts.family)
    assert (done.name, done.facts.gaps, done.parser_results.own) == ("new", [], None)
    special = {token.text: token.special for token in done.facts.family.tokens}
    assert (special["<|im_end|>"], special["</think>"]) == (True, False)
