"""The page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from requirements import missing
from sample_results import HOSTILE, failed, passed, run_holding, run_of

from thinkcheck.reports.outputs import Outputs
from thinkcheck.results.faults import Fault
from thinkcheck.results.run import Evidence, Token

pytestmark = pytest.mark.engines

RUN = run_of(
    failed("thinking-on[true]", "boundary"),
    failed("second", "boundary"),
    failed("quiet", fault=Fault.BYPASS, engine="vllm 0.19.0", family="gemma4"),
    passed("third", "boundary"),
    passed(check="split", status="skip", message="no extract_reasoning"),
    passed(parser="Right"),
)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        missing("the page is tested in chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. Afterwards: the page raised no error and asked for nothing but itself."""
    context, trouble = browser.new_context(offline=True), []
    path = tmp_path / "report.html"

    def visit(run, address=""):
        Outputs(html=path).write(run)
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url))
        page.goto(path.as_uri() + address)
        return page

    yield visit
    context.close()
    assert trouble == []


def test_a_cell_leads_to_its_failures_and_a_failure_to_its_tokens(visit):
    page = visit(RUN)
    page.get_by_role("link", name="boundary: 2 failed, 1 passed").click()
    expect(page.locator("#found")).to_have_text("2 results, 1 cause")
    page.get_by_role("link", name="thinking-on[true]").click()
    expect(page.locator("#detail")).to_contain_text("thinking-on[true]")
    strip = ["assistant⏎", "<think>", "Any", "</think>", "expected boundary", "{"]
    expect(page.locator(".token, .boundary")).to_have_text([*strip, "observed boundary", "}"])
    expect(page.locator(".constrained .token")).to_have_text(["}"])
    # Phases and the fault are named, not only coloured.
    labels = ["prompt", "marker", "reasoning", "marker", "answer", "▲ at fault"]
    expect(page.locator(".strip small")).to_have_text(labels)


def test_the_link_to_a_failure_finds_it_in_a_later_report_too(visit):
    page = visit(RUN, "#q=thinking-on")
    link = page.get_by_role("link", name="Link to this").get_attribute("href")
    later = run_of(*RUN.results, *(failed(f"new{n}", "boundary") for n in range(200)))
    expect(visit(later, link).locator("nav [aria-current]")).to_contain_text("thinking-on[true]")
    expect(visit(run_of(passed()), link).locator("#found")).to_contain_text("not in this report")


def test_filters_narrow_the_matrix_and_the_failures(visit):
    page = visit(RUN)
    rows, found = page.locator("tbody tr:visible"), page.locator("#found")
    page.get_by_label("Hide rows that hold").check()
    expect(rows).to_have_count(2)
    page.get_by_label("Filter rows").fill("VLLM")
    expect(rows).to_have_count(1)
    page.get_by_label("engine", exact=True).select_option("vllm 0.19.0")
    expect(found).to_have_text("1 result, 1 cause")
    page.get_by_label("Search cases").press_sequentially("no such")
    expect(found).to_have_text("Nothing matches.")
    page.get_by_role("button", name="Clear").click()
    expect(found).to_have_text("3 results, 2 causes")


def test_a_skipped_cell_says_why(visit):
    page = visit(RUN)
    page.get_by_role("link", name="split: 1 skipped").click()
    expect(page.locator("#detail")).to_contain_text("no extract_reasoning")


def test_it_works_from_the_keyboard(visit):
    page = visit(RUN)
    page.get_by_label("Hide rows that hold").focus()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail")).to_contain_text("thinking-on[true]")
    expect(page.locator("#failures")).to_be_focused()
    page.keyboard.press("j")
    expect(page.locator("#detail")).to_contain_text("second")
    page.keyboard.press("/")
    expect(page.get_by_label("Search cases")).to_be_focused()


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit(RUN)
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 24)")
    page.get_by_role("button", name="Light theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 246, 243)")


def test_long_lists_and_outputs_are_shown_in_part(visit):
    tokens = (Token("a", "reasoning"),) * 5000
    evidence = Evidence("x", "y", "", "", tokens, 2500, None, True)
    page = visit(run_of(*(failed(f"case{n}", evidence=evidence) for n in range(120))))
    expect(page.locator(".boundary")).to_have_text(
        ["expected boundary", "observed boundary: never"]
    )
    assert page.locator(".token").count() < 300
    page.get_by_role("button", name="70 more").click()
    expect(page.locator("nav a")).to_have_count(100)


def test_other_peoples_text_stays_text(visit):
    page = visit(run_holding(HOSTILE))
    page.locator("a.cell").click()
    expect(page.locator(".answer .token")).to_contain_text("</script><script>alert(1)</script>")
    expect(page.locator(".answer .token")).to_contain_text(r"\x00 \ud800")
    expect(page.locator("#found")).to_have_text("3 results, 3 causes")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
