from types import SimpleNamespace

import pytest

from thinkcheck.audit.path_plugins import holds_only_plugins, plugins_on_the_path
from thinkcheck.core.errors import InputError
from thinkcheck.engines.plugins.writing import write_plugin
from thinkcheck.suite.family import load_families


def deployment(folder, engine="sglang", is_typed=True):
    return SimpleNamespace(
        engine=engine,
        variables={"PYTHONPATH": folder.name},
        directory=folder.parent,
        container=None,
        is_typed=is_typed,
        error=InputError,
    )


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "another.py").touch()
    return write_plugin("sglang", load_families()["qwen3"], tmp_path).file


def test_only_sglang_takes_a_plugin_from_the_path(plugin):
    found = plugins_on_the_path(deployment(plugin.parent), run_plugins=False)
    assert list(found.values()) == [str(plugin)]
    assert plugins_on_the_path(deployment(plugin.parent, "vllm"), run_plugins=False) == {}


def test_a_plugin_that_was_not_typed_needs_consent(plugin):
    from_a_file = deployment(plugin.parent, is_typed=False)
    with pytest.raises(InputError, match="--run-plugins"):
        plugins_on_the_path(from_a_file, run_plugins=False)
    assert plugins_on_the_path(from_a_file, run_plugins=True)


def test_the_path_counts_as_checked_only_if_it_holds_nothing_but_the_plugin(plugin):
    served = deployment(plugin.parent)
    assert not holds_only_plugins(served, [str(plugin)])
    (plugin.parent / "another.py").unlink()
    assert holds_only_plugins(served, [str(plugin)])
    served.variables["PYTHONPATH"] += ":elsewhere"
    assert not holds_only_plugins(served, [str(plugin)])
