"""Two lanes must give what one does. The built-in engine stands for a real one."""

import multiprocessing
import os
from functools import partial

import pytest

from thinkcheck.cli.commands.run import _until_stopped
from thinkcheck.errors import InputError
from thinkcheck.running import lanes
from thinkcheck.running.plan import Plan
from thinkcheck.running.runner import Runner
from thinkcheck.running.side_by_side import run_side_by_side
from thinkcheck.suite.options import Options

FAMILIES = ["gemma4", "gpt-oss", "nemotron-v3", "qwen3", "smollm3"]
OPTIONS = Options(families=FAMILIES, tokenizers="embedded", checks=["template"], keyword="thinking")


@pytest.fixture
def share(monkeypatch):
    """Run with this in the second lane. The first waits until that has taken a family."""

    def run(second_lane, first_lane=run_side_by_side):
        first, taken, attend = os.getpid(), [], lanes._SecondLane.attend

        def attend_until_busy(lane, patience):
            attend(lane, patience if taken else None)
            taken.append(True)

        def either(*arguments):
            return (first_lane if os.getpid() == first else second_lane)(*arguments)

        monkeypatch.setattr(os, "cpu_count", lambda: 2)
        monkeypatch.setattr(lanes._SecondLane, "attend", attend_until_busy)
        monkeypatch.setattr(lanes, "run_side_by_side", either)
        runner = Runner(OPTIONS)
        return list(lanes.run_in_lanes(runner, runner.plan.tasks())), runner.sources

    yield run
    assert not multiprocessing.active_children()


@pytest.fixture(scope="module")
def alone():
    runner = Runner(OPTIONS)
    return list(map(runner.run, runner.plan.tasks())), runner.sources


def noting(names, runner, tasks):
    names.append(tasks[0].case.family.name)
    return run_side_by_side(runner, tasks)


def refuse(*_):
    raise InputError("no such template")


def test_two_lanes_give_the_results_and_the_sources_of_one(share, alone):
    kept = []
    assert share(run_side_by_side, partial(noting, kept)) == alone
    assert "gpt-oss" not in kept


def test_a_large_tokenizer_is_left_to_the_first_lane(share, alone, monkeypatch):
    sizes, kept = {"gpt-oss": 30_000_000}, []
    monkeypatch.setattr(Plan, "tokenizer_bytes", lambda _, family: sizes.get(family.name, 0))
    assert share(run_side_by_side, partial(noting, kept)) == alone
    assert "gpt-oss" in kept and "nemotron-v3" not in kept


@pytest.mark.parametrize("second_lane", [lambda *_: os._exit(9), refuse])
def test_what_the_second_lane_drops_is_run_by_the_first(share, alone, second_lane):
    assert share(second_lane) == alone


def test_bad_input_ends_both_lanes(share):
    with pytest.raises(InputError, match="no such template"):
        share(run_side_by_side, refuse)


def test_a_family_that_cannot_be_served_keeps_the_results_before_it():
    tasks, reasons = Runner(OPTIONS).plan.tasks(), []
    first = [task for task in tasks if task.case.family.name == FAMILIES[0]]

    def outcomes(count):
        yield from first[:count]
        refuse()

    assert list(_until_stopped(outcomes(len(first)), tasks, reasons.append)) == first
    assert list(map(str, reasons)) == ["no such template"]
    with pytest.raises(InputError):
        list(_until_stopped(outcomes(1), tasks, reasons.append))
