"""Whose requests a verdict is for, and which of them meet a failure."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..core.affects import LoggedShape
from ..core.results import Result
from ..suite.case_file import SharedEntry
from ..suite.clients import BundledClient, client_entries
from .request_features import (
    DEFAULT_OPTIONS,
    PAST_THE_STOP,
    STREAMED,
    WHOLE,
    api_feature,
    backend_feature,
    features_of,
)


@dataclass(frozen=True)
class Sender:
    """A client on one of its APIs, or the requests in a log that have one shape."""

    features: frozenset[str]
    cases: frozenset[str] = frozenset()  # the names of those that hold its own requests
    client: str | None = None
    logged: LoggedShape | None = None

    def unsent(self, failure: Result) -> frozenset[str]:
        """What it would have to add to its requests, to meet this failure."""
        needed = frozenset(failure.needs)
        if failure.case in self.cases:
            # Every case is sent in both ways, and to each backend.
            needed &= {STREAMED, WHOLE, backend_feature(failure.backend or "")}
        return needed - self.features


@dataclass(frozen=True)
class Audience:
    senders: Sequence[Sender]
    backends: Collection[str] = ()  # those that the user or the deployment chose
    drafts: int = 0  # the deployment's speculative tokens

    def judge(self, result: Result) -> Result:
        """A failure or a warning, with whom it affects."""
        if not result.at_fault:
            return result
        owners = [sender for sender in self.senders if result.case in sender.cases]
        if result.rare and not (owners or result.file):
            return replace(result, affects="rare")
        given = set(map(backend_feature, self.backends))
        if self.drafts:
            given.add(PAST_THE_STOP)
        unsent = {sender: sender.unsent(result) - given for sender in owners or self.senders}
        meeting = [] if result.rare else [sender for sender in unsent if not unsent[sender]]
        if not (meeting or result.file):
            api = api_feature(result.api or "chat")  # a client of this API is the nearest
            # The condition names a logged request's own fields too, such as its `stop`.
            own = frozenset(result.needs) - given
            unsent |= {sender: own - sender.features for sender in owners if sender.logged}
            fewest = min(unsent.values(), key=lambda own: (api in own, len(own), sorted(own)))
            return replace(result, affects="some", unsent=tuple(sorted(fewest)))
        return replace(
            result,
            affects="default",
            clients=tuple(dict.fromkeys(sender.client for sender in meeting if sender.client)),
            logged=tuple(sender.logged for sender in meeting if sender.logged),
        )


def client_senders(clients: Iterable[BundledClient], apis: Collection[str]) -> Iterator[Sender]:
    for client in clients:
        for api in client.apis:
            if api in apis:
                own = [e for e in client_entries() if client.name in e.clients and e.api == api]
                names = frozenset(entry.id for entry in own)
                yield Sender(DEFAULT_OPTIONS | _sent_in(own, api), names, client.name)


def any_client_of(api: str) -> Sender:
    """For an API that no bundled client uses."""
    return Sender(DEFAULT_OPTIONS | {api_feature(api)}, client=f"clients of the {api} API")


def _sent_in(entries: Iterable[SharedEntry], api: str) -> set[str]:
    return set[str]().union(*(features_of(e, e.reply.tool_calls, api) for e in entries))
