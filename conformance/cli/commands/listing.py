"""`thinkcheck list`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from enum import Enum
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated

import typer

from ...core.engine_id import BUILTIN
from ...core.errors import InputError
from ...core.text import one_line
from ...suite.options import Options
from ..typer_options import with_run_options

if TYPE_CHECKING:
    from ...formats.model import Model
    from ...suite.cases import AnyCase
    from ...suite.clients import BundledClient
    from ...suite.family import Family


class Kind(str, Enum):
    parsers = "parsers"
    families = "families"
    cases = "cases"
    checks = "checks"
    clients = "clients"


@with_run_options("list")
def command(
    kind: Annotated[Kind, typer.Argument(help="What to list.")],
    options: Options,
    json: Annotated[
        bool,
        typer.Option(
            "--json",
            help="Print JSON: the clients, or each case with prompt, output and expectations.",
        ),
    ] = False,
) -> None:
    """List the parsers, model families, cases, checks or clients.

    With --family, --cases or --families, each case is shown with its model output.
    With --engine, each parser is shown with the families that it fits, or why it fits none.
    """
    for flag, is_given in (("--json", json), ("--client", options.clients)):
        if is_given and kind not in (Kind.cases, Kind.clients):
            raise InputError(f"{flag} is for `list cases` and `list clients`")
    if kind is Kind.clients:
        return _list_clients(options, json=json)
    if kind is Kind.checks:
        from ...checks import CHECKS

        return _print((check.name, check.rule) for check in CHECKS.values())
    from ...suite.family import find_family, load_families

    known = load_families(options.family_paths)
    chosen = {name: find_family(name, known) for name in options.families or known}
    if kind is Kind.parsers and options.engine == BUILTIN.name:
        from ...engines.builtin.registry import PARSERS

        built = {
            name: "built from its family file" for name, family in known.items() if family.closer
        }
        return _print(sorted((built | PARSERS.entries()).items()))
    if kind is Kind.families:
        return _print((name, _describe_family(family)) for name, family in chosen.items())
    if kind is Kind.cases:
        found = _load_cases(options, known, chosen, for_export=json)
        if json:
            return _export(found, chosen)
        if options.families or options.case_paths or options.family_paths:
            return _print(sorted(_with_outputs(found, chosen)))
        return _print(sorted((case.full_name, case.entry.level) for case in found))
    return _print(_engine_parsers(options, known, chosen))


def _list_clients(options: Options, *, json: bool) -> None:
    from ...suite.clients import ClientList, find_clients, load_clients

    clients = find_clients(options.clients or load_clients())
    if json:
        return typer.echo(ClientList(format=1, clients=clients).model_dump_json(indent=1))
    return _print((client.name, _describe_client(client)) for client in clients)


def _describe_client(client: BundledClient) -> str:
    origin = "read from its source or docs"
    if client.evidence == "captured":
        package, version = next(iter(client.packages.items()))
        origin = f"captured from {package} {version}"
    return f"{', '.join(client.apis):<15}  {origin}"


def _load_cases(
    options: Options, known: dict[str, Family], chosen: dict[str, Family], *, for_export: bool
) -> list[AnyCase]:
    """The export is for a parser's own tests, so it has the clients' cases only with --client."""
    from ...suite.bundled import load_bundled_cases, load_client_cases
    from ...suite.cases import load_cases
    from ...suite.clients import find_clients, sent_by

    clients = find_clients(options.clients)
    if options.case_paths:
        cases = load_cases(options.case_paths, known)
    else:
        cases = [] if clients else load_bundled_cases(known, chosen)
        if clients or not for_export:
            cases += load_client_cases(known, chosen)
    cases = [case for case in cases if case.family.name in chosen]
    return sent_by(cases, clients) if clients else cases


def _describe_family(family: Family) -> str:
    return f"on: {family.states.on:<9}  off: {family.states.off:<9}  {family.repository or ''}"


def _engine_parsers(
    options: Options, known: dict[str, Family], chosen: dict[str, Family]
) -> Iterator[tuple[str, str]]:
    """A real engine's parsers with their families. With --family, only the parsers that fit."""
    from ...engines.parser_coverage import coverage, load_gaps
    from ...engines.registry import find_spec, start_engine

    gaps = load_gaps(find_spec(options.engine).product)
    engine = start_engine(options.engine, known, python=options.python, program=options.program)
    with closing(engine):
        for parser in engine.registered_parsers():
            fitting = [family for family in chosen.values() if engine.fits(parser, family)]
            if fitting or len(chosen) == len(known):
                yield parser, coverage(fitting, gaps.get(parser))


def _with_outputs(cases: list[AnyCase], families: dict[str, Family]) -> Iterator[tuple[str, str]]:
    """Rendering the outputs takes about a second, so the unfiltered list leaves them out."""
    from ...suite.case_file import CaseEntry

    for case, _ in _rendered(cases, families):
        output = case.entry.output_text if isinstance(case.entry, CaseEntry) else ""
        yield case.full_name, f"{case.entry.level}  {output}"


def _export(cases: list[AnyCase], families: dict[str, Family]) -> None:
    from ...formats.export import SpelledCases, exported
    from ...suite.cases import is_literal

    found = [
        exported(case, model()) for case, model in _rendered(cases, families) if is_literal(case)
    ]
    text = SpelledCases(format=1, cases=sorted(found, key=lambda case: case.name)).as_json()
    typer.echo(text.encode())  # JSON is UTF-8, whatever the terminal's encoding


def _rendered(
    cases: list[AnyCase], families: dict[str, Family]
) -> Iterator[tuple[AnyCase, Callable[[], Model]]]:
    """Each case rendered in its family's format, with a function that loads the family's model."""
    from ...formats.case_renderer import render_cases
    from ...formats.sources import Sources

    sources = Sources(Options(), families)
    for family in families.values():
        family_cases = [case for case in cases if case.family is family]
        model = cache(partial(sources.as_stated, family))
        yield from ((case, model) for case in render_cases(family_cases, model))


def _print(rows: Iterable[tuple[str, str]]) -> None:
    lines = [(one_line(name), one_line(note)) for name, note in rows]
    width = max((len(name) for name, _ in lines), default=0)
    print("\n".join(f"{name:<{width}}  {note}".rstrip() for name, note in lines))
