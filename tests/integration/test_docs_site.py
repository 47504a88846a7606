"""The generated command reference, and the site that `make docs` builds."""

import re

import commands_page
import docs_site
import pytest
from running import ROOT
from typer.main import get_command

from thinkcheck.cli.app import app


def test_the_command_reference_is_current():
    assert commands_page.PAGE.read_text("utf-8") == commands_page.page(), "run `make commands-page`"


def test_each_command_has_its_exit_statuses():
    page = (ROOT / "docs/exit-statuses.md").read_text("utf-8")
    explained = re.findall(r"(?m)^## (\w+)$", page)
    explained += re.findall(r"`(\w+)", page.partition("## Other commands")[2])
    assert set(get_command(app).commands) <= set(explained)


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in docs_site.TOP_PAGES:
        (tmp_path / name).write_text("# Title\n\n## A `flag`, explained\n")
    rows = "".join(f"| [{name}](../{name}) |\n" for name in docs_site.TOP_PAGES)
    (tmp_path / "docs/index.md").write_text(f"# Front\n\n## Pages\n\n| page |\n|---|\n{rows}\n")
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/job.yml").write_text("name: nightly\n")
    return tmp_path


def build_with(repository, text):
    with (repository / "docs/index.md").open("a") as page:
        page.write(text)
    return docs_site.build(repository, repository / "site")


@pytest.mark.slow
def test_the_site_shows_linked_source_and_leaves_the_matrix_in_place(repository):
    site = repository / "site"
    site.mkdir()
    (site / "index.html").write_text("the matrix")
    links = "[a](../.github/job.yml) [b](../.github) [c](../README.md#a-flag-explained)"
    assert build_with(repository, links) == 0
    front = (site / "docs/index.html").read_text()
    assert 'href="../source/github/job.yml.html"' in front
    assert "nightly" in (site / "source/github/job.yml.html").read_text()
    assert "job.yml" in (site / "source/github.html").read_text()
    assert (site / "index.html").read_text() == "the matrix"
    assert 'href="../index.html"' in front
    assert re.findall(r'<(?:script|link|img)[^>]*="(?:https?:)?//', front) == []


@pytest.mark.slow
def test_a_broken_link_or_anchor_fails_the_build(repository, capsys):
    targets = ["gone.md", "../gone.py", "../README.md#lost", "#nowhere"]
    assert build_with(repository, " ".join(f"[a]({target})" for target in targets)) != 0
    warnings = capsys.readouterr().err
    assert len(re.findall(r"(?m)^docs/index.md:\d+: WARNING", warnings)) == len(targets), warnings
