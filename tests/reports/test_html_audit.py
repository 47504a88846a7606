"""An audit's page, in a real browser, against what the terminal prints."""

from dataclasses import replace

import pytest
from browser import assert_fits_and_is_legible, choose, everywhere, row_of, titles
from playwright.sync_api import expect
from sample_audits import PROXY, SERVE, STEPS, one_service, services_and_a_gateway
from sample_findings import BYPASS, LEAK, QUOTED, three_releases
from sample_results import HOSTILE

from thinkcheck.core.audit_record import TriedRemedy
from thinkcheck.reports.audit_screen import print_audits

pytestmark = pytest.mark.engines


def words(text):
    return " ".join(text.replace("`", "").split())


@pytest.mark.parametrize("make", [one_service, services_and_a_gateway])
def test_each_answer_table_and_count_is_the_terminals(visit, capsys, make):
    print_audits(run := make())
    terminal = words(capsys.readouterr().out)
    cards = visit(run).locator(".audit").all()
    assert len(cards) == len(run.audits)
    for card in cards:
        heading = card.locator(".deployment").inner_text()
        answer = " ".join(card.locator(".sentence").all_inner_texts())
        assert words(f"{heading}: {answer} {card.locator('.answers').inner_text()}") in terminal
        for text in card.locator(".summary, .to-do a, .remarks p, .blocking .next-step").all():
            assert words(text.inner_text()) in terminal


@everywhere
def test_it_leads_with_the_answer_and_keeps_the_model_the_flags_and_the_remedies(visit, screen):
    page = visit(one_service())
    expect(page.locator("h1")).to_have_text("org/chat on vllm 0.24.0 (family qwen3)")
    answer = ["Not safe for openai and 25% of the logged requests.", "Safe for litellm."]
    expect(page.locator(".sentence")).to_have_text(answer)
    expect(page.locator(".answers")).to_be_in_viewport(ratio=1)
    expect(page.locator(".answers .fail")).to_have_text("FAIL 1 of 1")
    expect(page.get_by_text("* Some cases fail here")).to_be_visible()
    expect(page.locator(".served dd")).to_contain_text(["org/chat", SERVE, "openai", "8 requests"])
    expect(page.locator(".blocking a")).to_have_text([BYPASS])
    expect(page.locator(".others a")).to_have_text([LEAK, QUOTED])
    expect(page.locator(".whom")).to_contain_text(["first at line 3", "send stop", "unusual"])
    expect(page.locator(".next-step")).to_have_text([*map(words, STEPS.values())][:3])
    expect(page.locator(".remedies dt")).to_contain_text(["worked", "not advised"])
    expect(page.locator(".remedies dd")).to_contain_text(["fixes 1 finding", "breaks 3 checks"])
    expect(page.locator(".caution")).to_have_text("--odd-flag was not applied.")
    page.locator(".others a").first.click()
    expect(page.locator("#failure h4")).to_be_in_viewport()
    expect(page.locator("#failure")).to_contain_text(STEPS["leak"])
    assert_fits_and_is_legible(page, screen, "audit")


def test_the_list_is_counted_as_the_summary_is(visit):
    page = visit(one_service())
    expect(page.locator(".summary")).to_contain_text("1 finding in 5 checks. 2 other findings")
    for standing, count in {"fail": 1, "strict": 2, "warn": 1}.items():
        expect(page.locator(f".standing-{standing} .finding")).to_have_count(count)
    strict = replace(one_service().audits[0], strict=True)
    page = visit(replace(one_service(), audits=(strict,)))
    expect(page.locator(".summary")).to_contain_text("3 findings in 5 checks.")
    expect(page.locator(".standing-fail .finding")).to_have_count(3)


@everywhere
def test_each_service_and_the_gateway_has_its_own_answer(visit, screen):
    page = visit(services_and_a_gateway())
    expect(page.locator("h1")).to_contain_text("2 findings")
    expect(page.locator(".standing-fail .finding")).to_have_count(2)
    headings = ["chat: org/chat", "chat: What the gateway", "small: org/small"]
    expect(page.locator(".deployment")).to_contain_text(headings)
    expect(page.locator(".audit.pass .deployment")).to_contain_text("small")
    page.locator(".audit").get_by_role("link", name=PROXY).click()
    expect(page.locator("#failure")).to_contain_text(STEPS["proxy"])
    assert_fits_and_is_legible(page, screen, "services")


def test_an_audit_with_no_verdict_is_not_green_and_says_why_first(visit):
    run = replace(services_and_a_gateway(), own_failure=True, unfinished=("the engine stopped",))
    page = visit(run)
    expect(page.locator(".audit.pass")).to_have_count(0)
    expect(page.get_by_text("the engine stopped")).to_be_in_viewport()


def test_findings_say_whom_they_affect_and_are_filtered_by_it(visit):
    page = visit(one_service())
    expect(row_of(page, BYPASS).locator(".affected")).to_contain_text("openai and 25% of the log")
    expect(row_of(page, LEAK).locator(".affected")).to_contain_text("only if you send stop")
    expect(page.get_by_label("ordinary or rare")).to_be_hidden()
    for label, value, left in [
        ("whom it affects", "some", [LEAK]),
        ("whom it affects", "default", [BYPASS]),
        ("client", "openai", [BYPASS]),
        ("client", "logged requests", [BYPASS]),
        ("client", "litellm", []),
    ]:
        choose(page, label, value)
        expect(titles(page)).to_have_text(left)
        page.get_by_role("button", name="Clear").click()


def test_an_older_file_makes_no_claim_on_whom_it_affects(visit):
    page = visit(three_releases())
    expect(titles(page)).to_have_count(3)
    expect(page.locator(".affected, .audit, [name=affects]:visible")).to_have_count(0)


def test_a_deployments_text_stays_text(visit):
    run = one_service()
    texts = dict.fromkeys(("model", "command", "service", "advice"), HOSTILE)
    lists = dict.fromkeys(("clients", "remarks"), (HOSTILE,))
    remedies = (TriedRemedy(HOSTILE, True, HOSTILE),)
    record = replace(run.audits[0], remedies=remedies, **texts, **lists)
    page = visit(replace(run, audits=(record,), keyword=HOSTILE))
    expect(page.locator("h1")).to_contain_text("<script>alert(1)</script>")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
