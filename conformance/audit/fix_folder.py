"""`--fix DIR`: writing the remedies that worked, and the command that uses them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from ..core.errors import InputError
from ..core.files import require_writable, write_atomically
from ..engines.plugins.writing import write_plugin
from ..engines.registry import launches
from ..engines.remedies import Remedy, with_remedies
from ..engines.worker.serve_command import ServeCommand
from ..reports.shell_text import as_shell
from .auditor import Auditor
from .changed_command import changed_arguments
from .deployments.deployment import Deployment
from .local_files import LocalFiles

COMMAND_FILE = "command.txt"


def require_free(folder: Path) -> None:
    """Call this before the audit. An earlier command may have been edited, so it stays."""
    if (folder / COMMAND_FILE).exists():
        raise InputError(f"{folder / COMMAND_FILE}: it exists; delete it, or name another folder")
    require_writable(folder / COMMAND_FILE)


def write_fix(
    folder: Path, remedies: Sequence[Remedy], auditor: Auditor, local: LocalFiles
) -> list[str]:
    """Returns what the user must be told. A file that cannot be written does not end the audit."""
    try:
        return list(_write(folder, remedies, auditor, local))
    except InputError as error:
        return [f"The fix was not written: {error}."]


def _write(
    folder: Path, remedies: Sequence[Remedy], auditor: Auditor, local: LocalFiles
) -> Iterator[str]:
    if not remedies:
        yield f"Nothing was written to {folder}, because no remedy was needed or worked."
        return
    before = auditor.command
    after = replace(before, config=with_remedies(before.config, remedies))
    written = []
    for remedy in remedies:
        if remedy.template:
            written.append(copy := _copy(remedy.template, folder))
            after = replace(after, chat_template=str(copy))
        if remedy.plugin:
            written.append(copy := _copy(remedy.plugin, folder))
            # An engine may need further files beside the plugin.
            write_plugin(auditor.engine.setup.spec.product, auditor.served.model.family, copy)
            after = replace(after, plugins=after.plugins | {"reasoning_parser_plugin": str(copy)})
    if words := _command(local, auditor, before, after):
        write_atomically(folder / COMMAND_FILE, f"{as_shell(words)}\n")
        yield (
            f"The changed command is in {folder / COMMAND_FILE}. It holds no secrets: if your "
            "command has --api-key or a token, add that again."
        )
    else:
        yield f"No {COMMAND_FILE} was written, because a file or a variable holds what must change."
    if written and local.deployment.container:
        yield f"Mount {folder.absolute()} into the container, at the same path."


def _copy(file: Path, folder: Path) -> Path:
    copy, text = folder.absolute() / file.name, file.read_text("utf-8")
    if copy.exists() and copy.read_bytes() != text.encode():
        raise InputError(f"{copy}: it exists, and holds something else")
    write_atomically(copy, text)
    return copy


def _command(
    local: LocalFiles, auditor: Auditor, before: ServeCommand, after: ServeCommand
) -> list[str] | None:
    """The user's whole command with the changes, if the engine reads it as the one that passed."""
    engine, deployment = auditor.engine, local.deployment
    old, new = engine.write_command(before), engine.write_command(after)
    for arguments in changed_arguments(deployment.arguments, old, new):
        changed = replace(local, deployment=replace(deployment, arguments=tuple(arguments)))
        with suppress(InputError):
            config = engine.read_command(changed.arguments()).config
            # A variable chooses the front end, and the engine was started with the old variables.
            if replace(config, front_end=after.config.front_end) == after.config:
                program = launches()[deployment.engine].commands[0]
                return [*_variables(deployment, old, new), *program, *arguments]
    return None


def _variables(deployment: Deployment, old: Sequence[str], new: Sequence[str]) -> list[str]:
    """An engine writes its variables before the program, as `NAME=VALUE`."""
    dropped = {word.partition("=")[0] for word in old if word not in new}
    honoured = launches()[deployment.engine].honoured_variables - dropped
    kept = [f"{name}={value}" for name, value in deployment.variables.items() if name in honoured]
    added = takewhile(lambda word: "=" in word, new)
    return list(dict.fromkeys([*kept, *added]))
