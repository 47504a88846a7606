"""A browser for the tests of the page."""

import shutil

import pytest
from browser import WIDTHS
from requirements import missing

from thinkcheck.reports.outputs import Outputs


@pytest.fixture(scope="module")
def tab():
    from playwright.sync_api import sync_playwright  # the other tests here run without it

    if not (chromium := shutil.which("chromium")):
        missing("the page is tested in chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(offline=True, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def screen():
    return "desk", "light"


@pytest.fixture
def visit(tab, screen, tmp_path):
    """Opens a report. Afterwards: the page raised no error and asked for nothing but itself."""
    trouble, path = [], tmp_path / "report.html"
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: trouble.append(message.text),
        "request": lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": WIDTHS[screen[0]], "height": 720})
    tab.emulate_media(color_scheme=screen[1])

    def visit(run, address=""):
        Outputs(html=path).write(run)
        if tab.url.startswith(path.as_uri()):  # or else only the address would change
            tab.goto("about:blank")
        tab.goto(path.as_uri() + address)
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert trouble == []
