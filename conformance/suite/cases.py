"""Loading case files, and expanding their entries into cases."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from ..errors import InputError
from ..guards.text import suggestion
from .case_file import CaseEntry, CaseFile, Entry, TerminationEntry, Thinking
from .family import Family, Setting
from .yaml_file import read_yaml, yaml_files

BUNDLED = Path(str(files("thinkcheck.cases")))

EntryT = TypeVar("EntryT", bound=Entry, covariant=True)


@dataclass(frozen=True, eq=False)
class Expanded(Generic[EntryT]):
    """One entry of a case file, for one family and one thinking setting."""

    family: Family
    name: str
    entry: EntryT
    setting: Setting = "absent"
    path: Path | None = None  # None for a case that a check made up
    line: int = 0

    @property
    def full_name(self) -> str:
        return f"{self.family.name}/{self.name}"

    def error(self, cause: str) -> InputError:
        place = f"{self.path}:{self.line}: " if self.path else ""
        return InputError(f"{place}{self.full_name}: {cause}")


Case = Expanded[CaseEntry]
Termination = Expanded[TerminationEntry]
AnyCase = Expanded[Entry]


def load_cases(paths: Iterable[Path], families: Mapping[str, Family]) -> list[AnyCase]:
    cases: list[AnyCase] = []
    first_of: dict[tuple[str, str], AnyCase] = {}
    for path in yaml_files(paths):
        for case in _expand(path, families):
            first = first_of.setdefault((case.family.name, case.entry.id), case)
            if first.entry is not case.entry:
                raise case.error(f"duplicate id; the first is at {first.path}:{first.line}")
            cases.append(case)
    return cases


def first_turn(family: Family, name: str, setting: Setting, **keys: Any) -> Case:
    """A case with one question, for a check that needs no case file."""
    ended = family.states.of(setting) == "closed"
    question = {"role": "user", "content": "Name a river."}
    entry = {"id": "first-turn", "messages": [question], "expect": {"is_reasoning_end": ended}}
    return Expanded(family, name, CaseEntry.model_validate(entry | keys), setting)


def setting_of(value: Thinking) -> Setting:
    return cast(Setting, value if value == "absent" else json.dumps(value))


def _expand(path: Path, families: Mapping[str, Family]) -> Iterator[AnyCase]:
    source = read_yaml(path)
    file = source.parse(CaseFile)
    for name in dict.fromkeys(file.family if isinstance(file.family, list) else [file.family]):
        if name not in families:
            hint = suggestion(name, families) or "; add its family file with --families"
            raise source.error(["family"], f"unknown family `{name}`{hint}")
        family = families[name]
        switches = {"enable_thinking", family.switch and family.switch.argument}
        for index, entry in enumerate(file.cases):
            thinking, line = entry.enable_thinking, source.line(["cases", index])
            if thinking != "absent" and switches & entry.chat_template_kwargs.keys():
                cause = "the switch is set twice, here and by `enable_thinking`"
                raise source.error(["cases", index, "chat_template_kwargs"], cause)
            if isinstance(thinking, list):
                for setting in map(setting_of, thinking):
                    yield Expanded(family, f"{entry.id}[{setting}]", entry, setting, path, line)
            else:
                yield Expanded(family, entry.id, entry, setting_of(thinking), path, line)
        for index, ending in enumerate(file.termination):
            line = source.line(["termination", index])
            yield Expanded(family, ending.id, ending, path=path, line=line)
