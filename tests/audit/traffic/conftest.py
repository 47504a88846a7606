import json

import pytest
from samples import FAMILIES

from thinkcheck.audit.traffic.request_log import read_log


@pytest.fixture
def write_log(tmp_path):
    """Takes requests, or lines as text."""

    def write(*lines, encoding="utf-8", end="\n"):
        texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        path = tmp_path / "log.jsonl"
        path.write_bytes("".join(text + end for text in texts).encode(encoding))
        return path

    return write


@pytest.fixture
def read(write_log):
    return lambda *lines, **form: read_log(write_log(*lines, **form), FAMILIES.values())
