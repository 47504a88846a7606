"""JSON Schemas for the files that users write, and for what other programs read from the kit."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, RootModel

from thinkcheck.core.files import write_atomically
from thinkcheck.core.results import Finding, Run
from thinkcheck.engines.builtin.command.messages import Line
from thinkcheck.formats.export import SpelledCases
from thinkcheck.suite.case_file import CaseFile
from thinkcheck.suite.family import Family
from thinkcheck.suite.known_failures import KnownFailuresFile


@dataclass(frozen=True, kw_only=True)
class StoredRun(Run):
    """`findings` have failures, and `advisories` have only warnings."""

    format: Literal[1]
    advisories: tuple[Finding, ...] = ()


class ResultsFile(RootModel[StoredRun]):
    """What `--json` writes. A key that is left out has its default. Later releases may add keys."""

    @classmethod
    def model_json_schema(cls, *arguments: Any, **options: Any) -> dict[str, Any]:
        schema = super().model_json_schema(*arguments, **options)
        del schema["$defs"]["Result"]["properties"]["facts"]  # a file holds them under `cases`
        return schema


MODELS: dict[str, type[BaseModel]] = {
    "cases": CaseFile,
    "family": Family,
    "known-failures": KnownFailuresFile,
    "parser-command": Line,
    "results": ResultsFile,
    "spelled-cases": SpelledCases,
}

if __name__ == "__main__":
    for name, model in MODELS.items():
        schema = json.dumps(model.model_json_schema(), indent=1)
        write_atomically(Path(sys.argv[1], f"{name}.json"), f"{schema}\n")
