import os
from pathlib import Path

import pytest
from running import embedded_model

from thinkcheck.engines.remote import RemoteEngine, process, proxies
from thinkcheck.errors import InputError, SchemaError, SubjectError, UnsupportedError
from thinkcheck.exchange import Grammar, Observation, Request, Script


@pytest.fixture(scope="module")
def model():
    return embedded_model("qwen3")


def order(text):
    return "reply", Request({"prompt": text}), Script((1,), (2,), ("a",), None)


def test_an_engine_that_prints_is_still_understood(engine, model):
    assert engine.label == "toy 1.0"
    assert engine.subject("plain", model).observe(*order("é\n")) == Observation(content="é\n")


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("crash", "toy stopped with status 9; its last line was: out of memory"),
        ("hang", "toy gave no answer in 2 s"),
        ("raise", r"KeyError: 'marker' \(in serve, toy.py\)"),
        ("exit", "SystemExit: 3"),
    ],
)
def test_a_broken_call_costs_one_error(engine, model, monkeypatch, what, message):
    monkeypatch.setattr(process, "CALL_LIMIT", 2)
    subject = engine.subject("plain", model)
    with pytest.raises(SubjectError, match=message):
        subject.observe(*order(what))
    assert subject.observe(*order("fine")).content == "fine"


def test_a_parser_that_always_crashes_is_given_up(engine, model):
    for _ in range(proxies.LOSSES_IN_A_ROW):
        with pytest.raises(SubjectError, match="status 9"):
            engine.subject("plain", model).observe(*order("crash"))
    with pytest.raises(SubjectError, match="not tried"):
        engine.subject("plain", model).observe(*order("fine"))


def test_a_moved_interface_is_no_fault_of_the_parser(engine, model):
    with pytest.raises(InputError, match=r"cannot drive toy .* interface has moved.*renamed"):
        engine.subject("plain", model).observe(*order("moved"))


def test_what_the_engine_cannot_do_is_said_and_not_raised(engine, model):
    assert engine.subject("plain", model).observe(*order("unsupported")).unseen == "not here"


def test_a_plugin_is_loaded_again_after_a_crash(engine, model, tmp_path):
    (tmp_path / "mine.py").write_text("mine")
    subject = engine.subject(engine.resolve_parser(str(tmp_path / "mine.py")), model)
    with pytest.raises(SubjectError):
        subject.observe(*order("crash"))
    assert subject.observe(*order("fine")).content == "fine"


def test_a_plugin_with_two_parsers_needs_a_name(engine, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text("first second")
    assert engine.resolve_parser(f"{plugin}:second") == "second"
    with pytest.raises(InputError, match="It registers first, second"):
        engine.resolve_parser(str(plugin))


def test_an_unknown_name_lists_the_known_ones(engine):
    with pytest.raises(InputError, match=r"toy 1\.0 has no parser `other`\. It has: plain"):
        engine.resolve_parser("other")
    with pytest.raises(InputError, match="no backend `other`"):
        engine.resolve_backend("other")
    with pytest.raises(InputError, match="no such file"):
        engine.resolve_parser("absent.py")


def test_a_matcher_answers_from_the_worker(engine, model):
    backend = engine.backend("any", model)
    matcher = backend.compile(Grammar({"type": "object"}))
    assert (matcher.stopped, matcher.mask()) == (False, bytes([0, 255, 10]))
    with pytest.raises(SchemaError, match="any cannot compile the schema: it is empty"):
        backend.compile(Grammar({}))
    with pytest.raises(UnsupportedError):
        backend.compile(Grammar({}, trigger="<"))


def test_closing_leaves_no_process_and_no_file(engine, model):
    folder, process = Path(engine.folder(model).path), engine.worker._process
    assert (folder / "config.json").is_file()
    engine.close()
    assert not folder.exists()
    with pytest.raises(ProcessLookupError):
        os.kill(process.pid, 0)


@pytest.mark.parametrize(
    ("python", "message"),
    [
        (None, "toy is not installed .* `thinkcheck env create toy==VERSION DIR`"),
        ("no/such/python", "no/such/python: cannot run it"),
        ("false", "false: cannot start toy there"),
        ("echo", "echo: cannot start toy there"),
    ],
)
def test_an_interpreter_without_the_engine_is_bad_input(python, message):
    with pytest.raises(InputError, match=message):
        RemoteEngine("toy", python)
