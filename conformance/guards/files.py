"""Writing files so that nobody ever sees half of one."""

import os
from pathlib import Path

from ..errors import InputError


def require_writable(path: Path) -> None:
    """Refuse a path now, rather than after the work whose result should go there."""
    if path.is_dir():
        raise InputError(f"{path}: cannot write there: it is a folder")
    _write(path, b"", keep=False)


def write_atomically(path: Path, text: str) -> None:
    """Create the folders, and replace the file in one step."""
    _write(path, text.encode("utf-8", "backslashreplace"), keep=True)


def _write(path: Path, data: bytes, *, keep: bool) -> None:
    try:
        if path.exists() and not path.is_file():  # a pipe or device: replacing would destroy it
            if keep:
                path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            draft.write_bytes(data)
            if keep:
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from error


def shown(path: Path) -> str:
    """A path as messages show it: relative where it lies below the working folder."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
