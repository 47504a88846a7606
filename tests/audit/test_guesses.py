"""No audit starts on a guess about the model, and a model that is known can still be audited."""

import pytest
from mock_hub import mock_hub, use
from running import embedded_model
from samples import FAMILIES, SAMPLE

from thinkcheck.audit.gguf_model import model_from_header
from thinkcheck.audit.guesses import without_guesses
from thinkcheck.audit.options import AuditOptions
from thinkcheck.audit.served_model import load_model, with_replaced_template
from thinkcheck.core.errors import InputError
from thinkcheck.engines.gguf_server.scripted_gguf import write_gguf
from thinkcheck.engines.gguf_server.vocabulary import GgufVocabulary
from thinkcheck.engines.registry import launches
from thinkcheck.engines.worker.serve_command import ServeCommand, ServerConfig
from thinkcheck.formats.gguf_header import Header, read_file
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.formats.template import Template
from thinkcheck.onboarding.onboard import onboard
from thinkcheck.suite.family import load_family

CHATML = FAMILIES["smollm2"].template_path.read_text()
QWEN3 = FAMILIES["qwen3"].template_path.read_text()
MULLING = QWEN3.replace("think>", "mull>")
SOME = {name: FAMILIES[name] for name in ("qwen3", "qwen3.5", "smollm2", "olmo-3-think")}
NO_PARSERS = ServerConfig()


def chatml(assistant="", head=""):
    """`assistant` is what an assistant's message holds before its content."""
    return (
        head + "{% for m in messages %}<|im_start|>{{ m.role }}\n"
        "{% if m.role == 'assistant' %}"
        + assistant
        + "{% endif %}{{ m.content or '' }}<|im_end|>\n"
        "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    )


WRITES = "{% if m.reasoning_content %}<mull>{{ m.reasoning_content }}</mull>{% endif %}"
CALLS = "{% for call in m.tool_calls or [] %}<call>{{ call.function | tojson }}</call>{% endfor %}"


@pytest.fixture
def load(tmp_path):
    """A model with a family's tokens. `own` replaces its template, and `used` is the command's."""

    def load(tokens, own=None, used=None, name="me/tuned", families=SOME):
        embedded_model(tokens).save(tmp_path)
        if own:
            (tmp_path / "chat_template.jinja").write_text(own)
        return load_model(name, str(tmp_path), used and Template(used, "own.jinja"), families)

    return load


def accepted(served, config=NO_PARSERS, engine="vllm", **options):
    command = ServeCommand("me/tuned", config)
    checked = without_guesses(served, command, launches()[engine], AuditOptions(**options))
    return checked.model.family


@pytest.mark.parametrize("name", SAMPLE)
def test_a_bundled_family_is_audited(load, name):
    family = FAMILIES[name]
    served = load(name, families={name: family})
    assert accepted(served, ServerConfig("any", "any"), family=name) is family


@pytest.mark.parametrize(
    ("model", "sign"),
    [
        (
            {"used": CHATML, "name": "Qwen/Qwen3-8B"},
            "family, qwen3, ends reasoning with ‹</think>›",
        ),
        ({"used": CHATML}, "family, qwen3, ends reasoning"),
        ({"used": CHATML, "families": {"qwen3": FAMILIES["qwen3"]}}, "family, qwen3, ends"),
        ({"own": CHATML}, "the tokenizer has ‹</think>›"),
    ],
)
def test_a_template_that_hides_a_models_reasoning_gets_no_verdict(load, model, sign):
    with pytest.raises(InputError, match=f"(?s)may reason.*{sign}.*--no-reasoning"):
        accepted(load("qwen3", **model))


def test_markers_in_plain_text_are_known_from_the_template_that_was_replaced(load):
    with pytest.raises(InputError, match="own template ends reasoning with ‹</mull>›"):
        accepted(load("smollm2", own=MULLING, used=CHATML))


def test_a_template_with_another_models_markers_gets_no_verdict(load):
    with pytest.raises(InputError, match=r"with ‹</mull>›, but .* ends it with ‹</think>›"):
        accepted(load("qwen3", used=MULLING))


def test_a_changed_template_with_the_models_own_markers_is_audited(load):
    family = accepted(load("qwen3", used=QWEN3.replace("enable_thinking", "ponder")))
    assert (family.closer, family.switch.argument) == ("</think>", "ponder")


def test_a_family_is_not_taken_for_markers_that_nothing_shows(load):
    plain_text = {"tokens": FAMILIES["smollm2"].tokens, "name": "other", "repository": None}
    states = FAMILIES["qwen3"].states.model_copy(update={"off": "undecided"})
    other = FAMILIES["qwen3"].model_copy(update=plain_text | {"states": states, "switch": None})
    assert load("smollm2", families={"other": other, "gemma4": FAMILIES["gemma4"]}).drafted


@pytest.mark.parametrize(
    ("template", "fact"),
    [
        (chatml(WRITES + CALLS, head="detailed thinking off"), "switch"),
        (chatml(CALLS) + "{% if enable_thinking is false %}<mull></mull>{% endif %}", "wrapper"),
    ],
)
def test_an_unknown_fact_gets_no_verdict(load, template, fact):
    with pytest.raises(InputError, match=f"(?s)unknown {fact}: .*thinkcheck onboard"):
        accepted(load("smollm2", own=template))


@pytest.mark.parametrize("template", [CHATML, chatml(WRITES)])
def test_unknown_tool_calls_matter_only_with_a_tool_parser(load, template):
    served = load("smollm2", own=template)
    assert accepted(served, no_reasoning=True).tool_call is None
    with pytest.raises(InputError, match="has a tool parser, but the model's tool calls are unk"):
        accepted(served, ServerConfig(tool_parser="hermes"), no_reasoning=True)


@pytest.mark.parametrize(
    ("template", "guess"),
    [(CHATML, "not to"), (chatml(CALLS), "not to"), (chatml(WRITES + CALLS), "to")],
)
def test_an_assumption_on_whether_the_model_reasons_gets_no_verdict(load, template, guess):
    with pytest.raises(InputError, match=f"(?s)assumed {guess} reason.*--no-reasoning"):
        accepted(load("smollm2", own=template))


def test_a_family_that_fits_only_by_code_for_old_turns_must_be_named(load):
    families = {name: FAMILIES[name] for name in ("kimi-k2-thinking", "smollm2")}
    with pytest.raises(InputError, match=r"(?s)assumed to reason.*--family kimi-k2-thinking"):
        accepted(load("kimi-k2-thinking", families=families))


def test_a_repository_that_is_known_not_to_reason_is_audited(load):
    name = FAMILIES["smollm2"].repository
    assert accepted(load("smollm2", name=name)).closer is None
    changed = load("smollm2", name=name, used=CHATML.replace("assistant", "model"))
    assert changed.drafted and accepted(changed).closer is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "output", "closer"),
    [
        (chatml(CALLS), "Oslo.<|im_end|>", None),
        (chatml(WRITES + CALLS), "<mull>Hm.</mull>Oslo.<|im_end|>", "</mull>"),
    ],
)
def test_a_family_file_with_an_assumed_fact_gets_no_verdict_until_a_sample_settles_it(
    load, tmp_path, template, output, closer
):
    def onboarded(*samples):
        onboard(
            str(tmp_path), tmp_path / "out", "new", FactOverrides(), force=True, samples=samples
        )
        family = load_family(tmp_path / "out/families/new.yaml")
        return load("smollm2", own=template, families={"new": family})

    load("smollm2", own=template)
    assumed = onboarded()
    with pytest.raises(InputError, match=r"(?s)new\.yaml: `reasons` is only assumed.*--sample"):
        accepted(assumed, family="new")
    assert accepted(assumed, family="new", no_reasoning=True).closer is None
    (sample := tmp_path / "sample.txt").write_text(output)
    assert accepted(onboarded(sample), family="new").closer == closer


def test_an_assumed_call_syntax_matters_only_with_a_tool_parser(load):
    family = FAMILIES["smollm2"].model_copy(update={"assumed": {"tool_call": "none is shown."}})
    served = load("smollm2", families={"smollm2": family})
    assert accepted(served, family="smollm2") is family
    with pytest.raises(InputError, match="`tool_call` is only assumed"):
        accepted(served, ServerConfig(tool_parser="hermes"), family="smollm2")


def test_a_reasoning_parser_is_a_sign_of_reasoning(load):
    with pytest.raises(InputError, match="the command has the reasoning parser qwen3"):
        accepted(load("smollm2"), ServerConfig("qwen3"))


@pytest.mark.parametrize("template", [chatml(CALLS), chatml(WRITES + CALLS)])
def test_the_user_can_state_that_a_model_never_reasons(load, template):
    family = accepted(load("qwen3", own=template), no_reasoning=True)
    assert (family.closer, family.states.on, family.tool_call) == (None, "closed", "<call>")


def test_that_statement_is_refused_for_a_template_with_a_switch(load):
    with pytest.raises(InputError, match="--no-reasoning is wrong for this model"):
        accepted(load("qwen3"), no_reasoning=True)


@pytest.fixture
def gated(tmp_path, monkeypatch):
    with mock_hub({}, is_gated=True) as server:
        use(server, tmp_path, monkeypatch)
        yield lambda used=None: load_model("Qwen/Qwen3-8B", "Qwen/Qwen3-8B", used, SOME)


def test_a_stand_in_is_not_used_with_a_template_that_does_not_fit_it(gated):
    with pytest.raises(InputError, match=r"(?s)does not fit the family qwen3.*--model-path"):
        accepted(gated(Template(CHATML, "own.jinja")))


def test_an_engine_that_searches_the_template_gets_a_stand_in_only_on_request(gated):
    assert accepted(gated()).name == "qwen3"
    assert accepted(gated(), engine="sglang", family="qwen3").name == "qwen3"
    with pytest.raises(InputError, match="accept the stand-in with --family qwen3"):
        accepted(gated(), engine="sglang")


def from_gguf(tokens, template, folder):
    write_gguf(folder / "m.gguf", GgufVocabulary(embedded_model(tokens)), template)
    return model_from_header("m.gguf", read_file(folder / "m.gguf"), SOME, folder)


def test_the_tokens_of_a_gguf_file_are_a_sign_of_reasoning(tmp_path):
    with pytest.raises(InputError, match="assumed not to reason"):
        accepted(from_gguf("smollm2", CHATML, tmp_path))
    with pytest.raises(InputError, match=r"the file has the token ‹</?think>›"):
        accepted(from_gguf("qwen3", CHATML, tmp_path))


def test_a_gguf_model_on_the_hub_is_known_only_by_its_template(tmp_path):
    def served_with(template):
        return model_from_header("a/b", Header(template), SOME, tmp_path)

    own, plain, unknown = (Template(text, "a/b") for text in (QWEN3, CHATML, MULLING))
    assert accepted(served_with(own)).name == "qwen3"
    with pytest.raises(InputError, match="family, qwen3, ends reasoning"):
        accepted(with_replaced_template(served_with, own, plain))
    for template in (plain, unknown):
        with pytest.raises(InputError, match="the hub does not list the file's tokens"):
            accepted(served_with(template))
