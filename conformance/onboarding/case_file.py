"""Writing the cases: the shared ones, spelled out for the new family."""

from __future__ import annotations

from typing import Any

from ..formats.spelling import spelled_out
from ..suite.case_file import CaseEntry
from ..suite.cases import SHARED, AnyCase, load_cases
from ..tokenizing.model import Model
from .yaml_text import to_yaml

_VALUES = {"true": True, "false": False, "null": None, "absent": "absent"}
# These ids are in users' known-failures files.
_SETTING_NAMES = {"true": "on", "false": "off", "null": "null", "absent": "absent"}
_FIRST_KEYS = ("id", "why", "refs", "level", "enable_thinking")


def case_file(model: Model) -> str:
    name = model.family.name
    cases = spelled_out(load_cases([SHARED], {name: model.family}), lambda: model)
    entries = [_written(case) for case in cases if isinstance(case.entry, CaseEntry)]
    comment = "Written by `thinkcheck onboard`. Review each case, then remove `generated`."
    return to_yaml(comment, {"format": 1, "family": name, "generated": True, "cases": entries})


def _written(case: AnyCase) -> dict[str, Any]:
    keys = case.entry.model_dump(exclude_unset=True, by_alias=True)
    if case.name != case.entry.id:  # one of several settings, each of which is now an entry
        topic = case.entry.id.removesuffix("-on").removesuffix("-off")
        keys |= {"id": f"{topic}-{_SETTING_NAMES[case.setting]}"}
    keys["enable_thinking"] = _VALUES[case.setting]
    return {key: keys[key] for key in _FIRST_KEYS if key in keys} | keys
