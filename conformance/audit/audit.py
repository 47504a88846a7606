"""The audit of one deployment, from start to end."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from packaging.version import Version

from ..core.errors import InputError
from ..core.results import Result, Run
from ..core.scratch import ScratchFolder
from ..engines.environments.cache import is_cached
from ..engines.environments.example_templates import is_an_example
from ..engines.environments.published import later_releases
from ..engines.environments.releases import Release
from ..engines.registry import recipes
from ..engines.worker.serve_command import ServeCommand, ServerConfig
from ..findings.known_failures import KnownFailures
from ..runner.tasks import NO_PARSER
from ..suite.family import Setting
from .advice import Advice, Adviser
from .auditor import Auditor
from .deployments.deployment import Deployment
from .failures import CheckKey, blocking_failures, by_finding
from .fix_folder import write_fix
from .fixes import Bisection, Fix
from .flag_relevance import unapplied_settings, variables_of
from .gaps import (
    log_remarks,
    not_checked,
    nothing_served,
    unchecked_clients,
    unchecked_requests,
    unchecked_shapes,
    unconfirmed_failures,
)
from .gateway.checking import GatewayAuditor
from .gateway.gateway import Gateway
from .gateway.relay import Relay
from .local_files import LocalFiles
from .options import AuditOptions
from .path_plugins import holds_only_plugins
from .recording import Audited
from .remedy_trial import RemedyTrial
from .served_model import ServedModel
from .setup import opened


def audit(deployment: Deployment, options: AuditOptions, known: KnownFailures | None) -> Audited:
    with ExitStack() as stack:
        gateway = None
        if options.port:  # first, so that none of the engine's servers takes the port
            relay = stack.enter_context(closing(Relay(options.port)))
            gateway = Gateway(options.gateway_url, relay)
        auditor = stack.enter_context(opened(deployment, options))
        via = GatewayAuditor(gateway, auditor, deployment.arguments, options) if gateway else None
        engine, command, served = auditor.engine.id, auditor.command, auditor.served
        record = auditor.record()
        results = auditor.run_checks(auditor.config, f"Auditing {record.model} on {engine}")
        run = _summary(auditor, results, known)
        variables = variables_of(deployment)
        if holds_only_plugins(deployment, command.plugins.values()):
            variables.pop("PYTHONPATH", None)
        unapplied = unapplied_settings(command, variables, engine)
        warnings = list(unapplied.warnings)
        remarks = [
            *run.remarks,
            *served.notes,
            *_template_from_the_source(command),
            *_chosen_parsers(command.config, auditor.config, str(engine)),
            *_other_release(deployment, engine.version),
            *log_remarks(options.log, auditor, run.results),
            *not_checked(auditor, run.results),
            *unapplied.warnings,
            *unapplied.remarks,
            *(f"Note on {deployment.place}: {note}." for note in deployment.notes),
        ]
        settings = {case.name: case.setting for case in auditor.cases}
        added = _audit_gateway(via, auditor, results, settings, known) if via else None
        scratch = stack.enter_context(ScratchFolder())
        advice, trial = Advice(), RemedyTrial(auditor, scratch)
        try:
            if not options.keyword:  # a few cases could not show that a change does no harm
                advice = _advise(trial, auditor, run, known, strict=options.strict)
        except InputError as error:
            remarks.append(f"No change to the command was tested, because {error}")
        remarks += trial.remarks
        if options.fix:
            local = LocalFiles(deployment, scratch)
            written = write_fix(options.fix, advice.remedies, auditor, local)
            remarks, warnings = [*written, *remarks], [*written, *warnings]
        unfinished = (
            *run.unfinished,
            *nothing_served(run.results),
            *unchecked_clients(auditor, run.results),
            *unchecked_requests(auditor, run.results),
            *unchecked_shapes(options.log, auditor, run.results),
            *unconfirmed_failures(auditor, run.results, strict=options.strict),
        )
    can_build = deployment.engine in recipes()
    if options.find_fix and not can_build:
        remarks.append(
            f"No later release was tested, because thinkcheck cannot build {deployment.engine}."
        )
    run = replace(run, remarks=tuple(remarks), unfinished=unfinished)
    record = replace(record, warnings=tuple(warnings))
    audited = Audited(record, run, settings, advice, can_find_fix=can_build, gateway=added)
    if options.find_fix and can_build:
        return _with_fixes(audited, deployment, options, served, Version(engine.version))
    return audited


def _audit_gateway(
    via: GatewayAuditor,
    auditor: Auditor,
    direct: Sequence[Result],
    settings: dict[str, Setting],
    known: KnownFailures | None,
) -> Audited:
    """No change to the engine's flags or release is tried for a gateway's findings."""
    run = _summary(auditor, via.run_checks(direct), known)
    warnings = list(via.warnings())
    unfinished = [*run.unfinished, *nothing_served(run.results)]
    if not run.results:
        unfinished.append("none of the selected checks sends a request")
    run = replace(
        run,
        remarks=(*warnings, *via.remarks(run.results)),
        unfinished=tuple(f"through the gateway, {reason}" for reason in unfinished),
    )
    record = replace(auditor.record(), gateway=via.url, warnings=tuple(warnings))
    return Audited(record, run, settings, can_find_fix=False)


def _summary(auditor: Auditor, results: list[Result], known: KnownFailures | None) -> Run:
    run = auditor.summarize(results)
    if known is None:
        return run
    return replace(run, results=tuple(known.mark(result, run.cases) for result in run.results))


def _other_release(deployment: Deployment, version: str) -> Iterator[str]:
    if deployment.version and deployment.version.public != Version(version).public:
        yield f"Not checked: {deployment.engine} {deployment.version}, which the image holds."
    elif deployment.engine not in recipes() and deployment.container and not deployment.version:
        yield (
            "Not checked: the image's own build, because its tag has no version. "
            f"The audit ran on {version}."
        )


def _template_from_the_source(command: ServeCommand) -> Iterator[str]:
    if is_an_example(command.chat_template or ""):
        yield "The chat template was taken from the engine's source package, which its image holds."


def _chosen_parsers(stated: ServerConfig, used: ServerConfig, label: str) -> Iterator[str]:
    if stated.reasoning_parser != used.reasoning_parser:
        yield f"The reasoning parser that {label} chose: {used.reasoning_parser or NO_PARSER}."
    if stated.tool_parser != used.tool_parser:
        yield f"The tool parser that {label} chose: {used.tool_parser or NO_PARSER}."


def _advise(
    trial: RemedyTrial,
    auditor: Auditor,
    run: Run,
    known: KnownFailures | None,
    *,
    strict: bool,
) -> Advice:
    def blocking(results: list[Result]) -> list[Result]:
        return blocking_failures(_summary(auditor, results, known), strict=strict)

    if not (failures := by_finding(run, strict=strict)):
        return Advice()
    adviser = Adviser(trial.run_checks, run.results, failures, blocking, trial.unaffected_by)
    return adviser.advise(trial.candidates(blocking_failures(run, strict=strict)))


def _with_fixes(
    audited: Audited,
    deployment: Deployment,
    options: AuditOptions,
    served: ServedModel,
    version: Version,
) -> Audited:
    def measure(release: Release, keys: Collection[CheckKey]) -> list[Result]:
        with_release = replace(options, python=None, release=str(release.version))
        with opened(deployment, with_release, served) as auditor:
            return auditor.run_checks(auditor.config, f"Trying {auditor.engine.id}", keys)

    if not (failures := by_finding(audited.run, strict=options.strict)):
        return audited
    fixes: dict[str, Fix] = {}
    try:
        releases = later_releases(deployment.engine, version)
    except InputError as error:
        remarks = [f"No later release was tested, because {error}"]
    else:
        bisection = Bisection(releases, failures, measure, is_cached)
        fixes = bisection.search()
        remarks = [
            f"{release} was not tested, because {why.splitlines()[0].rstrip(':')}"
            for release, why in bisection.unmeasured.items()
        ]
    run = replace(audited.run, remarks=(*audited.run.remarks, *remarks))
    return replace(audited, run=run, fixes=fixes)
