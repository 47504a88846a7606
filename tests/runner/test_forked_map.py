import os

import pytest

from thinkcheck.runner.forked_map import forked_map


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


@pytest.mark.parametrize(("count", "processes"), [(0, 0), (7, 1), (8, 2), (21, 2)])
def test_values_come_in_order_and_only_many_items_are_shared(count, processes):
    values = forked_map(lambda item: (item, os.getpid()), range(count))
    assert [item for item, _ in values] == list(range(count))
    assert len({process for _, process in values}) == processes


@pytest.mark.parametrize("bad", [{0, 9}, {3, 8}, {8, 9}])
def test_the_first_exception_is_raised_once_and_nothing_is_printed(bad, capfd):
    def refuse(item):
        if item in bad:
            raise ValueError(item)

    with pytest.raises(ValueError, match=f"^{min(bad)}$"):
        forked_map(refuse, range(10))
    assert capfd.readouterr() == ("", "")


def test_the_work_of_a_child_that_dies_is_done_again():
    parent = os.getpid()
    values = forked_map(lambda item: item if os.getpid() == parent else os._exit(1), range(10))
    assert values == list(range(10))
