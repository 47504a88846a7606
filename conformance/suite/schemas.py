"""JSON Schemas for the files that users write, so that editors complete and check them."""

import json
import sys
from pathlib import Path

from ..guards.files import write_atomically
from .case_file import CaseFile
from .family import Family
from .known_failures import KnownFailuresFile
from .yaml_file import FileModel

MODELS: dict[str, type[FileModel]] = {
    "cases": CaseFile,
    "family": Family,
    "known-failures": KnownFailuresFile,
}

if __name__ == "__main__":
    for name, model in MODELS.items():
        schema = json.dumps(model.model_json_schema(), indent=1)
        write_atomically(Path(sys.argv[1], f"{name}.json"), f"{schema}\n")
