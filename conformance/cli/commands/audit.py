"""`thinkcheck audit`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.errors import InputError
from ..option_values import ReportOptions
from ..reporting import report_and_exit
from ..typer_options import FamilyPaths, Keyword, with_report_options


def _option(flag: str, value: str | None, purpose: str) -> Any:
    return typer.Option(flag, metavar=value, help=purpose, show_default=False)


Words = Annotated[list[str] | None, typer.Argument(metavar="[-- COMMAND]", show_default=False)]
Files = Annotated[
    list[Path] | None,
    _option("--file", "FILE", "A compose file, Kubernetes manifests or a script. Repeatable."),
]
Pid = Annotated[int | None, _option("--pid", "PID", "A running server, which is not touched.")]
DryRun = Annotated[bool, _option("--dry-run", None, "Print what was read as JSON; start nothing.")]
Services = Annotated[list[str] | None, _option("--service", "NAME", "Only this one. Repeatable.")]
Variables = Annotated[
    list[str] | None, _option("--env", "NAME=VALUE", "A variable that the file needs. Repeatable.")
]
Volumes = Annotated[
    list[str] | None,
    _option("--volume", "COPY:PATH", "A copy of a path inside the container. Repeatable."),
]
Python = Annotated[
    Path | None,
    _option("--python", "PATH", "The engine's interpreter. Default: by the image or the command."),
]
Release = Annotated[
    str | None, _option("--release", "X.Y.Z", "The engine's release, which is built in a cache.")
]
Program = Annotated[
    Path | None, _option("--program", "PATH", "llama-server. Default: the command's, or on PATH.")
]
ModelPath = Annotated[
    Path | None, _option("--model-path", "DIR", "The model's tokenizer, in place of the hub's.")
]
Family = Annotated[str | None, _option("--family", "NAME", "Default: the one that matches.")]
NoReasoning = Annotated[
    bool, _option("--no-reasoning", None, "The model never reasons, whatever its files suggest.")
]
Apis = Annotated[
    list[str] | None,
    _option(
        "--api",
        "API",
        "chat (the default), completions, responses, messages, ollama or all. Repeatable.",
    ),
]
Clients = Annotated[
    list[str] | None,
    _option("--client", "NAME", "Judge for this client. Default: all chat clients. Repeatable."),
]
Requests = Annotated[
    Path | None, _option("--requests", "FILE", "Judge for the requests in this JSON Lines log.")
]
Cases = Annotated[
    list[Path] | None, _option("--cases", "PATH", "Your own case files or folders. Repeatable.")
]
Strict = Annotated[
    bool, _option("--strict", None, "Fail on every finding, even if your clients do not meet it.")
]
FindFix = Annotated[
    bool, _option("--find-fix", None, "Bisect later releases. It builds up to six environments.")
]
Fix = Annotated[
    Path | None, _option("--fix", "DIR", "Write the remedies that worked, and the changed command.")
]
RunPlugins = Annotated[
    bool, _option("--run-plugins", None, "Run the parser plugins that a file or --pid names.")
]
Via = Annotated[
    str | None, _option("--via", "URL", "Also check through this gateway. It needs --port.")
]
Port = Annotated[
    int | None, _option("--port", "N", "The loopback port to which the gateway forwards.")
]
ViaModel = Annotated[
    str | None,
    _option("--via-model", "NAME", "The model's name at the gateway. Default: the served name."),
]


@with_report_options("audit")
def command(
    words: Words = None,
    files: Files = None,
    pid: Pid = None,
    dry_run: DryRun = False,
    service: Services = None,
    env: Variables = None,
    volume: Volumes = None,
    python: Python = None,
    release: Release = None,
    program: Program = None,
    model_path: ModelPath = None,
    family: Family = None,
    no_reasoning: NoReasoning = False,
    families: FamilyPaths = None,
    client: Clients = None,
    requests: Requests = None,
    cases: Cases = None,
    api: Apis = None,
    keyword: Keyword = "",
    strict: Strict = False,
    find_fix: FindFix = False,
    fix: Fix = None,
    run_plugins: RunPlugins = False,
    via: Via = None,
    port: Port = None,
    via_model: ViaModel = None,
    *,
    reports: ReportOptions,
) -> None:
    """Say whether your serve command is safe for your clients.

    It runs the suite on your own vLLM, SGLang or llama.cpp deployment, and needs no GPU.
    Your command is only read; the audit starts a server of its own. Exits 0 if it is safe for
    your clients, 1 for a finding that they meet, and 2 if there is no verdict.
    A gateway's API key is read from THINKCHECK_API_KEY.
    """
    from ...audit import services
    from ...audit.deployments.reading import from_files, from_pid, from_words
    from ...audit.options import AuditOptions
    from ...audit.traffic.request_log import read_log
    from ...suite.family import load_families

    if sum([bool(files), pid is not None, bool(words)]) > 1:
        raise InputError("give only one of --file, --pid and a command after `--`")
    if pid is not None and env:
        raise InputError("--pid takes the variables of the process; leave out --env")
    options = AuditOptions(
        python=python,
        release=release,
        program=program,
        model_path=model_path,
        family=family,
        no_reasoning=no_reasoning,
        family_paths=families or (),
        apis=api or (),
        clients=client or (),
        case_paths=cases or (),
        log=read_log(requests, load_families(families or ()).values()) if requests else None,
        keyword=keyword,
        strict=strict,
        find_fix=find_fix,
        fix=fix,
        run_plugins=run_plugins,
        via=via,
        port=port,
        via_model=via_model,
    )
    if pid is not None:
        servers = from_pid(pid, volume or ())
    elif files:
        servers = from_files(files, env or (), volume or ())
    else:
        servers = from_words(words or (), env or (), volume or ())
    servers = services.only(servers, service or ())
    if dry_run:
        typer.echo(services.dry_run(servers, options.log))
        return
    publication = reports.prepare()
    for file in (*(files or ()), *(cases or ()), *filter(None, [requests])):
        publication.outputs.require_apart_from(file)
    report_and_exit(publication, services.audit_each(servers, options, publication.known))
