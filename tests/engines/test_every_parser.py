"""Every parser that the real engines register."""

import pytest
from samples import FAMILIES

from thinkcheck.suite.census import UNKNOWN

pytestmark = pytest.mark.engines

RELEASES = {"vllm": "0.35.0", "sglang": "1.0.1"}


@pytest.fixture(scope="module", params=RELEASES)
def engine(request, engine_python):
    """Its name, and the flags that choose it."""
    name = request.param
    return name, ("--engine", name, "--python", engine_python(f"{name}=={RELEASES[name]}"))


def test_each_registered_parser_has_a_family_or_a_reason(cli, engine):
    name, flags = engine
    done = cli("list", "parsers", *flags)
    listed = dict(line.split(maxsplit=1) for line in done.stdout.splitlines())
    assert "gemma4, gemma4-31b (the publisher's template)" in listed["gemma4"]
    assert [parser for parser, note in listed.items() if UNKNOWN in note] == []
    named = {parser for family in FAMILIES.values() for parser in family.engines.get(name, ())}
    assert named - listed.keys() == set()
