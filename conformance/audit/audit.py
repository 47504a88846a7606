"""The audit from start to end, told line by line."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from ..engines.remote import RemoteEngine
from ..engines.workers.serve_command import ServeCommand, Serving
from ..errors import InputError, SubjectError
from ..suite.family import Setting, find_family, load_families
from ..tokenizing.model import Model
from .command_line import interpreter_beside, split_command
from .served_model import load_model
from .verdicts import Verdict, judge
from .workarounds import applied, candidates

_LABELS = {"true": "thinking on", "false": "thinking off", "absent": "by default"}

Say = Callable[[str], None]


def audit(
    words: Sequence[str], python: Path | None, model_path: Path | None, family: str | None, say: Say
) -> bool:
    """Whether the schema is enforced under every setting."""
    program, arguments = split_command(words)
    families = load_families()
    if family:
        families = {family: find_family(family, families)}
    with closing(RemoteEngine("vllm", python or interpreter_beside(program))) as engine:
        command = _read(engine, arguments)
        model, serving = load_model(command, model_path, families), command.serving
        say(f"{engine.label} serving {command.tokenizer} (family {model.family.name})")
        if command.unknown:
            say(f"Ignored, as {engine.label} does not take it: {' '.join(command.unknown)}")
        verdicts = judge(engine, model, serving)
        _show(verdicts, say)
        failing = [setting for setting, verdict in verdicts.items() if not verdict.holds]
        if failing:
            _find_workaround(engine, model, serving, failing, say)
        else:
            say("The schema is enforced with thinking on, off and by default.")
        return not failing


def _read(engine: RemoteEngine, arguments: list[str]) -> ServeCommand:
    try:
        command: ServeCommand = engine.worker.call("adapter", "read_command", arguments)
    except SubjectError as error:
        raise InputError(f"{engine.label} cannot read this command: {error}") from None
    own = engine.load_plugin(Path(command.parser_plugin)) if command.parser_plugin else []
    if (parser := command.serving.reasoning_parser) and parser not in own:
        engine.resolve_parser(parser)
    return command


def _show(verdicts: Mapping[Setting, Verdict], say: Say) -> None:
    say("")
    for setting, verdict in verdicts.items():
        say(f"  {_LABELS[setting]:<13} {'ok  ' if verdict.holds else 'FAIL'}  {verdict.effect}")
        if verdict.evidence:
            say(f"{'':<22}{verdict.evidence}")
    say("")


def _find_workaround(
    engine: RemoteEngine, model: Model, serving: Serving, failing: list[Setting], say: Say
) -> None:
    for changes in candidates(serving, model.family, engine.registered_parsers(), failing):
        advice = ", and ".join(change.advice for change in changes)
        try:
            cured = all(v.holds for v in judge(engine, model, applied(serving, changes)).values())
        except InputError:  # vLLM turns the changed command or its requests down
            cured = False
        if cured:
            say(f"Workaround, tried with all three settings: {advice}")
            for change in filter(lambda change: change.price, changes):
                say(change.price)
            break
        say(f"Tried, and it does not help: {advice}")
    else:
        say("No workaround was found.")
    say("To try a newer vLLM: thinkcheck env create vllm==VERSION DIR, then audit --python DIR")
