"""Which releases of an engine there are."""

from __future__ import annotations

import re
import subprocess
import sys

from packaging.version import Version

from ..errors import InputError
from .releases import Release


def later_releases(engine: str, version: Version) -> list[Release]:
    """Those that pip can find, oldest first."""
    command = [sys.executable, "-m", "pip", "index", "versions", "--no-input", engine]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    listed = re.search(r"^Available versions: (.*)$", done.stdout, re.MULTILINE)
    if listed is None:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"pip cannot list the releases of {engine}: {cause}")
    versions = sorted(map(Version, listed[1].split(", ")))
    return [Release(engine, each) for each in versions if each > version]
