"""`fuzz` finds faults that no case was written for, and only faults. The benchmark sweeps all."""

import os
import time

import pytest
from broken_parsers import LastTokenOnly, NeverFlushes, NullMeansOff, Revises
from fuzzed import first_find, fuzz
from running import RIGHT, failures, run
from samples import MAIN

from thinkcheck.casegen.fuzz.report import exit_status, print_campaign
from thinkcheck.core.faults import Fault
from thinkcheck.engines.builtin import subject
from thinkcheck.parsers import Qwen3Parser

pytestmark = pytest.mark.slow


class ThreeBugs(LastTokenOnly, NeverFlushes, NullMeansOff):
    pass


class ExitsOnANullSwitch(LastTokenOnly):
    def __init__(self, tokenizer, *, chat_template_kwargs):
        if chat_template_kwargs.get("enable_thinking", True) is None:
            self.break_down()
        super().__init__(tokenizer, chat_template_kwargs=chat_template_kwargs)

    def break_down(self):
        os._exit(7)


class HangsOnANullSwitch(ExitsOnANullSwitch):
    def break_down(self):
        time.sleep(60)


class DropsIndentation(Revises, Qwen3Parser):
    def revise(self, output, reasoning, content):
        return reasoning, content.replace("\n    ", "\n")


class FailsItsTenthRequest(Qwen3Parser):
    count = 0

    def extract_reasoning(self, output, request):
        type(self).count += 1
        return (None, "?") if self.count == 10 else super().extract_reasoning(output, request)


@pytest.mark.parametrize(
    "name",
    [
        "NullMeansOffWithASystemPrompt",
        "ThinksByDefaultAfterAToolResult",
        pytest.param("LosesACallAfterEmptyReasoning", marks=pytest.mark.slow),
        pytest.param("CutOffReasoningLosesWhatIsNotAscii", marks=pytest.mark.slow),
    ],
)
def test_a_fault_that_needs_two_features_becomes_a_short_file_that_fails(name, tmp_path):
    saved, _ = first_find(f"broken_parsers:{name}", tmp_path)
    assert len(saved.path.read_text("utf-8").splitlines()) <= 16
    assert failures(run(f"broken_parsers:{name}", case_paths=[saved.path]))
    assert not failures(run(saved.result.family, case_paths=[saved.path]))


@pytest.mark.parametrize(
    ("parser", "check", "status"),
    [
        ("broken_parsers:SendsReasoningWithTheCloser", "buffering", "fail"),
        ("broken_parsers:CountsTheAnswerAsReasoning", "protocol", "fail"),
        (f"{__file__}:DropsIndentation", "split", "fail"),
        ("broken_parsers:FixedIdsForAPlainCloser", "boundary", "fail"),
        ("broken_parsers:DropsTheNameOfACall", "split", "fail"),
        ("broken_parsers:KeepsARepeatedOpener", "split", "warn"),
        ("broken_parsers:NeverMakesACallThatTheCloserFollows", "split", "warn"),
    ],
    ids=lambda value: value.rpartition(":")[2],
)
def test_a_fault_that_needs_a_payload_or_a_stray_output_is_found(parser, check, status, tmp_path):
    saved, _ = first_find(parser, tmp_path, fails=status == "fail", checks=[check])
    assert (saved.result.check, saved.result.status, saved.replayed) == (check, status, True)


def test_an_example_that_every_check_skips_does_not_count(tmp_path):
    campaign = fuzz(RIGHT, tmp_path, examples=5, checks=["stream"])  # it has no such method
    assert (campaign.tallies[0].examples, exit_status(campaign)) == (0, 2)


def test_a_fault_is_shrunk_to_what_it_needs(tmp_path):
    saved, _ = first_find("broken_parsers:NullMeansOff", tmp_path)
    assert saved.found.example.keys == {
        "enable_thinking": None,
        "messages": [{"role": "user", "content": "Oslo"}],
        "reply": {"reasoning": "Oslo", "content": "Oslo"},
    }


def test_three_bugs_are_told_apart_and_a_seed_repeats_them(tmp_path):
    first, second = (
        fuzz(f"{__file__}:ThreeBugs", tmp_path / name, examples=80, seed=0) for name in "ab"
    )
    assert {k.found.signature.symptom.name for k in first.saved if k.result.failed} >= {
        "gate-late-batched",
        "text-lost-streamed",
        "gate-early",
    }
    assert [saved.path.name for saved in first.saved] == [saved.path.name for saved in second.saved]
    assert sum(saved.found.repeats for saved in first.saved) > len(first.saved)


@pytest.mark.parametrize("name", [*MAIN, pytest.param("command3", marks=pytest.mark.slow)])
def test_a_reference_parser_raises_no_alarm(name, tmp_path):
    campaign = fuzz(name, tmp_path, examples=100, families=[name])
    assert (campaign.saved, exit_status(campaign)) == ([], 0)
    assert campaign.tallies[0].checks.keys() >= {"prompt", "boundary", "split", "stream", "gate"}


@pytest.mark.parametrize(
    ("name", "family"),
    [("GemmaOnText", "gemma4"), ("HarmonyOnText", "gpt-oss")],
)
def test_a_right_parser_in_another_style_does_not_fail(name, family, tmp_path):
    checks = ["prompt", "boundary", "split", "stream", "gate"]  # they hold a stream back
    campaign = fuzz(
        f"other_parsers:{name}", tmp_path, examples=50, families=[family], checks=checks
    )
    assert exit_status(campaign) == 0


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ExitsOnANullSwitch", "with status 7"),
        pytest.param("HangsOnANullSwitch", "it hangs", marks=pytest.mark.slow),
    ],
)
def test_a_parser_that_exits_or_hangs_costs_one_finding(name, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(subject, "REPLAY_SECONDS", 2)
    campaign = fuzz(f"{__file__}:{name}", tmp_path, examples=40)
    [crash] = [saved for saved in campaign.saved if saved.result.fault is Fault.CRASH]
    assert cause in crash.result.message and crash.replayed
    assert crash.found.signature.trigger == {"switch-null"}
    assert Fault.BYPASS in {saved.result.fault for saved in campaign.saved}
    assert campaign.tallies[0].examples == 40


def test_a_failure_that_does_not_repeat_alone_says_so(tmp_path, capsys):
    campaign = fuzz(f"{__file__}:FailsItsTenthRequest", tmp_path, examples=20)
    print_campaign(campaign)
    assert exit_status(campaign) == 1
    assert "it passed when replayed alone" in capsys.readouterr().out


def test_a_file_that_was_edited_is_left_alone(tmp_path):
    first, _ = first_find("broken_parsers:KeepsTheLabel", tmp_path)
    first.path.write_text("# mine\n")
    second, _ = first_find("broken_parsers:KeepsTheLabel", tmp_path)
    assert (first.path.read_text(), second.path.stem) == ("# mine\n", f"{first.path.stem}-2")
