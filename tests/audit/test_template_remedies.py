"""The templates in an engine's source package: fetching them, and choosing those that fit."""

import io
import tarfile
from dataclasses import replace
from pathlib import PurePosixPath

import pytest
from running import embedded_model

from thinkcheck.audit.deployments.deployment import Mount
from thinkcheck.audit.deployments.reading import from_words
from thinkcheck.audit.local_files import LocalFiles
from thinkcheck.audit.template_remedies import template_remedies, with_template
from thinkcheck.core.errors import InputError
from thinkcheck.engines.environments.example_templates import example_templates
from thinkcheck.engines.environments.pip_settings import PipSettings
from thinkcheck.engines.environments.releases import Release

RELEASE = Release.parse("vllm==9.0.0")
NAME = "examples/tools.jinja"
DOCKER = "docker run vllm/vllm-openai:v9.0.0 org/model"


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A source package that pip's settings lead to."""
    path = tmp_path / "vllm-9.0.0.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        for name, text in {NAME: b"{{ 1 }}", "setup.py": b"1 / 0", "src/a.jinja": b""}.items():
            member = tarfile.TarInfo(f"vllm-9.0.0/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    settings = PipSettings({"no-index": "true", "find-links": str(tmp_path)})
    monkeypatch.setattr(PipSettings, "read", lambda: settings)
    monkeypatch.setenv("THINKCHECK_CACHE", str(tmp_path / "cache"))
    return path


def local_files(command, tmp_path):
    [deployment] = from_words(command.split())
    return LocalFiles(deployment, tmp_path / "scratch")


def test_only_the_examples_are_kept_and_they_are_fetched_once(package):
    found = example_templates(RELEASE)
    assert {name: path.read_text() for name, path in found.items()} == {NAME: "{{ 1 }}"}
    package.unlink()
    assert example_templates(RELEASE) == found


def test_a_release_with_no_source_package_is_named(package):
    with pytest.raises(InputError, match=r"no source package of sglang==1\.0"):
        example_templates(Release.parse("sglang==1.0"))


def test_a_damaged_package_leaves_nothing_in_the_cache(package, tmp_path):
    package.write_bytes(b"not an archive")
    with pytest.raises(InputError, match="cannot be fetched"):
        example_templates(RELEASE)
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("command", [DOCKER, "vllm serve org/model"])
@pytest.mark.parametrize("path", [NAME, f"./{NAME}", f"/vllm-workspace/{NAME}"])
def test_a_template_inside_the_image_is_found(package, tmp_path, command, path):
    assert local_files(command, tmp_path).template(path, RELEASE).read_text() == "{{ 1 }}"


@pytest.mark.parametrize("path", ["examples/other.jinja", f"/elsewhere/{NAME}", "tools.jinja"])
def test_any_other_missing_template_is_still_refused(package, tmp_path, path):
    with pytest.raises(InputError, match="--volume COPY:"):
        local_files(DOCKER, tmp_path).template(path, RELEASE)


def test_a_volume_over_the_examples_hides_those_of_the_image(package, tmp_path):
    local, target = local_files(DOCKER, tmp_path), PurePosixPath("/vllm-workspace/examples")
    container = replace(local.deployment.container, mounts={target: Mount(target, None)})
    with pytest.raises(InputError, match="--volume COPY:"):
        replace(local, deployment=replace(local.deployment, container=container)).template(
            NAME, RELEASE
        )


def test_only_a_template_with_the_models_turns_and_thinking_modes_is_tried(tmp_path):
    model = embedded_model("qwen3")
    own = model.template.text
    texts = {
        "same": own,
        "other-model": embedded_model("gemma4").template.text,
        "no-switch": own.replace("enable_thinking", "never_set"),
        "broken": own + "{{ 1 / 0 }}",
        "fits": "{# fixed #}" + own,
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    remedies = template_remedies(model, {name: tmp_path / name for name in texts}, "vllm")
    assert [remedy.template.name for remedy in remedies] == ["fits"]
    assert with_template(model, tmp_path / "fits").own_template == model.template
    assert model.tokenizer.chat_template == own
