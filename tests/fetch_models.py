"""`make models`: fetch each family's real tokenizer from the hub into DIR/<family>."""

import shutil
import sys
from pathlib import Path

from thinkcheck.errors import InputError
from thinkcheck.suite.family import load_families
from thinkcheck.tokenizing.hub import download


def fetch(folder, families):
    """Returns why each of the missing ones is missing. Those already there are kept."""
    missing = []
    for family in families:
        target, draft = folder / family.name, folder / f".{family.name}.partial"
        if target.is_dir() or not family.repository:
            continue
        try:
            source, origin = download(family.repository)
        except InputError as error:
            missing.append(f"{family.name}: {error}")
            continue
        shutil.copytree(source, draft, dirs_exist_ok=True)
        draft.rename(target)
        print(f"{family.name}: {origin}")
    return missing


if __name__ == "__main__":
    sys.exit("\n".join(fetch(Path(sys.argv[1]), load_families().values())) or 0)
