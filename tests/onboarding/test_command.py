import json
import re
import shlex
from pathlib import Path

import pytest

from thinkcheck.audit.default_audit import DefaultAudit
from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.formats import template
from thinkcheck.formats.inference import template_probe as probe
from thinkcheck.formats.inference.infer import FactOverrides
from thinkcheck.onboarding.deployment import EngineChoice
from thinkcheck.onboarding.onboard import onboard
from thinkcheck.suite.family import load_family

ROOT = Path(__file__).parents[2]
THINK = ("<think>", "</think>")
SWITCHED = {"tail": "{% if enable_thinking is false %}<think></think>{% endif %}", "tokens": THINK}


def run(model, out, name=None, force=False, **given):
    return onboard(str(model), out, name, FactOverrides(**given), force=force)


@pytest.mark.slow
def test_the_commands_in_the_guide_work(cli, make_model, tmp_path):
    make_model(**SWITCHED).rename(tmp_path / "new-model")
    guide = (ROOT / "docs/onboarding.md").read_text(encoding="utf-8")
    commands = re.search(r"```sh\n(.*?)```", guide, re.DOTALL)[1].replace("\\\n", "").splitlines()
    written, checked = (cli(*shlex.split(line)[1:], cwd=tmp_path) for line in commands)
    assert (written.exit_code, checked.exit_code) == (0, 0), written.output + checked.output
    assert written.stdout == (tmp_path / "onboarded/CHECKLIST.md").read_text(encoding="utf-8")
    assert shlex.split(written.stdout.splitlines()[-1]) == shlex.split(commands[1])
    assert "No failures" in checked.stdout and "stand-in" not in checked.stdout


def test_json_prints_the_facts_alone(cli, make_model, tmp_path):
    done = cli("onboard", make_model(**SWITCHED), "--out", tmp_path / "out", "--json")
    facts = json.loads(done.stdout)
    assert (facts["start_marker"], facts["end_marker"]) == THINK
    assert facts["switch"] == "enable_thinking"
    assert facts["states"] == {"on": "undecided", "off": "closed", "absent": "undecided"}
    assert "qwen3" in facts["fitting_parsers"]
    assert not {"default", "gemma4"} & set(facts["fitting_parsers"])


def test_a_template_file_is_enough(make_model, tmp_path, run_generated):
    path = (make_model(**SWITCHED) / "chat_template.jinja").rename(tmp_path / "My Model.jinja")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    done = run(path, tmp_path / "out")
    facts = done.as_json()
    assert (facts["name"], facts["end_marker"], facts["stop"]) == (
        "my-model",
        "</think>",
        ["<|im_end|>"],
    )
    assert facts["marker_tokens"]["</think>"] == {"ids": None, "special": None, "merges": []}
    family = (tmp_path / "out/families/my-model.yaml").read_text(encoding="utf-8")
    for fact in ("tokens", "stop", "tool_call", "wrapper"):
        assert fact in facts["gaps"]
        assert (f"# Unknown {fact}:" if fact in ("tokens", "stop") else f"  {fact}: ") in family
        assert f"`{fact}` is unknown" in done.checklist
    results = run_generated(tmp_path / "out", keyword="/thinking-o")
    assert {result.status for result in results} == {"pass"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "does not hold the user's message|no chat template"),
        (b"\xff\xfe{", "not UTF-8"),
        (b'{"model_type": "new"}', "no `chat_template`.*give its folder"),
        (b'{"chat_template": 3}', "`chat_template` is not as transformers writes it"),
        (b'{"chat_template": "', "cannot read it as a JSON object"),
        (b"GGUF\x03", "not a whole GGUF file"),
    ],
)
def test_a_file_that_is_no_template_is_refused(tmp_path, content, message):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError, match=message):
        run(tmp_path / "model", tmp_path / "out")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"engine": "vlm"}, "must be one of"), ({"python": Path("python")}, "give --engine too")],
)
def test_a_bad_engine_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        EngineChoice(options.get("engine", "builtin"), options.get("python"), DefaultAudit)


def test_json_says_what_is_unknown(cli, make_model, tmp_path):
    done = cli("onboard", make_model(tokens=THINK), "--out", tmp_path / "out", "--json")
    facts = json.loads(done.stdout)
    assert (done.exit_code, facts["start_marker"], facts["switch"]) == (2, None, "unknown")
    assert "--start-marker" in facts["unknown"]["option"]
    assert "--start-marker" in done.stderr


def test_a_parser_that_cannot_pass_is_reported(cli, make_model, tmp_path):
    options = ["--start-marker", THINK[0], "--end-marker", THINK[1], "--switch", "system=Slow,Fast"]
    done = cli("onboard", make_model(), "--out", tmp_path / "out", *options)
    assert done.exit_code == 1
    assert "The generated parser fails" in done.stdout


def test_a_template_that_raises_on_null_is_a_hazard_and_no_refusal(make_model, tmp_path):
    head = "{% if enable_thinking is none %}{{ raise_exception('true or false') }}{% endif %}"
    assert "refuses null" in run(make_model(head=head, **SWITCHED), tmp_path / "out").checklist


def test_a_model_that_does_not_reason_gets_default(make_model, tmp_path):
    done = run(make_model(), tmp_path / "out", no_reasoning=True)
    assert "**Verdict:** The model does not reason" in done.checklist
    assert "Use the parser `default`" in done.checklist
    assert done.as_json()["evidence"]["reasons"] == "user"
    assert "reasons" not in load_family(tmp_path / "out/families/model.yaml").assumed


def test_no_reasoning_is_refused_for_a_template_with_a_switch(make_model, tmp_path):
    with pytest.raises(InputError, match="--no-reasoning is wrong"):
        run(make_model(**SWITCHED), tmp_path / "out", no_reasoning=True)


def test_the_checklist_starts_with_what_is_assumed_and_the_next_step(make_model, tmp_path):
    model, out = make_model(), tmp_path / "out"
    done = run(model, out)
    assert next(iter(done.as_json()["gaps"])) == "reasons"
    assert "reasons" in load_family(out / "families/model.yaml").assumed
    lines = [line for line in done.checklist.splitlines() if line]
    assert lines[1].startswith("**Verdict:** Not settled")
    assert lines[2].startswith("**Next step:**")
    again = ["thinkcheck", "onboard", model, "--out", out, "--force", "--sample", "sample.txt"]
    assert shlex.split(lines[3]) == list(map(str, again))
    assert lines[4] == "- [ ] `reasons` is assumed"
    path = out / "families/model.yaml"
    path.write_text(re.sub(r"(?m)^  (reasons|tool_call): .*", "", path.read_text("utf-8")), "utf-8")
    assert load_family(path).assumed == {}


def test_the_files_work_from_another_folder_and_replace_a_bundled_family(
    make_model, tmp_path, monkeypatch, run_generated
):
    make_model(**SWITCHED)
    monkeypatch.chdir(tmp_path)
    run("model", Path("out"), "gemma4")
    monkeypatch.chdir(ROOT)
    for tokenizers in ("real", "embedded"):
        results = run_generated(tmp_path / "out", tokenizers=tokenizers, keyword="/thinking-o")
        assert {(result.family, result.status) for result in results} == {("gemma4", "pass")}


@pytest.mark.parametrize(
    ("example", "fault"),
    [("shipped", Fault.BYPASS), ("proposed_fix", Fault.TOO_EARLY), ("right", None)],
)
def test_the_cases_catch_the_example_faults(gemma_folder, run_generated, example, fault):
    parser = f"{ROOT}/examples/gemma4_{example}.py:Parser"
    results = run_generated(gemma_folder, parser, tokenizers="embedded", checks=["prompt"])
    faults = {result.fault for result in results if result.failed}
    assert fault in faults if fault else not faults


@pytest.fixture(scope="module")
def gemma_folder(models, tmp_path_factory):
    out = tmp_path_factory.mktemp("gemma")
    run(models / "gemma4", out)
    return out


def test_nothing_is_overwritten_without_force(make_model, tmp_path):
    model, out = make_model(), tmp_path / "out"
    out.mkdir()
    (out / "parser.py").write_text("mine")
    (out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"parser\.py exists.*--force"):
        run(model, out)
    assert {path.name: path.read_text() for path in out.iterdir()} == {
        "parser.py": "mine",
        "notes.txt": "mine",
    }
    run(model, out, force=True)
    assert "class Parser" in (out / "parser.py").read_text()
    assert (out / "notes.txt").read_text() == "mine"


LOOP = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"template": ""}, "no chat template"),
        ({"head": "{% if %}"}, "chat_template:1: .*TemplateSyntaxError"),
        ({"head": "\n{{ raise_exception('No.') }}"}, "chat_template:2: .*No."),
        ({"head": "{{ persona.name }}"}, "'persona' is undefined"),
        ({"head": "{{ messages.__class__.__mro__ }}"}, "SecurityError"),
        ({"template": "{{ text }}!"}, "does not hold the user's message"),
        ({"head": LOOP}, "did not end"),
        ({"head": f"{{% if thinking %}}{LOOP}{{% endif %}}"}, "did not end"),
    ],
)
def test_a_bad_template_is_refused(make_model, tmp_path, monkeypatch, parts, message):
    monkeypatch.setattr(template, "RENDER_SECONDS", 1)
    with pytest.raises(InputError, match=message):
        run(make_model(**parts), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_template_that_is_slow_every_time_is_stopped(make_model, tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "EXPERIMENT_SECONDS", 0)
    with pytest.raises(InputError, match="too slow"):
        run(make_model(), tmp_path / "out")


def test_remote_code_is_never_run(make_model, tmp_path):
    model = make_model()
    config = {"tokenizer_class": "Own", "auto_map": {"AutoTokenizer": ["own.Own", "own.Own"]}}
    (model / "tokenizer_config.json").write_text(json.dumps(config))
    (model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="remote code"):
        run(model, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "../up"}, "cannot name a family"),
        ({"switch": "a=b"}, "NAME=ON,OFF"),
        ({"start_marker": " "}, "blank"),
        ({"no_reasoning": True, "switch": "none"}, "rules out"),
        ({"start_marker": "<a>"}, "does not show the other"),
        ({"start_marker": "<a>", "end_marker": "<a>"}, "hold the other"),
    ],
)
def test_a_bad_option_is_refused(make_model, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        run(make_model(), tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_file_in_place_of_a_folder_is_refused(make_model, tmp_path):
    (tmp_path / "cases").write_text("")
    with pytest.raises(InputError, match="is not a folder"):
        run(make_model(), tmp_path, force=True)
    assert not (tmp_path / "families").exists()


def test_a_repository_that_cannot_be_had_exits_2(cli, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}
    done = cli("onboard", "nobody/nothing", "--out", tmp_path / "out", env=offline)
    assert done.exit_code == 2
    assert "nobody/nothing: cannot get it from the hub" in done.stderr
    assert not (tmp_path / "out").exists()
