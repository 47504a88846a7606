"""Build the docs as a site with Sphinx. A broken link or anchor fails the build.

python tools/docs_site.py OUT

The site has the repository's layout, so that one relative link works in both. A linked source file
or folder becomes a page. The front page is OUT/docs/index.html, which leaves OUT/index.html to the
matrix.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
FRONT_PAGE = "docs/index.md"
TOP_PAGES = ("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
IMAGES = (".png", ".svg")
LANGUAGES = {".py": "python", ".js": "js", ".json": "json", ".yaml": "yaml", ".yml": "yaml"}
# Code is matched too, so that what looks like a link inside it is left alone.
CODE_OR_LINK = re.compile(
    r"^ *```.*?^ *```|`[^`\n]*`|\]\((?![a-z]+:)(?P<path>[^)#\s]+)(?P<anchor>#[^)]*)?\)", re.S | re.M
)
ORPHAN = "---\norphan: true\nnosearch: true\n---\n\n"


def source_page(path: Path, name: str) -> str:
    """A page that shows a file, or lists a folder."""
    if path.is_dir():
        language = "text"
        text = "\n".join(
            sorted(one.name for one in path.iterdir() if not one.name.startswith(("__pyc", ".")))
        )
    else:
        language, text = LANGUAGES.get(path.suffix, "text"), path.read_text("utf-8")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{ORPHAN}# {path.name}\n\nThis is `{name}`.\n\n{fence}{language}\n{text}\n{fence}\n"


def navigation(front_page: str) -> str:
    """Each section of the front page is a group in the sidebar, with the pages that it lists."""
    groups = []
    for section in front_page.split("\n## ")[1:]:
        entries = re.findall(r"(?m)^\| \[(.+?)\]\((\S+?)\.md\)", section)
        lines = "".join(f"{title.replace('`', '')} <{page}>\n" for title, page in entries)
        groups.append(
            f"\n```{{toctree}}\n:hidden:\n:caption: {section.splitlines()[0]}\n\n{lines}```\n"
        )
    return "".join(groups)


class Staging:
    """A copy of the pages, in which every link to the repository leads to a page."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self._folder = root.resolve(), folder

    def copy_pages(self) -> None:
        for page in [*map(self._root.joinpath, TOP_PAGES), *self._root.glob("docs/**/*.md")]:
            name = page.relative_to(self._root).as_posix()
            text = self._with_site_links(page)
            self._write(name, text + navigation(text) if name == FRONT_PAGE else text)

    def _with_site_links(self, page: Path) -> str:
        def site_link(match: re.Match[str]) -> str:
            if not match["path"] or match["path"].endswith(".md"):
                return match[0]
            target = (page.parent / match["path"]).resolve()
            if not target.exists() or not target.is_relative_to(self._root):
                return match[0]  # Sphinx reports it
            name = target.relative_to(self._root).as_posix()
            if target.suffix in IMAGES:
                shutil.copy(target, self._new_path(name))
                return match[0]
            # GitHub Pages leaves out folders such as .github.
            staged = f"source/{name.removeprefix('.')}.md"
            self._write(staged, source_page(target, name))
            return f"](/{staged})"

        return CODE_OR_LINK.sub(site_link, page.read_text("utf-8"))

    def _write(self, name: str, text: str) -> None:
        self._new_path(name).write_text(text, "utf-8")

    def _new_path(self, name: str) -> Path:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def build(root: Path, out: Path) -> int:
    """Returns Sphinx's exit status."""
    with TemporaryDirectory() as temporary:
        pages, doctrees = Path(temporary, "pages"), Path(temporary, "doctrees")
        Staging(root, pages).copy_pages()
        options = ["--quiet", "--fail-on-warning", "--nitpicky", "--doctree-dir", doctrees]
        options += ["--no-color", "--conf-dir", ROOT / "tools/docs_theme"]
        done = subprocess.run(
            [sys.executable, "-m", "sphinx", *options, pages, out],
            stderr=subprocess.PIPE,
            text=True,
        )
        sys.stderr.write(done.stderr.replace(f"{pages}/", ""))
        return done.returncode


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(build(ROOT, Path(sys.argv[1])))
