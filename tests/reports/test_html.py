"""The page, in a real browser, on a desk and on a phone.

With THINKCHECK_SCREENSHOTS=FOLDER, the test of the layout leaves its screenshots there.
"""

import re
from dataclasses import replace
from itertools import product

import pytest
from browser import (
    PAPERS,
    assert_fits_and_is_legible,
    choose,
    copied_report,
    everywhere,
    row_of,
    title,
    titles,
)
from playwright.sync_api import expect
from releases import NEW_VLLM, label
from sample_findings import (
    BYPASS,
    LEAK,
    MIDDLE,
    NEW,
    OLD,
    PROMPT,
    QUOTED,
    TERMINATION,
    TRACED,
    finding,
    fixed_in_part,
    on,
    three_releases,
)
from sample_results import HOSTILE, failed, passed, run_holding, run_of

from thinkcheck.checks import CHECKS
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Evidence, Token, TokenizerSource
from thinkcheck.core.trace import TraceStep
from thinkcheck.reports.bug_report import bug_report
from thinkcheck.reports.outputs import Outputs

pytestmark = pytest.mark.engines

RUN = three_releases()


def top(locator):
    return pytest.approx(locator.bounding_box()["y"], abs=1.5)


def many_findings(count):
    results = [on(NEW, failed, f"case{n}", finding=str(n), family=f"f{n}") for n in range(count)]
    own = tuple(finding(str(n), f"Bug {n}.", results) for n in range(count))
    return run_of(*results, findings=own)


@everywhere
def test_it_leads_with_findings_against_releases(visit):
    page = visit(RUN)
    expect(page.locator("h2")).to_contain_text(["Findings", "Matrix", "What was checked"])
    expect(titles(page)).to_have_text([LEAK, BYPASS, QUOTED])  # what is still open comes first
    for text, cells in {
        BYPASS: ["0.9.0 not checked", "0.19.0 ✕has it", "0.24.0 ✓passes", "fixed in 0.24.0"],
        LEAK: ["0.9.0 not checked", "0.19.0 not seen", "0.24.0 ✕has it", "fixed in unknown"],
        QUOTED: ["0.9.0 ✕has it", "0.19.0 not checked", "0.24.0 ✕has it", "fixed in unknown"],
    }.items():
        expect(row_of(page, text).locator("td")).to_have_text(cells)
    expect(row_of(page, BYPASS).locator(".has")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tag")).to_have_text(["new", "rare"])
    expect(row_of(page, LEAK).locator(".tag")).to_have_text("new")


@pytest.mark.parametrize(
    ("later", "words"),
    [
        (["pass", "pass", "pass"], "passes"),
        (["pass", "pass", "fail"], "not seen"),
        (["pass", "fail", "skip"], "cannot tell"),
        (["fail", "fail", "fail"], "other fault"),
        (["skip", "skip", "skip"], "not checked"),
    ],
)
def test_a_release_is_cleared_only_as_far_as_it_was_checked(visit, later, words):
    results = [on(OLD, failed, case, finding="one") for case in "abc"]
    for case, status in zip("abc", later, strict=True):
        other = "other" if status == "fail" else None
        results.append(on(NEW, passed, case, status=status, finding=other))
    own = [finding(name, name, results) for name in {r.finding for r in results} - {None}]
    page = visit(run_of(*results, findings=tuple(own)))
    expect(row_of(page, re.compile("^one")).locator("td").nth(1)).to_contain_text(words)


def test_a_release_stands_by_the_family_that_the_reader_serves(visit):
    page = visit(RUN, "#family=qwen3")
    expect(row_of(page, LEAK).locator("td").nth(1)).to_contain_text("passes")
    choose(page, "family", "gemma4")
    expect(row_of(page, LEAK).locator("td").nth(1)).to_contain_text("not checked")
    title(page, LEAK).click()
    page.get_by_text("release by release").click()
    expect(page.locator(".settings td:nth-child(3)")).to_contain_text(["not checked", "passes"])


@everywhere
def test_a_finding_gives_its_cause_its_fix_and_a_report_to_send(visit):
    page = visit(RUN)
    title(page, BYPASS).click()
    facts = ["is_reasoning_end waits", "0.24.0", "without a reasoning parser", "#39130"]
    expect(page.locator("#detail > dl dd")).to_contain_text(facts)
    report = "https://github.com/vllm-project/vllm/issues/39130"
    expect(page.locator("#detail > dl a").first).to_have_attribute("href", report)
    expect(page.locator("#failure")).to_contain_text(re.compile("smallest example.*case off"))
    assert copied_report(page) == bug_report(RUN, RUN.findings[1])
    expect(page.get_by_role("button", name="Copied")).to_be_focused()
    expect(page.locator(".command").last).to_contain_text("thinkcheck explain gemma4/off")
    assert "/home/someone" not in page.content()


def test_without_a_clipboard_the_report_is_selected(visit):
    page = visit(RUN, "#finding=bypass")
    page.evaluate("delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy the bug report").click()
    assert BYPASS in page.evaluate("String(getSelection())")


def test_warnings_are_counted_apart_and_the_one_fault_is_open(visit):
    warned = failed("other", "split", status="warn", fault=Fault.TEXT_LOST)
    page = visit(run_of(failed(), warned))
    expect(page.locator("h1")).to_contain_text("1 finding")
    expect(page.locator("#found")).to_have_text("1 finding; 1 warning.")
    headings = ["parser classes: 1 finding", "parser classes: 1 warning"]
    expect(page.locator("#findings .card > thead")).to_have_text(headings)
    expect(page.locator("#failure h4")).to_contain_text(Fault.TOO_LATE.effect)


def test_a_parsers_only_finding_is_open_and_shows_its_tokens(visit):
    page = visit(run_of(failed("thinking-on[true]", "boundary"), passed()))
    strip = ["assistant⏎", "<think>", "Any", "</think>", "expected boundary", "{"]
    expect(page.locator(".token, .boundary")).to_have_text([*strip, "observed boundary", "}"])
    expect(page.locator(".constrained .token")).to_have_text(["}"])
    # Phases and the fault are named, not only coloured.
    labels = ["prompt", "marker", "reasoning", "marker", "answer", "▲ at fault"]
    expect(page.locator(".strip small")).to_have_text(labels)
    expect(page.locator(".tag, #findings .column")).to_have_count(0)
    titles(page).get_by_role("link").click()
    expect(page.locator("#detail")).to_have_count(0)


@everywhere
def test_the_prompt_is_cut_around_its_markers_and_opens_whole(visit):
    page = visit(RUN, "#finding=quoted")
    cut = page.locator(".prompt .token")
    expect(cut).to_have_text(re.compile("^… .*Never write </think> here.* … .*assistant⏎$"))
    assert len(cut.inner_text()) < 200
    expect(cut.locator("mark")).to_have_text("</think>")
    page.get_by_text("The whole prompt").click()
    assert page.locator("details[open] pre").inner_text() == PROMPT


def test_the_templates_prompt_is_not_passed_off_as_the_engines(visit):
    other = {name: replace(facts, prompt="Another.") for name, facts in RUN.cases.items()}
    page = visit(replace(RUN, cases=other), "#finding=quoted")
    expect(page.locator(".prompt .token")).to_contain_text("assistant⏎")
    expect(page.get_by_text("the engine's prompt ends differently")).to_be_visible()


@everywhere
def test_a_wrong_split_marks_where_it_first_differs(visit):
    page = visit(RUN, "#finding=leak")
    expect(page.locator("#failure dd mark")).to_have_text(['{"a": 1}›', '</think>{"a": 1}›'])
    expect(page.locator(".at-fault")).to_contain_text("</think>▲ differs")


@pytest.mark.parametrize(
    ("expected", "got", "marks"),
    [
        ("content ‹ab›", "reasoning ‹a, b›, content ‹ac›", ["b›", "c›"]),
        ("reasoning ‹a›", "reasoning nothing, content ‹a›", ["‹a›", "nothing"]),
        ("as unstreamed: reasoning ‹😀a›", "reasoning ‹😁a›", ["😀a›", "😁a›"]),
        ("true", "false", []),
    ],
)
def test_a_side_is_compared_with_the_same_side(visit, expected, got, marks):
    page = visit(run_of(failed(evidence=Evidence(expected, got))))
    expect(page.locator("#failure dd")).to_contain_text([expected, got])
    expect(page.locator("#failure dd mark")).to_have_text(marks)


@everywhere
def test_filters_narrow_the_findings_and_keep_the_focus(visit):
    page = visit(RUN)
    for name, value, left in [
        ("kind of fault", "bypass", [BYPASS]),
        ("API", "responses", [LEAK]),
        ("ordinary or rare", "ordinary", [LEAK, BYPASS]),
        ("ordinary or rare", "rare", [QUOTED]),
        ("release", NEW, [LEAK, QUOTED]),
    ]:
        choose(page, name, value)
        expect(titles(page)).to_have_text(left)
        page.get_by_role("button", name="Clear").click()
    search = page.get_by_label("Search findings")
    search.press_sequentially("39130 later")
    expect(page.locator("#found")).to_have_text("1 of 3 findings.")
    search.press_sequentially("x")
    expect(page.locator("#found")).to_contain_text("not an all-clear")
    expect(search).to_be_focused()
    page.go_back()
    expect(titles(page)).to_have_count(3)


@everywhere
def test_a_link_opens_its_failure_whatever_the_filters_are(visit):
    page = visit(RUN, "#finding=bypass")
    page.get_by_role("link", name="later-turn-off").click()
    link = page.get_by_role("link", name="Link to this failure").get_attribute("href")
    page = visit(RUN, f"{link}&rarity=rare&api=responses&family=gone")
    expect(page.locator("#failure")).to_contain_text("later-turn-off")
    expect(page.locator("#failure h4")).to_be_in_viewport()
    expect(page.locator("#found")).to_contain_text("the filters leave it out")
    expect(visit(run_of(passed()), link).get_by_text("not in this report")).to_be_visible()


@everywhere
def test_the_reader_keeps_their_place_and_back_returns_to_it(visit):
    page = visit(many_findings(30), "#finding=3")
    later = title(page, "Bug 9.")
    later.scroll_into_view_if_needed()
    before = top(later)
    later.click()  # the finding above it closes
    expect(page.locator("#failure")).to_contain_text("case9")
    expect(later).to_be_focused()
    assert later.bounding_box()["y"] == before
    page.go_back()
    expect(page.locator("#failure")).to_contain_text("case3")
    assert later.bounding_box()["y"] == before
    page.go_forward()
    expect(page.locator("#failure")).to_contain_text("case9")


@everywhere
def test_a_cell_explains_itself_and_leads_to_its_failures_and_back(visit):
    page = visit(RUN, "#rarity=rare")
    page.get_by_role("button", name="prompt: 1 skipped").click()
    expect(page.locator("#matrix .panel")).to_contain_text("the API lacks a field")
    page.get_by_role("button", name="prompt: 2 failed").click()
    expect(page.locator("#matrix .panel")).to_contain_text(CHECKS["prompt"].rule)
    link = page.locator("#matrix").get_by_role("link", name=BYPASS)
    link.scroll_into_view_if_needed()
    before = top(link)
    link.click()
    expect(title(page, BYPASS)).to_be_focused()
    expect(page.locator("#failure h4")).to_be_in_viewport()
    page.go_back()
    expect(titles(page)).to_have_text([QUOTED])
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == before


def test_what_was_never_checked_does_not_read_as_free_of_findings(visit):
    page = visit(RUN, f"#engine={OLD}&family=gemma4")
    expect(page.locator("#found")).to_have_text("This run did not check that.")
    page = visit(RUN, f"#engine={MIDDLE}&family=qwen3")
    expect(page.locator("#found")).to_contain_text("Nothing matches")


def test_a_cell_does_not_count_a_findings_warnings_as_failures(visit):
    results = [failed("a", finding="one"), failed("b", finding="one", status="warn")]
    page = visit(run_of(*results, findings=(finding("one", "One", results),)))
    page.locator("#matrix button.cell").click()
    expect(page.locator("#matrix .panel .cell")).to_have_text(["✕1", "△1"])


def test_the_matrix_has_filters_of_its_own(visit):
    page = visit(RUN)
    rows = page.locator("#matrix tbody:visible")
    page.get_by_label("Hide passing rows").check()
    expect(rows).to_have_count(4)
    page.get_by_label("Filter rows").fill("0.24 QWEN")
    expect(rows).to_have_count(1)


@everywhere
def test_headings_stay_in_view(visit, screen):
    """On a phone, each cell names its own column."""
    page, on_a_desk = visit(many_findings(30), "#finding=20"), screen[0] == "desk"
    page.evaluate("scrollBy(0, 300)")
    expect(page.get_by_role("columnheader", name="vllm")).to_be_in_viewport(ratio=1)
    if on_a_desk:
        expect(page.get_by_role("columnheader", name="0.24.0")).to_be_in_viewport(ratio=1)
        expect(title(page, "Bug 20.")).to_be_in_viewport(ratio=1)
    else:
        expect(row_of(page, "Bug 20.").get_by_text("0.24.0")).to_be_visible()
    last = page.locator("#matrix button.cell").last
    last.evaluate("(cell) => cell.scrollIntoView({ block: 'center' })")
    if on_a_desk:
        expect(page.get_by_role("columnheader", name="prompt")).to_be_in_viewport(ratio=1)
    else:
        assert last.evaluate("(cell) => getComputedStyle(cell, '::after').content") == '"prompt"'


@everywhere
def test_terms_are_explained_where_they_stand(visit):
    page = visit(RUN, "#finding=quoted")
    expect(page.locator("#failure")).to_contain_text(CHECKS["prompt"].rule)
    for button, words in {
        ".tag.rare": "few clients send",
        ".tag.new": "catalogue",
        ".partly": "1 passed, 1 not run",
        "figcaption .term:text-is('boundary')": "first output token that must obey",
    }.items():
        page.locator(button).first.click()
        expect(page.locator("#tip")).to_contain_text(words)
        expect(page.locator("#tip")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(page.locator("#tip")).to_be_hidden()


@everywhere
def test_a_green_page_says_what_was_checked_and_what_was_left_out(visit):
    skipped = passed(check="split", status="skip", message="no extract_reasoning")
    families = {"qwen3": TokenizerSource("embedded", "embedded", "")}
    page = visit(run_of(passed(), skipped, narrowed=("case",), families=families))
    expect(page.locator("h1")).to_have_text("No failures in what was checked")
    expect(page.locator("#scope")).to_contain_text(
        re.compile(r"qwen3.*run: 1 case\.\s+The tok", re.S)
    )
    expect(page.locator("h2:visible").first).to_have_text("What was checked")
    for words in (CHECKS["prompt"].rule, "Stand-in tokenizers"):
        expect(page.locator("#checked")).to_contain_text(words)
    for words in ("other cases", "no extract_reasoning", "No real engine"):
        expect(page.locator("#left-out")).to_contain_text(words)


def test_it_works_from_the_keyboard(visit):
    page = visit(RUN)
    for key in "jjk":
        page.keyboard.press(key)
    expect(title(page, LEAK)).to_be_focused()
    second = page.locator("#results a").last
    second.press("Enter")
    expect(second).to_have_attribute("aria-current", "true")
    expect(second).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_label("Search findings")).to_be_focused()
    page.get_by_role("link", name="Matrix").press("Enter")
    expect(page.locator("#matrix")).to_be_focused()
    expect(page.locator("#detail")).to_have_count(1)


@everywhere
def test_it_fits_the_screen_and_is_legible_in_the_systems_theme(visit, screen):
    others = [on(NEW, passed, "other", check) for check in CHECKS]
    for family, changes in {"a": {"status": "warn"}, "b": {"known": True}}.items():
        others.append(on(NEW, failed, "other", family=family, finding="leak", **changes))
    page = visit(replace(RUN, results=(*RUN.results, *others)))
    expect(page.locator("body")).to_have_css("background-color", PAPERS[screen[1]])
    for name, text in {"bypass": BYPASS, "leak": LEAK, "quoted": QUOTED}.items():
        title(page, text).click()
        assert_fits_and_is_legible(page, screen, name)
    page.get_by_role("button", name="theme").click()
    expect(page.locator("body")).not_to_have_css("background-color", PAPERS[screen[1]])


@everywhere
def test_seventy_families_in_five_releases_stay_within_reach(visit):
    engines = [*(f"vllm 0.{minor}.0" for minor in (19, 24, 29, 35)), "sglang 1.0.1"]
    results = [
        on(engine, failed, "case", family=f"f{n}", finding=engine.split()[0])
        for engine, n in product(engines, range(70))
    ]
    own = tuple(finding(name, f"A bug of {name}", results) for name in ("vllm", "sglang"))
    page = visit(run_of(*results, findings=own))
    for cell in row_of(page, "A bug of vllm").locator(".has").all():
        expect(cell).to_be_in_viewport(ratio=1)
    title(page, "A bug of vllm").click()
    expect(page.get_by_text("and 62 more")).to_be_visible()
    page.get_by_role("link", name="sglang", exact=True).click()
    expect(page.locator("#of-sglang")).to_be_focused()
    rows = page.locator("#matrix tbody:visible")
    expect(rows).to_have_count(30)
    choose(page, "family", "f69")
    expect(rows).to_have_count(5)
    expect(page.locator("#rows-found")).to_have_text("Only f69, as chosen above.")
    choose(page, "family", "")
    page.get_by_text("Show all 350 rows").click()
    expect(rows).to_have_count(350)
    expect(rows.nth(30).locator("button")).to_be_focused()


def test_without_its_script_it_names_the_findings_and_shows_the_matrix(tab, tmp_path):
    Outputs(html=(path := tmp_path / "report.html")).write(RUN)
    with tab.context.browser.new_page(java_script_enabled=False) as page:
        page.goto(path.as_uri())
        assert all(text in page.inner_text("#findings") for text in (BYPASS, LEAK, QUOTED))
        expect(page.locator("#matrix tbody:visible")).to_have_count(5)


def test_long_lists_and_outputs_are_shown_in_part(visit):
    tokens = (Token("a", "reasoning"),) * 5000
    evidence = Evidence("x", "y", "", "", tokens, 2500, None, True)
    results = [failed(f"case{n}", evidence=evidence, finding="one") for n in range(220)]
    page = visit(run_of(*results, findings=(finding("one", "One", results),)))
    flags = ["expected boundary", "observed boundary: never"]
    expect(page.locator(".boundary")).to_have_text(flags)
    assert page.locator(".token").count() < 300
    page.get_by_role("button", name="120 more").click()
    expect(page.locator("#results a")).to_have_count(200)
    page = visit(many_findings(130), "#finding=99")  # the last, as text sorts
    expect(page.locator("#failure")).to_contain_text("case99")
    page.get_by_role("button", name="100 earlier").click()
    expect(titles(page)).to_have_count(130)


def test_other_peoples_text_stays_text(visit):
    run = run_holding(HOSTILE)
    sent = {"finding": HOSTILE, "served": HOSTILE, "route": HOSTILE, "request": {HOSTILE: HOSTILE}}
    results = [r if r.status == "skip" else replace(r, **sent) for r in run.results]
    words = dict.fromkeys(("cause", "workaround", "fixed_in"), HOSTILE)
    own = finding(HOSTILE, HOSTILE, results, refs=(HOSTILE, "javascript:alert(1)"), **words)
    facts = CaseFacts(prompt=HOSTILE, markers=(HOSTILE, "(", "\\"))
    cases = {f"{HOSTILE}/{HOSTILE}": facts}
    page = visit(replace(run, results=tuple(results), findings=(own,), cases=cases))
    page.locator("#matrix button.cell").click()
    page.locator("#matrix .panel a").click()
    expect(page.locator("#results a")).to_have_count(3)
    expect(page.locator(".answer .token")).to_contain_text("</script><script>alert(1)</script>")
    expect(page.locator(".answer .token")).to_contain_text(r"\x00 \ud800")
    expect(page.locator("#found")).to_have_text("1 of 1 finding.")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    assert page.locator("a:not([href^='#'])").count() == 0


def test_fixed_in_holds_for_the_requests_that_are_shown(visit):
    page = visit(fixed_in_part(), "#finding=bypass")
    fix = row_of(page, BYPASS).locator(".fix")
    expect(fix).to_contain_text("0.24.0 in part")
    expect(page.locator("#detail > dl")).to_contain_text("2 of the 3 results")
    expect(page.locator("#results a:has(b)")).to_contain_text(["calls", "forced"])
    search = page.get_by_label("Search findings")
    search.fill("never qwen3/forced")
    expect(fix).to_have_text("still fails")
    expect(row_of(page, BYPASS).locator("td").nth(1)).to_contain_text("other fault")
    expect(page.locator("#failure")).to_contain_text(f"still fails on {NEW}: {LEAK}")
    search.fill("never qwen3/plain")
    expect(fix).to_have_text("fixed in 0.24.0")


def test_no_fix_is_named_as_unfixed_or_as_unknown(visit):
    engines = {"newest": label(NEW_VLLM), "older": MIDDLE}
    results = [on(engine, failed, name, finding=name) for name, engine in engines.items()]
    page = visit(run_of(*results, findings=tuple(finding(n, n, results) for n in engines)))
    expect(page.locator("td.fix")).to_have_text(["not fixed", "fixed in unknown"])
    page.locator("td.fix button").last.click()
    expect(page.locator("#tip")).to_contain_text(f"last seen on {MIDDLE}")


def test_search_knows_models_flags_and_request_fields(visit):
    schema = {"response_format": {"type": "json_schema"}}
    results = [
        on(NEW, failed, "a", finding="One", family="gemma4", request=schema),
        on(NEW, failed, "b", finding="Two", request={"tool_choice": "required"}),
        on(NEW, failed, "c", finding="Six", served="vllm serve a/b --tool-call-parser hermes"),
    ]
    page = visit(
        run_of(*results, findings=tuple(finding(*[r.finding] * 2, results) for r in results))
    )
    for words, found in {
        "google/gemma-4-E4B-it": ["One"],
        "response_format": ["One"],
        "json_schema": ["One"],
        "tool_choice='required'": ["Two"],
        "--tool-call-parser hermes": ["Six"],
        "meta-llama": [],
    }.items():
        page.get_by_label("Search findings").fill(words)
        expect(titles(page)).to_have_text(found)
    expect(page.locator("#found.none")).to_contain_text("not an all-clear")
    page.get_by_label("Filter rows").fill("google/gemma-4-E4B-it")
    expect(page.locator("#matrix tbody:visible th b")).to_have_text(["gemma4"])


def test_a_narrowed_run_shows_its_keyword_and_how_many_cases_it_kept(visit):
    results = [passed(case, check) for case in ("a-off", "b-off") for check in ("prompt", "split")]
    page = visit(run_of(*results, keyword="off", narrowed=("case",)))
    expect(page.locator("#scope")).to_contain_text("-k off kept 2 cases")


def test_a_completion_is_not_tagged_as_chat(visit):
    raw = on(NEW, failed, "raw", finding="Raw", route="/v1/completions")
    results = [raw, on(NEW, failed, "plain", finding="Chat", route="/v1/chat/completions")]
    page = visit(
        run_of(*results, findings=tuple(finding(*[r.finding] * 2, results) for r in results))
    )
    choose(page, "API", "completions")
    expect(page.locator(".tags")).to_contain_text("qwen3 · completions")
    assert "chat" not in page.inner_text("#finding-tables")
    assert "**API:** `completions`" in copied_report(page)


def test_arrow_keys_move_through_the_findings_and_through_the_results(visit):
    page = visit(RUN)
    title(page, LEAK).press("ArrowDown")
    expect(title(page, BYPASS)).to_be_focused()
    page.keyboard.press("Enter")
    page.locator("#results a").first.focus()
    for key, case in [
        ("ArrowDown", "later-turn-off"),
        ("ArrowDown", "later-turn-off"),
        ("Home", "off"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#results [aria-current]")).to_be_focused()
        expect(page.locator("#failure p code").first).to_have_text(case)
    title(page, BYPASS).press("ArrowUp")
    expect(title(page, LEAK)).to_be_focused()


@pytest.mark.parametrize("screen", [("phone", "light")])
def test_the_open_filters_fit_a_phone_whatever_their_choices_are(visit, screen):
    long = on(NEW, failed, "a", family="a-family-" * 9, parser="a_parser_" * 9, finding="leak")
    page = visit(replace(RUN, results=(*RUN.results, long)))
    choose(page, "family", long.family)
    for field in page.locator("#choices select:visible").all():
        expect(field).to_be_in_viewport(ratio=1)
    assert_fits_and_is_legible(page, screen, "filters")


@everywhere
def test_a_trace_shows_each_call_and_marks_the_first_mistake(visit, screen):
    earlier = tuple(TraceStep("feed", f" w{n}", (n,), "nothing") for n in range(20))
    evidence = replace(TRACED.evidence, trace=earlier + TRACED.evidence.trace)
    page = visit(run_of(replace(TRACED, evidence=evidence)))
    expect(page.locator(".trace li:visible")).to_have_count(10)
    expect(page.locator(".trace summary")).to_have_text("Earlier calls")
    expect(page.locator(".wrong")).to_have_text(re.compile(r"</think> \[7\]→ content.*is sent on"))
    assert_fits_and_is_legible(page, screen, "trace")
    expect(page.locator(".trace li:visible")).to_have_count(23)


def test_a_backends_finding_shows_its_grammar_and_tokens(visit, screen):
    page = visit(run_of(TERMINATION))
    expect(page.locator(".grammar")).to_have_text('{"type": "object"}')
    expect(page.locator(".token")).to_have_text(["{}", "<|im_end|>"])
    expect(page.locator(".trace li")).to_contain_text(["accept {}<|im_end|>x [1, 2, 3]"])
    assert_fits_and_is_legible(page, screen, "grammar")
