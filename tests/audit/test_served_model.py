import pytest
from running import embedded_model
from samples import SAMPLE

from thinkcheck.audit.served_model import load_model
from thinkcheck.engines.workers.serve_command import ServeCommand, Serving
from thinkcheck.errors import InputError
from thinkcheck.suite.family import load_families

FAMILIES = load_families()
PLAIN_CHAT = "<|im_start|>assistant\n"


def saved(name, folder, template=None):
    embedded_model(name).save(folder)
    if template:
        (folder / "chat_template.jinja").write_text(template)
    return folder


def command(tokenizer, template=None):
    return ServeCommand(str(tokenizer), template, None, Serving(), ())


@pytest.mark.parametrize("name", SAMPLE)
def test_a_fine_tune_is_taken_for_a_family_that_reasons_as_it_does(name, tmp_path):
    found, real = load_model(command(saved(name, tmp_path)), None, FAMILIES).family, FAMILIES[name]
    assert (found.states, found.markers) == (real.states, real.markers)


def test_the_repository_breaks_a_tie(tmp_path):
    served = command(FAMILIES["qwen3.8"].repository)
    assert load_model(served, saved("qwen3.8", tmp_path), FAMILIES).family.name == "qwen3.8"


def test_the_commands_template_is_used_but_does_not_hide_the_family(tmp_path):
    model = load_model(command(saved("qwen3", tmp_path), "{{ 'own' }}"), None, FAMILIES)
    assert (model.family.closer, model.template.text) == ("</think>", "{{ 'own' }}")


def test_a_model_that_may_reason_is_not_taken_for_one_that_cannot(tmp_path):
    served = command(saved("qwen3", tmp_path, PLAIN_CHAT))
    with pytest.raises(InputError, match="name that with --family"):
        load_model(served, None, FAMILIES)
    assert load_model(served, None, {"smollm2": FAMILIES["smollm2"]}).family.name == "smollm2"


def test_a_missing_folder_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"--model-path .*absent: no such folder"):
        load_model(command("org/model"), tmp_path / "absent", FAMILIES)
    with pytest.raises(InputError, match="--model-path DIR"):
        load_model(command(tmp_path / "absent"), None, FAMILIES)
