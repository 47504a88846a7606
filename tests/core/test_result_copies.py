import pickle
from dataclasses import astuple, fields, replace

from thinkcheck.core.results import Result

RESULT = Result(**{each.name: f"its {each.name}" for each in fields(Result)})


def test_pickling_keeps_every_field():
    assert astuple(pickle.loads(pickle.dumps(RESULT))) == astuple(RESULT)


def test_without_facts_keeps_every_other_field():
    assert astuple(RESULT.without_facts()) == astuple(replace(RESULT, facts=None))
