"""What an engine's folder says about the plugins that the engine loads."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from ...suite.family import Family

# A file that starts with this line was written by thinkcheck, and may be written again.
SIGNATURE = "# A reasoning parser plugin, written by `thinkcheck plugin`."


@dataclass(frozen=True)
class Usage:
    """How a serve command loads a plugin."""

    flags: tuple[str, ...]
    variables: dict[str, str] = field(default_factory=dict)
    # The other files that the engine needs to find the plugin, with their text.
    companions: dict[Path, str] = field(default_factory=dict)


class PluginTarget(Protocol):
    adapter: Path  # the module that puts `FamilyParser` behind the engine's own interface

    def unsupported_reason(self, family: Family) -> str | None:
        """Why no plugin can serve this family, which reasons, in this engine."""

    def usage(self, file: Path) -> Usage:
        """Raises InputError if the engine could not load a plugin from this absolute path."""
