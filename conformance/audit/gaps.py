"""What an audit did not check, each as a sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..checks import CHECKS
from ..core.files import shown
from ..core.grades import Grade
from ..core.results import Result
from ..core.text import counted
from ..reports.affected_text import percent
from ..runner.records import own_file
from ..suite.clients import sent_by
from .auditor import Auditor
from .traffic.request_log import RequestLog, ShapeGroup

_MOST_REASONS = 3
_MOST_SHAPES = 5


def not_checked(auditor: Auditor, results: Sequence[Result]) -> Iterator[str]:
    others = ", ".join(auditor.other_apis)
    apis = f"the other APIs ({others}; add --api all), and " if others else ""
    yield (
        f"Not checked: {apis}the real model's output. The audit uses scripted output, and cannot "
        "tell whether the flags suit your GPUs and weights."
    )
    skipped = [result for result in results if result.status == "skip"]
    if not auditor.config.tool_parser:
        yield "Not checked: tool calls, as the command has no --tool-call-parser."
        skipped = [result for result in skipped if result.skip != "no-tool-parser"]
    elif not auditor.served.model.family.tool_call:
        yield "Not checked: tool calls, as the model's family has no syntax for them."
    skips = Counter(result.message for result in skipped)
    most = skips.most_common(_MOST_REASONS)
    reasons = [f"{why} ({counted(count, 'check')})" for why, count in most]
    if rest := skips.total() - sum(count for _, count in most):
        reasons.append(f"{counted(rest, 'check')} for other reasons, which --html shows")
    if reasons:
        yield f"Skipped: {'; '.join(reasons)}."


def nothing_served(results: Sequence[Result]) -> list[str]:
    """Why there is no verdict, if no request was checked. `termination` needs no server."""
    of_requests = [result for result in results if CHECKS[result.check].about == "parser"]
    if not of_requests or any(result.status != "skip" for result in of_requests):
        return []
    [(reason, _)] = Counter(result.message for result in of_requests).most_common(1)
    return [f"no request could be checked: {reason}"]


def unchecked_requests(auditor: Auditor, results: Sequence[Result]) -> list[str]:
    """Why there is no verdict, if one of the user's own cases was only skipped."""
    checked = {result.case for result in results if result.status != "skip"}
    reasons = {result.case: result.message for result in results}
    return [
        f"{own_file(case)}:{case.line}: {case.name} was not checked: "
        + reasons.get(case.name, "the template cannot render it, or --api leaves it out")
        for case in auditor.own_cases
        if own_file(case) and case.name not in checked
    ]


def unchecked_clients(auditor: Auditor, results: Sequence[Result]) -> Iterator[str]:
    """Why there is no verdict, if a named client's requests or calls were not checked."""
    if auditor.traffic.keyword:
        return
    checked = [result for result in results if result.status != "skip"]
    for client in auditor.traffic.named:
        own = {case.name for case in sent_by(auditor.own_cases, [client])}
        checks = {result.check for result in checked if result.case in own}
        if not checks:
            yield f"none of the requests of {client.name} could be checked"
        elif "calls" not in checks:
            yield (
                f"{client.name} uses tools, and no tool call could be checked on this model. "
                "If you send no tools, give your requests with --requests in place of --client"
            )


def log_remarks(
    log: RequestLog | None, auditor: Auditor, results: Sequence[Result]
) -> Iterator[str]:
    if log is None:
        return
    if log.unread.count:
        yield f"Not read: {'; '.join(log.unread.messages())}."
    if log.left_out:
        yield f"Left out of the logged requests: {', '.join(log.left_out)}."
    in_part = [
        (group, "was checked only in part", next(iter(reasons.values())))
        for group, reasons in _unchecked_cases(log, auditor, results)
        if reasons and not _is_unchecked(group, reasons)
    ]
    yield from (f"{sentence}." for sentence in _about_shapes(log, in_part))


def unchecked_shapes(
    log: RequestLog | None, auditor: Auditor, results: Sequence[Result]
) -> list[str]:
    """Why there is no verdict, if some of the logged requests could not be checked."""
    if log is None:
        return []
    unchecked = [
        (group, "was not checked", group.problem or list(reasons.values())[-1])
        for group, reasons in _unchecked_cases(log, auditor, results)
        if _is_unchecked(group, reasons)
    ]
    return _about_shapes(log, unchecked)


def _unchecked_cases(
    log: RequestLog, auditor: Auditor, results: Sequence[Result]
) -> Iterator[tuple[ShapeGroup, dict[str, str]]]:
    """Each shape that `-k` keeps, with the reason for each of its cases that was not checked."""
    # `rendering` alone says nothing of the reply.
    of_replies = [r for r in results if r.check != "rendering" or r.at_fault]
    checked = {result.case for result in of_replies if result.status != "skip"}
    reasons = {result.case: result.message for result in reversed(of_replies)}
    reasons |= auditor.traffic.logged.refused if auditor.traffic.logged else {}
    family = auditor.served.model.family.name

    def is_kept(name: str) -> bool:
        return auditor.traffic.keyword.lower() in f"{family}/{name}".lower()

    for group in log.groups:
        names = [case.name for case in group.cases if is_kept(case.name)]
        if (names or is_kept(group.name)) and not group.needs_no_check:
            otherwise = "the template cannot render it"
            if group.api not in auditor.apis:
                otherwise = f"the engine or --api leaves out the {group.api} API"
            yield group, {n: reasons.get(n, otherwise) for n in names if n not in checked}


def _is_unchecked(group: ShapeGroup, reasons: dict[str, str]) -> bool:
    """A request with tools is not checked until one of its calls is."""
    calls = [case for case in group.cases if case.reply.tool_calls]
    return all(case.name in reasons for case in calls or group.cases)


def _about_shapes(log: RequestLog, found: list[tuple[ShapeGroup, str, str]]) -> list[str]:
    """The shapes with the most requests, and a count of the others."""
    found = sorted(found, key=lambda one: -one[0].requests)
    sentences = [
        f"{shown(log.path)}:{group.line}: the shape of this request "
        f"({percent(group.requests / log.requests)} of the log) {what}: {why}"
        for group, what, why in found[:_MOST_SHAPES]
    ]
    if rest := found[_MOST_SHAPES:]:
        share = percent(sum(group.requests for group, _, _ in rest) / log.requests)
        sentences.append(f"the same holds for {counted(len(rest), 'more shape')} ({share})")
    return sentences


def unconfirmed_failures(auditor: Auditor, results: Sequence[Result], *, strict: bool) -> list[str]:
    """Why there is no verdict, if checks only warn because the family's format may be wrong."""
    warned = {
        result.case
        for result in results
        if result.grade is Grade.FORMAT_UNCONFIRMED and (strict or result.affects != "some")
    }
    entries = [case.entry for case in auditor.cases if case.name in warned]
    failing = [one for one in entries if one.level == "required" and (strict or not one.rare)]
    if not failing:
        return []
    return [
        f"{counted(len(failing), 'case')} would fail if the family "
        f"{auditor.served.model.family.name} is right, but it is derived from an engine's source. "
        "Write the model's family file with `thinkcheck onboard`, and add --families DIR "
        "--family NAME."
    ]
