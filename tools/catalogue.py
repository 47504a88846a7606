"""`python tools/catalogue.py`: commands for maintaining the catalogue of known bugs."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from catalogue_summary import Summary, disagreements, summarize
from catalogue_tables import bug_pages, fill
from catalogue_triage import unmatched_results
from pydantic import TypeAdapter, ValidationError

from thinkcheck.core.errors import InputError
from thinkcheck.core.files import read_json_object, write_atomically
from thinkcheck.core.results import Run
from thinkcheck.core.text import printable
from thinkcheck.findings.catalogue.bug import catalogue
from thinkcheck.reports.merge import merge
from thinkcheck.reports.results_file import read_run

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
Results = typer.Argument(metavar="RESULTS...", help="Files written by --json, or folders of them.")


@app.command()
def check(results: Annotated[list[Path], Results]) -> None:
    """List the failures that fit no entry or several, and the entries with wrong releases."""
    run = _read(results)
    _report_problems(run, summarize(run, catalogue()))


@app.command()
def publish(
    results: Annotated[list[Path] | None, Results] = None,
    docs: Annotated[Path, typer.Option(help="The folder of the pages.")] = Path("docs"),
    keep_others: Annotated[
        bool, typer.Option("--keep-others", help="Keep the releases that have no results.")
    ] = False,
) -> None:
    """Write docs/matrix.json from results, and then docs/matrix.md and docs/bugs."""
    matrix, stored = docs / "matrix.md", docs / "matrix.json"
    if not matrix.is_file():
        raise InputError(f"{docs}: it has no matrix.md; run this in a clone, or give --docs")
    run = _read(results) if results else Run(())
    summary = summarize(run, catalogue())
    if keep_others or not results:
        summary = summary.replacing(read_summary(stored).after_merges(catalogue()))
    write_atomically(stored, summary.to_json())
    write_atomically(matrix, fill(matrix.read_text("utf-8"), summary, catalogue()))
    (docs / "bugs").mkdir(exist_ok=True)
    for name, page in bug_pages(summary, catalogue()).items():
        write_atomically(docs / "bugs" / name, page)
    for bug in catalogue():
        if bug.id not in summary.bugs:
            print(f"{bug.id}: no result shows it, so the tables leave it out")
    _report_problems(run, summary)


def read_summary(path: Path) -> Summary:
    try:
        return TypeAdapter(Summary).validate_python(read_json_object(path))
    except ValidationError:
        raise InputError(f"{path}: no summary of the matrix; name results to make one") from None


def _read(paths: list[Path]) -> Run:
    files = [f for p in paths for f in (sorted(p.rglob("*.json")) if p.is_dir() else [p])]
    run = merge([read_run(file) for file in files])
    if not any(result.engine_id.is_real for result in run.results):
        raise InputError(f"{', '.join(map(str, paths))}: no results of a real engine")
    return run


def _report_problems(run: Run, summary: Summary) -> None:
    problems = [*unmatched_results(run, catalogue()), *disagreements(summary, catalogue())]
    print("\n\n".join(problems) or "Each failure and warning fits one entry, and releases agree.")
    raise typer.Exit(1 if problems else 0)


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        print(f"thinkcheck: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
