"""Sphinx's settings for tools/docs_site.py. The site loads nothing from another host."""

from importlib import metadata
from pathlib import Path

project = "thinkcheck"
release = metadata.version(project)
root_doc = "docs/index"
extensions = ["myst_parser"]
myst_heading_anchors = 6  # the same anchors as on GitHub
smartquotes = False  # it would turn the two hyphens of a flag into a dash
highlight_language = "text"
suppress_warnings = ["misc.highlighting_failure"]  # examples are shortened with an ellipsis

html_theme = "furo"
html_title = f"{project} {release}"
html_static_path = ["static"]
html_css_files = ["tables.css"]
html_copy_source = html_show_copyright = html_use_index = False


def link_to_the_matrix(app, page, template, context, doctree):
    """`make matrix` writes the site's index.html."""
    if Path(app.outdir, "index.html").is_file():
        link = context["pathto"]("index.html", resource=True)
        context["theme_announcement"] = (
            f'<a href="{link}">See the latest results of each engine</a>'
        )


def setup(app):
    app.connect("html-page-context", link_to_the_matrix)
