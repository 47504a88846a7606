"""The real vLLM, through the commands that a user types."""

import pytest

pytestmark = pytest.mark.engines

OLD, NEW = "vllm==0.19.0", "vllm==0.35.0"

PLUGIN = """
from vllm.reasoning import ReasoningParserManager

@ReasoningParserManager.register_module("always_ended")
class AlwaysEnded(ReasoningParserManager.get_reasoning_parser("deepseek_r1")):
    def is_reasoning_end(self, input_ids):
        return True

@ReasoningParserManager.register_module("raises")
class Raises(ReasoningParserManager.get_reasoning_parser("deepseek_r1")):
    def is_reasoning_end_streaming(self, input_ids, delta_ids):
        raise LookupError("lost my place")

    def find_reasoning_end(self, input_ids):
        return None
"""


@pytest.fixture(scope="module")
def old_gemma(run, models):
    return run(OLD, "--family", "gemma4", "--models", models, "--backend", "xgrammar")


@pytest.fixture(scope="module")
def new_gemma(run):
    """The stand-in, which loads in no time, with every backend in the termination check."""
    return run(NEW, "--family", "gemma4", "--tokenizers", "embedded")


def with_check(results, check, parser):
    return [r for r in results.values() if (r["check"], r["parser"]) == (check, parser)]


def test_the_old_gemma4_parser_never_enforces_with_thinking_off(old_gemma, new_gemma):
    (exit_code, old, _), (_, new, _) = old_gemma, new_gemma
    assert exit_code == 1
    for check in ("prompt", "gate"):
        key = ("gemma4", "thinking-off[false]", check)
        assert (old[key]["engine"], old[key]["fault"]) == ("vllm 0.19.0", "bypass")
        assert (new[key]["engine"], new[key]["status"]) == ("vllm 0.35.0", "pass")


def test_the_old_gate_misses_a_closer_among_drafts(old_gemma, new_gemma):
    key = ("gemma4", "empty-reasoning", "gate")
    assert old_gemma[1][key]["fault"] == "bypass"
    assert "the closer in slot 0" in old_gemma[1][key]["message"]
    assert new_gemma[1][key]["status"] == "pass"


def test_the_old_xgrammar_is_fed_tokens_after_its_stop(old_gemma, new_gemma):
    key = ("xgrammar", "json-schema[stop-mid-batch]", "termination")
    assert old_gemma[1][key]["fault"] == "termination"
    assert {r["status"] for r in with_check(new_gemma[1], "termination", "xgrammar")} == {"pass"}


def test_tokens_that_arrive_in_one_step_are_one_delta(old_gemma):
    assert "arrives in one step" in old_gemma[1]["gemma4", "strict-schema", "stream"]["message"]


def test_what_no_request_suffers_is_no_failure_of_guidance(new_gemma):
    results = with_check(new_gemma[1], "termination", "guidance")
    assert [r["case"] for r in results if r["status"] in ("fail", "error")] == [
        "tool-call-auto[refused-token]"
    ]


def test_a_parser_that_was_not_checked_is_not_covered(new_gemma):
    not_covered = new_gemma[2]["not_covered"]["vllm 0.35.0"]
    assert "qwen3" in not_covered
    assert "gemma4" not in not_covered


def test_a_structural_tag_over_the_reasoning_is_no_fault(run, models):
    checks = ("--check", "prompt", "--check", "gate", "--check", "stream")
    exit_code, results, _ = run(
        NEW, "--family", "gpt-oss", "--models", models, "-k", "strict-schema", *checks
    )
    assert (exit_code, [r["status"] for r in results.values()]) == (0, ["pass"] * 3)


def test_a_plugins_parsers_are_checked_and_a_crash_costs_one_result(run, tmp_path):
    plugin = tmp_path / "plugin.py"
    plugin.write_text(PLUGIN)
    parsers = ("--parser", f"{plugin}:always_ended", "--parser", f"{plugin}:raises")
    selection = ("--family", "deepseek-r1", "--tokenizers", "embedded", "-k", "strict-schema")
    exit_code, results, _ = run(NEW, *parsers, "--parser", "deepseek_r1", *selection)
    assert exit_code == 1
    assert results["always_ended", "strict-schema", "gate"]["fault"] == "too-early"
    assert "LookupError: lost my place" in results["raises", "strict-schema", "gate"]["message"]
    assert results["raises", "strict-schema", "split"]["status"] == "pass"
    assert results["deepseek_r1", "strict-schema", "gate"]["status"] == "pass"


def test_a_vllm_whose_interface_has_moved_is_no_fault_of_a_parser(cli, engine_python, tmp_path):
    # Python runs this file at start-up. It makes the scheduler hand out no masks.
    (tmp_path / "sitecustomize.py").write_text(
        "import builtins\n"
        "build = builtins.__build_class__\n"
        "def moved(body, name, *bases, **options):\n"
        "    made = build(body, name, *bases, **options)\n"
        "    if made.__module__ == 'vllm.v1.core.sched.scheduler' and name == 'Scheduler':\n"
        "        made.get_grammar_bitmask = lambda *_: None\n"
        "    return made\n"
        "builtins.__build_class__ = moved\n"
    )
    flags = ("--engine", "vllm", "--python", engine_python(NEW), "--tokenizers", "embedded")
    done = cli("run", *flags, env={"PYTHONPATH": str(tmp_path)})
    assert done.exit_code == 2
    assert "cannot drive vllm 0.35.0: its interface has moved" in done.stderr
