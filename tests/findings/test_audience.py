"""Whom a failure affects follows from its case's request, and from what the clients send."""

from dataclasses import replace

import pytest
from sample_results import failed, run_of
from samples import FAMILIES

from thinkcheck.core.affects import LoggedShape
from thinkcheck.core.results import Observed
from thinkcheck.findings.audience import Audience, Sender, client_senders
from thinkcheck.findings.request_features import (
    STREAMED,
    WHOLE,
    backend_feature,
    features_of,
    needed_for,
    setting_feature,
)
from thinkcheck.reports.affected_text import percent, who_is_affected
from thinkcheck.suite.bundled import load_bundled_cases, load_client_cases
from thinkcheck.suite.cases import is_shared
from thinkcheck.suite.clients import find_clients, load_clients

CASES = {
    case.full_name: case
    for load in (load_bundled_cases, load_client_cases)
    for case in load(FAMILIES, ["qwen3.5", "deepseek-r1"])
}
CHAT = ("openai", "langchain", "pydantic-ai", "openai-agents", "vercel-ai", "litellm", "opencode")


def calls_of(case):
    return case.entry.reply.tool_calls if is_shared(case) else case.entry.expect.tool_calls or ()


def failure(name, check="split", family="qwen3.5", **fields):
    case = CASES[f"{family}/{name}"]
    result = failed(name, check, **{"api": "chat", "rare": case.entry.rare} | fields)
    return replace(result, needs=needed_for(result, case, calls_of(case)))


def audience(*names, apis=("chat",)):
    return Audience(list(client_senders(find_clients(names or load_clients()), apis)))


@pytest.mark.parametrize(
    ("name", "check", "clients"),
    [
        ("thinking-off[false]", "gate", CHAT),
        ("thinking-on[absent]", "stream", CHAT),
        ("tool-calls-several[true]", "calls", CHAT),
        ("call-under-a-schema", "gate", CHAT),
        ("cut-off-in-answer", "split", CHAT),
        ("tool-choice-required[true]", "forced", ("pydantic-ai",)),
        ("json-object", "gate", ("vercel-ai",)),
        ("argument-behind-a-ref", "calls", ("openai", "pydantic-ai", "openai-agents", "litellm")),
        ("client-langchain-tool-call", "calls", ("langchain",)),
    ],
)
def test_a_client_meets_what_it_sends_with_its_default_options(name, check, clients):
    judged = audience().judge(failure(name, check))
    assert (judged.affects, judged.clients) == ("default", clients)


@pytest.mark.parametrize(
    ("name", "unsent"),
    [
        ("thinking-on[null]", "enable_thinking: null"),
        ("stop-string-delays-text-of-a-call", "stop"),
        ("reasoning-not-included", "include_reasoning"),
        ("continued-answer-off", "continue_final_message"),
        ("developer-role", "a developer message"),
        ("tool-choice-named[true]", "a named tool_choice"),
        ("raw-prompt-past-closer", "a request to the completions API"),
        ("argument-behind-a-ref", "a tool parameter that is a $ref"),
    ],
)
def test_a_field_that_the_client_does_not_send_is_named(name, unsent):
    judged = audience("langchain").judge(failure(name))
    assert (judged.affects, judged.unsent, judged.clients) == ("some", (unsent,), ())
    assert not judged.fails_a_gate(strict=False)
    assert judged.fails_a_gate(strict=True)


def test_a_quoted_marker_is_rare_unless_the_user_gave_the_case():
    quoted = failure("closer-in-answer")
    assert audience().judge(quoted).affects == "rare"
    assert audience().judge(replace(quoted, file="mine.yaml")).affects == "default"


def test_a_switch_that_the_model_lacks_is_no_default_option():
    case = replace(CASES["deepseek-r1/thinking-on[true]"], setting="false")
    assert setting_feature(case) == "enable_thinking: false"


def test_a_client_meets_only_the_failures_of_its_own_apis():
    on_messages = failure("thinking-on[true]", api="messages")
    assert audience(apis=("chat", "messages")).judge(on_messages).clients == (
        "anthropic",
        "claude-code",
    )
    assert audience("openai").judge(on_messages).affects == "some"


def test_lost_earlier_reasoning_counts_only_for_a_clients_own_request():
    lost = Observed(reply_traits=("reasoning-not-shown",))
    bundled = failure("tool-call-in-a-loop[true]", "rendering", observed=lost)
    own = failure("client-opencode-tool-result", "rendering", observed=lost)
    assert audience().judge(bundled).unsent == ("earlier reasoning under reasoning_content",)
    assert audience().judge(own).clients == ("opencode",)


def test_another_grammar_backend_counts_only_where_it_is_chosen():
    result = failure("thinking-on[true]", "gate")
    result = replace(result, needs=(*result.needs, backend_feature("guidance")))
    assert audience().judge(result).affects == "some"
    assert replace(audience(), backends=["guidance"]).judge(result).affects == "default"


def logged(name, manner, line, share):
    case = CASES[f"qwen3.5/{name}"]
    features = features_of(case.entry, calls_of(case), "chat") | {setting_feature(case), manner}
    return Sender(frozenset(features), logged=LoggedShape(line, share))


def test_a_log_meets_only_what_its_own_kinds_of_request_meet():
    log = Audience(
        [logged("prose-answer", WHOLE, 1, 0.75), logged("tool-call-off", STREAMED, 4, 0.25)]
    )
    streamed = {"observed": Observed(streamed=True)}
    assert log.judge(failure("cut-off-in-answer")).logged == (LoggedShape(1, 0.75),)
    assert log.judge(failure("cut-off-in-answer", "stream")).unsent == (STREAMED,)
    assert log.judge(failure("prose-answer", "gate")).unsent == ("response_format",)
    several = log.judge(failure("tool-calls-several[false]", "calls", **streamed))
    [finding] = run_of(several).findings
    assert (finding.affects, finding.share) == ("default", 0.25)
    assert who_is_affected(finding, [several]) == "25% of the logged requests (first at line 4)"


def test_a_finding_names_the_least_that_must_be_sent():
    streamed = {"observed": Observed(streamed=True), "check": "calls"}
    one = audience().judge(failure("stop-string-delays-text-of-a-call", **streamed))
    more = replace(one, case="with-n", unsent=("n", "stop"))
    [finding] = run_of(one, more).findings
    assert (finding.affects, finding.condition) == ("some", "stop")
    assert who_is_affected(finding, [one, more]) == (
        "only if you send `stop` together with streamed tool calls"
    )


def test_one_failure_that_a_client_meets_makes_the_finding_a_default_one():
    results = [audience().judge(failure(f"thinking-on[{one}]")) for one in ("null", "true")]
    [finding] = run_of(*results).findings
    assert (finding.affects, finding.condition, finding.clients) == ("default", None, CHAT)


def test_results_of_an_older_release_are_not_given_an_answer_that_they_lack():
    assert run_of(failed()).findings[0].affects is None


@pytest.mark.parametrize(
    ("share", "text"), [(1e-5, "under 0.1%"), (0.125, "12.5%"), (0.9999, "over 99.9%"), (1, "100%")]
)
def test_a_share_is_never_rounded_to_none_or_to_all(share, text):
    assert percent(share) == text
