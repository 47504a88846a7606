"""Check that a release's tag, the package's version and the changelog agree.

python tools/check_release.py vX.Y.Z
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]


def disagreements(tag: str, pyproject: str, changelog: str) -> Iterator[str]:
    (version,) = re.findall(r'(?m)^version = "(.+)"$', pyproject)
    if tag != f"v{version}":
        yield f"The tag is {tag}, but pyproject.toml has version {version}."
    sections = re.split(r"(?m)^## ", changelog)[1:]
    heading, _, text = (sections or [""])[0].partition("\n")
    if heading.split()[:1] != [version]:
        yield f"The first section of CHANGELOG.md must be `## {version}`, not `## {heading}`."
    elif not text.strip():
        yield f"CHANGELOG.md says nothing about {version}."


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    files = ((ROOT / name).read_text("utf-8") for name in ("pyproject.toml", "CHANGELOG.md"))
    sys.exit("\n".join(disagreements(sys.argv[1], *files)) or 0)
