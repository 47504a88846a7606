"""`thinkcheck probe`."""

from enum import Enum
from typing import Annotated

import typer

from ...core.errors import InputError
from ..option_values import ReportOptions
from ..reporting import report_and_exit
from ..typer_options import with_report_options


class ApiName(str, Enum):
    OPENAI = "openai"
    RESPONSES = "responses"
    MESSAGES = "messages"
    OLLAMA = "ollama"


@with_report_options("probe")
def command(
    url: Annotated[str, typer.Argument(help="The server's URL, with or without /v1.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Needed if the server has several models.")
    ] = None,
    api: Annotated[
        ApiName | None, typer.Option(help="Default: the API whose path ends the URL, or openai.")
    ] = None,
    extra_body: Annotated[
        str | None, typer.Option(metavar="JSON", help="Fields to add to each request.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The timeout for each reply.")
    ] = 120,
    *,
    reports: ReportOptions,
) -> None:
    """Test whether a running server really enforces a JSON schema.

    An API key is read from THINKCHECK_API_KEY.
    """
    from ...audit.probe.experiment import probe
    from ...reports.terminal import Terminal

    if not 0 < timeout <= 86_400:
        raise InputError("--timeout must be more than 0 and at most 86400 seconds")
    publication = reports.prepare()
    run = probe(
        url,
        api=api.value if api else None,
        model=model,
        extra_body=extra_body,
        timeout=timeout,
        say=Terminal().line,
    )
    report_and_exit(publication, run, verbose=reports.verbose)
