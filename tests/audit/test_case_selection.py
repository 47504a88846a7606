"""The "by default" row has every case of the mode that the default selects."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from running import embedded_model
from sample_results import failed, passed
from samples import FAMILIES

from thinkcheck.audit.case_selection import select_cases, server_default, with_its_switch
from thinkcheck.audit.chosen_traffic import ChosenTraffic
from thinkcheck.audit.gaps import unchecked_clients, unconfirmed_failures
from thinkcheck.audit.options import AuditOptions
from thinkcheck.checks.judging.tokenized_case import TokenizedCase
from thinkcheck.checks.template import check_template
from thinkcheck.core.exchange import Observation
from thinkcheck.core.grades import Grade
from thinkcheck.engines.worker.serve_command import ServerConfig
from thinkcheck.formats.template import Template
from thinkcheck.suite.cases import is_literal

ENGINE = SimpleNamespace(
    id="vllm 9",
    served_apis=["chat", "responses", "messages", "completions"],
    setup=SimpleNamespace(families=FAMILIES),
)


def cases_of(model, default="absent", keyword=""):
    return list(filter(is_literal, select_cases(model, FAMILIES, keyword, default)))


@pytest.mark.parametrize(
    ("family", "default", "mode"),
    [
        ("qwen3", "absent", "true"),
        ("qwen3.5", "absent", "true"),
        ("qwen3.5", "false", "false"),
        ("gemma4", "absent", "false"),
        ("gemma4", "true", "true"),
        ("gemma4-31b", "true", "true"),
        ("nemotron-nano-v2", "absent", "true"),
    ],
)
def test_each_case_of_the_default_mode_is_also_sent_with_no_switch(family, default, mode):
    model = embedded_model(family)
    cases = cases_of(model, default)
    by_default = {case.entry.id: case for case in cases if case.setting == "absent"}
    of_the_mode = [case for case in cases if case.setting == mode and case.entry.prompt is None]
    assert len(of_the_mode) > 10
    assert len({case.name for case in cases}) == len(cases)
    for case in of_the_mode:
        twin = TokenizedCase.of(by_default[case.entry.id], model)
        assert twin.request.fields == twin.source.entry.fields
        assert (twin.output, twin.expect) == (case.entry.output_text, case.entry.expect)
        assert check_template(twin) is None


def test_a_failures_command_finds_the_case_by_its_name():
    name = "qwen3/stop-string-delays-text-of-a-call[absent]"
    assert [case.full_name for case in cases_of(embedded_model("qwen3"), keyword=name)] == [name]


@pytest.mark.parametrize(
    ("family", "arguments", "default"),
    [
        ("qwen3", {}, "absent"),
        ("qwen3", {"enable_thinking": False}, "false"),
        ("gemma4", {"enable_thinking": False}, "absent"),
        ("gemma4", {"enable_thinking": True}, "true"),
    ],
)
def test_the_default_is_read_from_the_servers_own_prompt(family, arguments, default):
    model = embedded_model(family)

    def observe(capability, request, script):
        assert not request.chat_template_kwargs
        prompt = model.template.render(
            model.tokenizer, request | {"chat_template_kwargs": arguments}
        )
        return Observation(prompt_ids=tuple(model.encode(prompt)))

    engine = SimpleNamespace(subject=lambda config, model: SimpleNamespace(observe=observe))
    assert server_default(engine, ServerConfig(), model) == default


def test_a_case_follows_a_custom_template_where_that_differs_from_the_familys():
    model = embedded_model("qwen3")
    closes = "{% if messages[-1].role == 'tool' %}<think></think>{% endif %}"
    custom = replace(model, template=Template(model.template.text.rstrip() + closes, "own.jinja"))
    cases = cases_of(custom, keyword="tool-result")
    shared = [case for case in cases if case.path.parent.name == "shared"]
    assert "true" in {case.setting for case in shared}
    for case in shared:
        assert case.entry.expect.is_reasoning_end
        assert check_template(TokenizedCase.of(case, custom)) is None


def test_a_failure_that_only_warns_for_an_unconfirmed_format_is_no_pass():
    model = embedded_model("qwen3")
    auditor = SimpleNamespace(cases=cases_of(model), served=SimpleNamespace(model=model))
    rare = next(c.name for c in auditor.cases if c.entry.rare and c.entry.level == "required")

    def reasons(case, strict=False):
        warning = replace(failed(case, "split"), status="warn", grade=Grade.FORMAT_UNCONFIRMED)
        return unconfirmed_failures(auditor, [warning], strict=strict)

    assert reasons("thinking-on[true]")[0].startswith("1 case would fail if the family qwen3 is")
    assert (len(reasons(rare)), len(reasons(rare, strict=True))) == (0, 1)


def test_the_clients_cases_of_the_audits_apis_are_rendered_for_the_servers_default():
    model = embedded_model("qwen3")

    def cases_for(default, **options):
        traffic = ChosenTraffic(AuditOptions(**options), ENGINE, model.family)
        return select_cases(model, FAMILIES, "/client-", default, traffic.cases)

    cases = cases_for("false", apis=["messages", "completions"])
    assert {case.entry.api for case in cases} == {"messages"}
    assert all(case.setting == "absent" and case.entry.expect.is_reasoning_end for case in cases)
    by_default = cases_for("absent")
    assert {case.entry.api for case in by_default} == {"chat"}
    assert not any(case.entry.expect.is_reasoning_end for case in by_default)


@pytest.mark.parametrize(
    ("options", "apis", "clients"),
    [
        ({"clients": ["openai"]}, ["chat", "responses"], {"openai"}),
        ({"clients": ["openai"], "apis": ["chat"]}, ["chat"], {"openai"}),
        ({"apis": ["messages"]}, ["messages"], {"anthropic", "claude-code"}),
        ({"apis": ["completions"]}, ["completions"], {"clients of the completions API"}),
    ],
)
def test_a_client_brings_its_own_apis_and_an_api_its_own_clients(options, apis, clients):
    traffic = ChosenTraffic(AuditOptions(**options), ENGINE, FAMILIES["qwen3"])
    assert (traffic.apis, {sender.client for sender in traffic.senders()}) == (apis, clients)


@pytest.mark.parametrize(
    ("results", "reason"),
    [
        ([passed("client-langchain-tool-call", "calls")], None),
        ([passed("client-langchain-tool-call", "split")], "no tool call could be checked"),
        ([passed("client-openai-tool-call", "calls")], "none of the requests of langchain"),
    ],
)
def test_a_named_client_is_not_safe_on_requests_that_were_not_checked(results, reason):
    traffic = ChosenTraffic(AuditOptions(clients=["langchain"]), ENGINE, FAMILIES["qwen3"])
    auditor = SimpleNamespace(traffic=traffic, own_cases=traffic.cases)
    reasons = list(unchecked_clients(auditor, results))
    assert [reason in one for one in reasons] == ([True] if reason else [])


def test_only_a_copy_without_the_switch_has_an_original():
    cases = select_cases(embedded_model("qwen3"), FAMILIES, "", "absent")
    settings = {case.name: with_its_switch(case).setting for case in cases if is_literal(case)}
    assert settings["later-turn-on[absent]"] == "true"
    assert settings["thinking-on[absent]"] == settings["tool-call-by-default"] == "absent"
