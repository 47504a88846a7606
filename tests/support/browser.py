"""What the browser tests of the page share. Their fixtures are in tests/reports/conftest.py."""

import os
from itertools import product
from pathlib import Path

import pytest

WIDTHS = {"desk": 1280, "phone": 390}
PAPERS = {"light": "rgb(246, 246, 243)", "dark": "rgb(18, 20, 24)"}
everywhere = pytest.mark.parametrize("screen", list(product(WIDTHS, PAPERS)), ids="-".join)

# The texts whose contrast with what is behind them is below WCAG's 4.5.
HARD_TO_READ = """(all) => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const paint = (colour) => ((canvas.fillStyle = colour), canvas.fillRect(0, 0, 1, 1));
  const paintBehind = (node) =>
    node && (paintBehind(node.parentElement), paint(getComputedStyle(node).backgroundColor));
  const linear = (c) => (c < 11 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const light = () => {
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const isFaint = (node) => {
    const paper = (paintBehind(node), light());
    const ink = (paint(getComputedStyle(node).color), light());
    return Math.max(ink / paper, paper / ink) < 4.5;
  };
  const hasText = (node) => [...node.childNodes].some((child) => child.data?.trim());
  return all.filter((one) => hasText(one) && one.checkVisibility() && isFaint(one))
    .map((one) => one.textContent);
}"""
OFF_THE_SCREEN = """(all) =>
  all.filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML)"""


def titles(page):
    return page.locator(".finding h3")


def title(page, text):
    return titles(page).get_by_role("link", name=text)


def row_of(page, text):
    return page.locator(".finding", has_text=text).locator("> tr").first


def choose(page, label, value):
    if not (field := page.get_by_label(label, exact=True)).is_visible():
        page.get_by_role("button", name="Filters").first.click()
    field.select_option(value)


def copied_report(page):
    page.get_by_role("button", name="Copy the bug report").click()
    page.get_by_role("button", name="Copied").wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def assert_fits_and_is_legible(page, screen, name):
    """With THINKCHECK_SCREENSHOTS=FOLDER, it leaves a screenshot there."""
    if folder := os.environ.get("THINKCHECK_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{'-'.join(screen)}-{name}.png", full_page=True)
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    assert page.locator("body *").evaluate_all(OFF_THE_SCREEN) == []
    assert page.locator("body *").evaluate_all(HARD_TO_READ) == []
