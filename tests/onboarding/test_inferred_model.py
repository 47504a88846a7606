import pytest

from thinkcheck.checks import CHECKS
from thinkcheck.engines.builtin.engine import BuiltinEngine
from thinkcheck.engines.builtin.registry import reference_parser
from thinkcheck.formats.inference.inferred_model import infer_model
from thinkcheck.onboarding.case_file import shared_cases
from thinkcheck.runner.runner import Runner
from thinkcheck.runner.tasks import Planner

THINK = ("<think>", "</think>")
WRITES = "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
SWITCHED = {"tail": "{% if enable_thinking is false %}<think></think>{% endif %}", "tokens": THINK}
CALLS = "{% for call in m.tool_calls %}<call>{{ call.function | tojson }}</call>{% endfor %}"


@pytest.mark.parametrize(
    ("parts", "closer", "fact"),
    [
        (SWITCHED | {"history": WRITES + CALLS}, "</think>", None),
        (SWITCHED | {"history": WRITES}, "</think>", "tool_call"),
        (SWITCHED | {"history": CALLS}, "</think>", "wrapper"),
        ({"history": CALLS}, None, "reasons"),
        ({"history": WRITES + CALLS}, "</think>", "reasons"),
        ({"history": CALLS, "tokens": THINK}, None, "markers"),
        (
            {"history": WRITES + CALLS, "head": "detailed thinking off"},
            "</think>",
            "switch",
        ),
    ],
)
def test_a_run_can_use_the_inferred_model_whatever_is_unknown(make_model, parts, closer, fact):
    model, unknown = infer_model(str(make_model(**parts)))
    assert model.family.closer == closer
    assert list(unknown) == ([fact] if fact else [])
    engine = BuiltinEngine.start({})
    engine.add_parser("inferred", reference_parser(model.family))
    cases = [case for case in shared_cases(model) if case.name.startswith("thinking-")]
    planner = Planner(engine, [CHECKS["template"], CHECKS["split"]])
    tasks = planner.tasks(cases, [engine.config_for("inferred", model.family)])
    assert {result.status for result in map(Runner(engine, lambda _: model).run, tasks)} == {"pass"}


def test_a_template_file_replaces_the_models_own(make_model, tmp_path):
    other = (make_model(**SWITCHED) / "chat_template.jinja").rename(tmp_path / "other.jinja")
    model, _ = infer_model(str(make_model(tokens=THINK)), other)
    assert (model.family.states.off, model.template.origin) == ("closed", str(other))


def test_an_inferred_family_needs_no_file(make_model):
    assert infer_model(str(make_model())).model.family.path is None
