import pytest

from thinkcheck.core.errors import InputError
from thinkcheck.engines.builtin.registry import PARSERS


def test_an_import_that_passes_the_limit_says_how_to_raise_it(tmp_path, monkeypatch):
    (tmp_path / "endless.py").write_text("while True: pass")
    monkeypatch.setenv("THINKCHECK_IMPORT_SECONDS", "0.05")
    with pytest.raises(InputError, match="set THINKCHECK_IMPORT_SECONDS to a longer time"):
        PARSERS.load(f"{tmp_path}/endless.py:Parser")


@pytest.mark.parametrize("value", ["soon", "-1", "nan", "1e99"])
def test_a_limit_that_is_no_time_is_an_error(monkeypatch, value):
    monkeypatch.setenv("THINKCHECK_IMPORT_SECONDS", value)
    with pytest.raises(InputError, match="must be a number of seconds"):
        PARSERS.load("qwen3")
