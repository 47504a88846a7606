"""A failure's command, rewritten for a reader on another machine.

A results file stores the command as a shell string, so the string is split back into arguments.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import PurePath
from typing import NamedTuple

from ..core.engine_id import EngineId
from ..core.results import Result, Run
from ..engines.gateway import GATEWAY
from ..engines.registry import product_of, recipes
from .markdown_text import code
from .operator_names import bundled_families, model_of

# These flags can name the user's own files, which must be sent along with a report.
_FILE_FLAGS = ("--parser", "--backend", "--cases", "--requests", "--families", "--chat-template")
# These flags are specific to the machine that made the run, and are dropped or replaced.
_LOCAL_FLAGS = ("--python", "--release", "--program", "--models", "--model-path", "--tokenizers")
# In a serve command, a word with one of these endings is a file: a template, a plugin or a model.
_SERVED_FILES = (".jinja", ".j2", ".py", ".gguf")


class _Rewritten(NamedTuple):
    command: str
    files: tuple[str, ...] = ()  # the user's own, which the command names
    words: tuple[str, ...] = ()  # of the thinkcheck command, up to any serve command
    served: tuple[str, ...] = ()  # the words of an audit's serve command


def portable_command(run: Run, result: Result) -> str:
    """A command that builds the engine's environment and takes the tokenizer from the hub."""
    return _rewritten(run, result).command


def command_needs(run: Run, result: Result) -> list[str]:
    """What the portable command needs besides thinkcheck, as sentences in Markdown."""
    rewritten = _rewritten(run, result)
    if not rewritten.words:
        return []
    needs = [*_engine_needs(run, result), *_tokenizer_needs(run, result, rewritten)]
    if "--via" in rewritten.words:
        needs.append("It needs the reporter's gateway, forwarding to the port in `--port`.")
    if rewritten.files:
        needs.append(f"It needs the reporter's {', '.join(map(code, rewritten.files))}.")
    return needs


def _engine_needs(run: Run, result: Result) -> Iterator[str]:
    engine = _engine_of(run, result)
    engine_id = EngineId.parse(engine)
    if engine in run.commits:
        yield (
            f"The reporter built {code(engine)} from the commit {code(run.commits[engine])}. "
            "To use that, give your own build with `--python`."
        )
    elif _package(engine_id.name):
        yield f"It installs {code(engine)}, which takes Linux and about 2 GB, and no GPU."
    elif engine_id.is_real:
        yield f"It needs {code(engine)} on the `PATH`."


def _tokenizer_needs(run: Run, result: Result, rewritten: _Rewritten) -> Iterator[str]:
    source, is_an_audit = run.families.get(result.family), bool(rewritten.served)
    if not is_an_audit and (source is None or source.tokenizer == "embedded"):
        return
    model = model_of(run, result)
    if is_an_audit and (model in rewritten.files or model not in rewritten.served):
        yield "It reads the tokenizer from the model's files that the serve command names."
        return
    yield (
        f"It takes the tokenizer of {code(model) if model else 'the model'} from the Hugging Face "
        "hub; a gated model needs `HF_TOKEN`."
    )
    family = bundled_families().get(result.family)
    is_built = "--release" in rewritten.words  # a GGUF server has no stand-in
    if is_built and "--family" in rewritten.words and family and family.has_template:
        yield "Without the hub it uses a stand-in tokenizer and template, and says so."
    if source and source.tokenizer == "embedded":
        yield "The reporter used the stand-in, so the result may differ with the hub."
    elif source and source.tokenizer == "folder":
        yield (
            "The reporter used a local folder, so the result may differ. The SHA-256 of its chat "
            f"template starts with {code(source.template_sha256[:8])}."
        )


@cache
def _package(engine: str) -> str | None:
    """What `env create` installs for this engine, if it can."""
    return product_of(engine) if product_of(engine) in recipes() else None


def _engine_of(run: Run, result: Result) -> str:
    """For a gateway's result, the engine behind the gateway."""
    behind = (audit.engine for audit in run.audits if audit.gateway)
    return next(behind, result.engine) if result.engine_id == GATEWAY else result.engine


def _rewritten(run: Run, result: Result) -> _Rewritten:
    source = run.families.get(result.family)
    is_audited = any(audit.family == result.family for audit in run.audits)
    return _rewrite(
        result.command or "",
        _engine_of(run, result),
        source.tokenizer if source else "",
        result.family if is_audited else "",
    )


@lru_cache(maxsize=16_384)
def _rewrite(command: str, engine: str, tokenizer: str, audited_family: str) -> _Rewritten:
    try:
        words = shlex.split(command)
    except ValueError:
        words = []
    if words[:1] != ["thinkcheck"]:  # a probe's request, or another program's results
        return _Rewritten(command)
    end = words.index("--") if "--" in words else len(words)
    files: list[str] = []
    arguments = list(_without_local_flags(iter(words[:end]), tokenizer, files))
    if words[1:2] == ["explain"] and tokenizer:
        arguments += ["--tokenizers", "embedded" if tokenizer == "embedded" else "real"]
    commands = []
    engine_id = EngineId.parse(engine)
    package, release = _package(engine_id.name), engine_id.version
    if package and words[1:2] == ["audit"]:
        if audited_family and "--family" not in arguments:
            arguments += ["--family", audited_family]  # so that its stand-in can replace the hub
        arguments += ["--release", release]
    elif package:
        folder = f"{package}-{release}"
        commands.append(["thinkcheck", "env", "create", f"{package}=={release}", folder])
        arguments += ["--python", f"{folder}/bin/python"]
    served = [_portable_path(word, files) for word in words[end:]]
    files += [word for word in served if word.endswith(_SERVED_FILES) or word.startswith("./")]
    commands.append([*arguments, *served])
    line = " && ".join(map(shlex.join, commands))
    return _Rewritten(line, tuple(dict.fromkeys(files)), tuple(arguments), tuple(served))


def _without_local_flags(words: Iterator[str], tokenizer: str, files: list[str]) -> Iterator[str]:
    for word in words:
        if word in _LOCAL_FLAGS or (word == "--model" and tokenizer != "hub"):
            next(words, None)
            continue
        yield word
        if word in _FILE_FLAGS:
            value = _portable_path(next(words, ""), files)
            path = value.partition(":")[0]
            if word not in ("--parser", "--backend") or path.endswith(".py"):
                files.append(path)
            yield value
        elif word == "--parser-command":
            yield _portable_parser_command(next(words, ""), files)


def _portable_parser_command(command: str, files: list[str]) -> str:
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        return command
    words = [_portable_path(word, files) for word in (program, *arguments)]
    files += [word for word in words if PurePath(word).suffix and not word.startswith("-")]
    return shlex.join(words)


def _portable_path(word: str, files: list[str]) -> str:
    """Shorten a path outside the project to its file name, and add that name to `files`."""
    if not word.startswith(("/", "../")):
        return word
    name = PurePath(word).name
    files.append(name.partition(":")[0])
    return name
