"""`thinkcheck explain`."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...core.engine_id import BUILTIN
from ...core.errors import InputError
from ...core.text import suggestion
from ...suite.options import Options
from ..planning import start_plan
from ..typer_options import with_run_options


@with_run_options("explain")
def command(
    name: Annotated[
        str,
        typer.Argument(
            metavar="FAMILY/CASE", help="The case's full name, as in a failure or `list cases`."
        ),
    ],
    options: Options,
    test: Annotated[
        Path | None,
        typer.Option(
            "--test",
            metavar="FILE",
            help="Write the first failure as a pytest file that does not need thinkcheck.",
        ),
    ] = None,
) -> None:
    """Replay one test case, and show step by step what goes wrong."""
    from ...reports.regression.export import export_test, require_new_file
    from ...reports.terminal import Terminal
    from ...reports.walkthrough import print_walkthroughs
    from ...runner.explaining import walk_through

    family, slash, case = name.partition("/")
    if not slash:
        raise InputError(f"name a case as FAMILY/CASE, not `{name}`; see `thinkcheck list cases`")
    if test:
        require_new_file(test)
    options = replace(options, families=[family])
    if not options.case_paths:
        options = _for_a_client_case(options, case)
    with closing(start_plan(options)) as plan:
        tasks = plan.tasks()
        chosen = [task for task in tasks if case in (task.case.name, task.case.entry.id)]
        if not chosen:
            hint = suggestion(name, {task.case.full_name for task in tasks})
            raise InputError(f"no case `{name}` applies{hint or '; see `thinkcheck list cases`'}")
        with Terminal(stderr=True).waiting(f"Replaying {name}"):
            walks = walk_through(plan.runner, chosen)
        run = plan.summarize(result for walk in walks for result in walk.results)
        print_walkthroughs(walks, run)
        if test:
            export_test(plan, chosen, run, test)
    raise typer.Exit(run.exit_status)


def _for_a_client_case(options: Options, name: str) -> Options:
    """A client's case brings its file and its API. The built-in engine takes its chat form."""
    from ...suite.case_file import CaseFile
    from ...suite.clients import CLIENT_CASES, ID_PREFIX
    from ...suite.yaml_file import read_yaml, yaml_files

    if not name.startswith(ID_PREFIX):
        return options
    options = replace(options, case_paths=[CLIENT_CASES])
    files = (read_yaml(path).parse(CaseFile) for path in yaml_files([CLIENT_CASES]))
    api = next((entry.api for file in files for entry in file.cases if entry.id == name), None)
    if api is None or options.engine == BUILTIN.name:
        return options
    if options.apis and {api, "all"}.isdisjoint(options.apis):
        raise InputError(f"`{name}` is a request to the {api} API, which --api leaves out")
    return replace(options, apis=[api])
