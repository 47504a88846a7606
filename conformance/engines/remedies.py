"""A change to a serve command that might fix a finding."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .worker.serve_command import ServerConfig


@dataclass(frozen=True)
class Remedy:
    description: str  # what the operator does, such as `set --reasoning-parser qwen3`
    fields: dict[str, Any] = field(default_factory=dict)  # new values for the `ServerConfig`
    dropped_option: str | None = None  # an option to remove from `ServerConfig.further`
    template: Path | None = None  # a chat template to serve the model with
    plugin: Path | None = None  # a file that adds the reasoning parser which `fields` names

    def replaces(self, other: Remedy) -> bool:
        """Whether it sets everything that the other one sets."""
        return bool(other.fields) and other.fields.keys() <= self.fields.keys()


def with_remedies(config: ServerConfig, remedies: Iterable[Remedy]) -> ServerConfig:
    for remedy in remedies:
        options = dict(config.further or {})
        options.pop(remedy.dropped_option or "", None)
        config = replace(config, further=options or None, **remedy.fields)
    return config
