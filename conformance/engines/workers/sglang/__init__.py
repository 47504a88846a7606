"""SGLang's own HTTP server, parsers and grammars, around a scripted model."""

from __future__ import annotations

import sys

from ....errors import InputError

try:
    from .adapter import Adapter
except ModuleNotFoundError as error:
    if error.name != "soundfile":
        raise
    raise InputError(
        f"SGLang's HTTP server needs soundfile, which {sys.executable} lacks. If `thinkcheck env "
        "create` built that environment, run the same command again to complete it."
    ) from None

__all__ = ["Adapter"]
