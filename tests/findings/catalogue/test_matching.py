from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thinkcheck.core.errors import InputError
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import CaseFacts, Evidence, Observed, Result, Run
from thinkcheck.findings.catalogue import matching
from thinkcheck.findings.catalogue.bug import Bug, catalogue
from thinkcheck.findings.catalogue.matching import candidates, recognise
from thinkcheck.findings.grouping import with_findings
from thinkcheck.reports.bug_report import bug_report
from thinkcheck.reports.fix_status import FixStatuses
from thinkcheck.reports.wording import finding_facts

BYPASS = Result(
    *("vllm 0.19.0", "gemma4", "gemma4", "thinking-off[false]", "prompt", "fail"),
    fault=Fault.BYPASS,
    evidence=Evidence("true", "false"),
    observed=Observed(),
    facts=CaseFacts(("thinking-off", "first-turn"), fine_traits=("switch-false",)),
)
ENTRY = {"id": "a", "engine": "vllm", "title": "T", "cause": "C", "releases": ["0.19.0"]}


def fits(matcher, entry=None, **changes):
    bug = Bug.model_validate(ENTRY | (entry or {}) | {"matchers": [{"fault": "bypass"} | matcher]})
    return candidates(replace(BYPASS, **changes), [bug]) == [bug]


def test_the_gemma_4_bypass_has_its_report_and_its_fix():
    bug = recognise(BYPASS)
    assert bug.id == "vllm-gemma4-thinking-off"
    assert "vllm-project/vllm#39130" in bug.refs
    assert recognise(replace(BYPASS, engine=f"vllm {bug.fixed_in}")) is None


@pytest.mark.parametrize("change", [{"engine": "builtin"}, {"status": "pass"}, {"status": "skip"}])
def test_the_catalogue_is_read_only_for_a_failure_on_a_real_engine(change, monkeypatch):
    monkeypatch.delattr(matching, "_bundled_matchers")
    assert recognise(replace(BYPASS, **change)) is None


@pytest.mark.parametrize(
    ("engine", "expected"),
    [
        ("vllm 0.18.1", False),
        ("vllm 0.19.0rc1", True),
        ("vllm 0.19.0+cpu", True),
        ("vllm 0.20.0", True),
        ("vllm 0.24.0rc1", True),
        ("vllm 0.24.0+cpu", False),
        ("vllm 0.100.0", False),
        ("vllm dev", False),
        ("vllm", False),
        ("vllm-rust 0.19.0", False),
        ("sglang 0.19.0", False),
    ],
)
def test_a_bug_lasts_from_its_first_release_to_its_fix(engine, expected):
    assert fits({}, {"fixed_in": "0.24.0"}, engine=engine) is expected


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("engine", ["vllm", "vllm-rust"], "vllm-rust"),
        ("release", "0.19.*", "0.24.*"),
        ("status", "fail", "warn"),
        ("parser", "gemma*", "gemma"),
        ("family", "!qwen3", ["gemma*", "!gemma4"]),
        ("check", ["gate", "prompt"], "gate"),
        ("api", "chat", "responses"),
        ("backend", "!guidance", "guidance"),
        ("fault", ["too-late", "bypass"], "too-late"),
        ("traits", ["thinking-off", "switch-false"], ["thinking-off", "tools"]),
        ("traits", "!tools", "!switch-false"),
    ],
)
def test_each_key_of_a_matcher_must_fit(key, right, wrong):
    assert fits({key: right})
    assert not fits({key: wrong})


@pytest.mark.parametrize(
    ("key", "value", "right", "wrong"),
    [
        ("reply", "content-empty", {"reply_traits": ("content-empty",)}, {}),
        ("reply", "!content-empty", {}, {"reply_traits": ("content-empty",)}),
        ("streamed", True, {"streamed": True}, {}),
        ("streamed", False, {}, {"streamed": True}),
        ("several_tokens_in_a_step", True, {"tokens_per_step": 2}, {"streamed": True}),
        ("drafts", True, {"drafts": 1}, {}),
        ("drafts", False, {}, {"drafts": 3}),
        ("refused_token", "</*>", {"refused_token": "</think>"}, {"refused_token": "<think>"}),
        ("prompt_state", "closed", {"prompt_state": "closed"}, {}),
        ("http_status", 500, {"http_status": 500}, {"http_status": 400}),
        ("error", "no (such )?channel", {"error": "Error: no channel"}, {"content": "no channel"}),
    ],
)
def test_each_observed_value_must_fit(key, value, right, wrong):
    assert fits({key: value}, observed=Observed(**right))
    assert not fits({key: value}, observed=Observed(**wrong))


def test_an_advisory_entry_explains_no_failure():
    assert fits({}, {"advisory": True}, status="warn")
    assert not fits({}, {"advisory": True})


def test_the_tool_parser_is_read_from_its_field_and_ignored_where_there_is_none():
    assert fits({"tool_parser": "hermes"}, tool_parser="hermes")
    served = "vllm serve m --tool-call-parser hermes"
    assert not fits({"tool_parser": "hermes"}, tool_parser="other", served=served)
    assert fits({"tool_parser": "hermes"}, tool_parser=None)


def test_a_matcher_that_needs_a_flag_fits_no_command_without_it():
    matcher = {"served": "*--flag on*"}
    assert fits(matcher, served="vllm serve m --flag on --x")
    assert not fits(matcher, served="vllm serve m --flag off")
    assert not fits(matcher)


def test_a_crash_is_known_by_the_engines_error_and_not_by_our_message():
    matcher = {"fault": "crash", "error": "KeyError"}
    crash = {"status": "error", "fault": Fault.CRASH, "evidence": None}
    assert fits(matcher, **crash, observed=Observed(error="KeyError: 'a'"))
    assert not fits(matcher, **crash, message="KeyError: 'a'")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ab[].?\\|\n", min_size=1), st.text("ab[].?\\|\n", min_size=1))
def test_a_pattern_without_a_star_is_only_itself(pattern, name):
    assert fits({"family": pattern}, family=name) is (pattern == name)
    assert fits({"family": f"!{pattern}"}, family=name) is (pattern != name)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("id: b", "a.yaml:5: the id must be the file's name"),
        ("id: a\nfixed_in: 0.19.0", "must be later"),
        ("id: a\nfixed_in: soon", "a.yaml:6:"),
        ("id: a\nmatchers: [{fault: bypass, error: '('}]", "a.yaml:6:"),
        ("id: a\nmatchers: [{fault: bypass, case: any}]", "a.yaml:6:.*case"),
        ("id: a\nmatchers:\n- {fault: bypass, traits: tols}", "a.yaml:7:.*unknown trait `tols`"),
        ("id: a\nmatchers: [{fault: bypass, traits: ['!rule:x']}]", "unknown trait `rule:x`"),
        ("id: a\nmatchers: [{fault: bypass, reply: [tools]}]", "a.yaml:6:.*unknown trait `tools`"),
        ("id: a\nmatchers: [{check: gate}]", "fault"),
    ],
)
def test_a_wrong_entry_is_refused(tmp_path, last, message):
    last += "" if "matchers" in last else "\nmatchers: [{fault: bypass}]"
    (tmp_path / "a.yaml").write_text(f"engine: e\ntitle: T\ncause: C\nreleases: [0.19.0]\n{last}")
    with pytest.raises(InputError, match=message):
        catalogue(tmp_path)


@pytest.mark.parametrize(
    ("release", "last_confirmed"), [("0.19.0", None), ("0.23.0+cpu", None), ("0.23.1", "0.23.0")]
)
def test_a_report_on_a_later_release_says_where_the_bug_was_last_confirmed(release, last_confirmed):
    run = with_findings(Run((replace(BYPASS, engine=f"vllm {release}"),)))
    (finding,) = run.findings
    assert (finding.id, finding.last_confirmed) == ("vllm-gemma4-thinking-off", last_confirmed)
    for text in (
        str(finding_facts(finding, run.results, FixStatuses(run))),
        bug_report(run, finding),
    ):
        assert ("last confirmed on" in text.lower()) == bool(last_confirmed)
