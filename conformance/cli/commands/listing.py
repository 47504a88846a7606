"""`thinkcheck list`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from enum import Enum
from typing import Annotated

import typer

from ...guards.text import one_line
from .. import selecting as select


class Kind(str, Enum):
    parsers = "parsers"
    families = "families"
    cases = "cases"
    checks = "checks"


def command(
    kind: Annotated[Kind, typer.Argument(help="What to list.")],
    family: select.Families = None,
    cases: select.CasePaths = None,
    families: select.FamilyPaths = None,
    engine: select.EngineName = "builtin",
    python: select.Python = None,
) -> None:
    """List the parsers, families, cases or checks."""
    if kind is Kind.checks:
        from ...checks import CHECKS

        return _print((check.name, check.rule) for check in CHECKS.values())
    if kind is Kind.parsers and engine == "builtin":
        from ...engines.builtin.registry import PARSERS

        return _print(PARSERS.entries().items())

    from ...suite.family import find_family, load_families

    known = load_families(families or ())
    chosen = {name: find_family(name, known) for name in family or known}
    if kind is Kind.families:
        return _print(
            (name, f"on: {one.states.on:<9}  off: {one.states.off:<9}  {one.repository or ''}")
            for name, one in chosen.items()
        )
    if kind is Kind.cases:
        from ...suite.cases import BUNDLED, load_cases

        found = [c for c in load_cases(cases or [BUNDLED], known) if c.family.name in chosen]
        return _print(sorted((case.full_name, case.entry.level) for case in found))

    from ...running.runner import start_engine
    from ...suite.options import Options

    with closing(start_engine(Options(engine=engine, python=python), known)) as started:
        return _print(
            (
                parser,
                ", ".join(n for n, f in chosen.items() if started.fits(parser, f)) or "not covered",
            )
            for parser in started.registered_parsers()
        )


def _print(rows: Iterable[tuple[str, str]]) -> None:
    lines = [(one_line(name), one_line(note)) for name, note in rows]
    width = max((len(name) for name, _ in lines), default=0)
    print("\n".join(f"{name:<{width}}  {note}".rstrip() for name, note in lines))
