import gc
from contextlib import closing

import pytest

from thinkcheck.onboarding.on_the_spot import model_for
from thinkcheck.running.runner import Runner
from thinkcheck.suite.options import Options

THINK = ("<think>", "</think>")
WRITES = "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
SWITCHED = {"tail": "{% if enable_thinking is false %}<think></think>{% endif %}", "tokens": THINK}
CALLS = "{% for call in m.tool_calls %}<call>{{ call.function | tojson }}</call>{% endfor %}"


@pytest.mark.parametrize(
    ("parts", "closer", "doubt"),
    [
        (SWITCHED | {"history": WRITES + CALLS}, "</think>", None),
        (SWITCHED | {"history": WRITES}, "</think>", "Unknown tool_call"),
        (SWITCHED | {"history": CALLS}, "</think>", "Unknown wrapper"),
        ({"history": CALLS}, None, "no sign of reasoning"),
        ({"history": CALLS, "tokens": THINK}, None, "Unknown markers"),
        (
            {"history": WRITES + CALLS, "head": "detailed thinking off"},
            "</think>",
            "Unknown switch",
        ),
    ],
)
def test_a_run_can_use_the_draft_whatever_is_unknown(make_model, parts, closer, doubt):
    model, unsure = model_for(str(make_model(**parts)))
    assert model.family.closer == closer
    assert [doubt in sentence for sentence in unsure] == [True] * bool(doubt)
    options = Options(
        families=[model.family.name],
        family_paths=[model.family.path],
        checks=["template", "split"],
        keyword="/thinking-",
    )
    with closing(Runner(options)) as runner:
        runner.use(model)
        assert {runner.run(task).status for task in runner.plan.tasks()} == {"pass"}


def test_a_template_file_replaces_the_models_own(make_model, tmp_path):
    other = (make_model(**SWITCHED) / "chat_template.jinja").rename(tmp_path / "other.jinja")
    model, _ = model_for(str(make_model(tokens=THINK)), other)
    assert (model.family.states.off, model.template.origin) == ("closed", str(other))


def test_the_draft_leaves_no_files(make_model):
    path = model_for(str(make_model())).model.family.path
    gc.collect()
    assert not path.parent.exists()
