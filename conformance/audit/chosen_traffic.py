"""The requests that an audit's verdict is for, and the APIs that they go to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..core.errors import InputError
from ..engines.engine import Engine
from ..findings.audience import Sender, any_client_of, client_senders
from ..runner.records import own_file
from ..suite.bundled import load_client_cases
from ..suite.cases import AnyCase, load_cases
from ..suite.clients import BundledClient, apis_of, find_clients, load_clients, sent_by, sent_to
from ..suite.family import Family
from .options import AuditOptions
from .traffic.family_cases import FamilyCases, is_from_a_log
from .traffic.request_log import RequestLog


class ChosenTraffic:
    """With no `--client` and no log, the audit sends every bundled client's requests."""

    def __init__(self, options: AuditOptions, engine: Engine, family: Family) -> None:
        offered = engine.served_apis
        self._log, self.named = options.log, find_clients(options.clients)
        self.keyword = options.keyword
        is_chosen = bool(self.named or self._log)
        asked = options.apis or ["all" if is_chosen else "chat"]
        self.apis = offered if "all" in asked else list(asked)
        for api in self.apis:
            if api not in offered:
                raise InputError(f"{engine.id} has no {api} API. It has: {', '.join(offered)}")
        if options.keyword and options.apis:
            # The command that repeats a failure names its API, which some clients may not use.
            on_these = [one for one in self.named if not set(one.apis).isdisjoint(self.apis)]
            self.named = on_these if on_these or self._log else self.named
        if is_chosen:
            self.apis = self._apis_in_use(offered, str(engine.id))
        self.other_apis = [] if self._log else [api for api in offered if api not in self.apis]
        self.clients: list[BundledClient] = (
            self.named if is_chosen else list(load_clients().values())
        )
        given = _given_cases(options.case_paths, engine.setup.families, family)
        self.logged = _logged_cases(self._log, family) if self._log else None
        of_clients = sent_by(load_client_cases({family.name: family}, [family.name]), self.clients)
        of_log = self.logged.cases.values() if self.logged else ()
        self.cases: list[AnyCase] = [*sent_to(of_clients, self.apis), *of_log, *given]

    def _apis_in_use(self, offered: Sequence[str], engine: str) -> list[str]:
        of_log = sorted({one.api for one in self._log.groups if one.cases} if self._log else ())
        used = {*apis_of(self.named, self.apis, offered, engine), *of_log}
        if not (apis := [api for api in self.apis if api in used]):
            raise InputError(
                f"the log's requests go to the {' and '.join(of_log)} API, and the audit of "
                f"{engine} covers only: {', '.join(self.apis)}"
            )
        return apis

    def is_asked_for(self, case: AnyCase) -> bool:
        """Whether the user said that such requests are sent, so that the server must take them."""
        return bool(own_file(case) or is_from_a_log(case) or sent_by([case], self.named))

    def senders(self) -> Iterator[Sender]:
        yield from client_senders(self.clients, self.apis)
        if self.logged:
            yield from self.logged.senders()
            return
        for api in self.apis:
            if not any(api in client.apis for client in self.clients):
                yield any_client_of(api)


def _given_cases(
    paths: Sequence[Path], families: Mapping[str, Family], family: Family
) -> list[AnyCase]:
    loaded = load_cases(paths, {**families, family.name: family})
    given = [case for case in loaded if case.family is family]
    if paths and not given:
        raise InputError(
            f"--cases: none of the cases is for {family.name}, the family of this model"
        )
    return given


def _logged_cases(log: RequestLog, family: Family) -> FamilyCases:
    logged = FamilyCases(log, family)
    if not logged.cases:
        reason = next(iter(logged.refused.values()))
        raise InputError(f"--requests: no request can be checked: {reason}")
    return logged
