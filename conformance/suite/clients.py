"""The clients whose requests are bundled as cases."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Literal

from pydantic import Field

from ..core.errors import InputError
from ..core.text import suggestion
from .case_file import CaseFile, SharedEntry, Situation
from .cases import BUNDLED, AnyCase
from .family import Name
from .yaml_file import FileModel, read_yaml, yaml_files

CLIENT_CASES = BUNDLED / "clients"
CLIENT_LIST = CLIENT_CASES / "clients.json"  # every YAML file beside it is a case file
ID_PREFIX = "client-"  # of these cases, and of no other bundled case


class BundledClient(FileModel):
    name: Name
    apis: list[Literal["chat", "responses", "messages"]]
    evidence: Literal["captured", "source"] = Field(
        description="Whether its requests were captured, or read from its source or docs."
    )
    packages: dict[str, str] = Field(description="The captured versions, its own package first.")
    sources: list[str] = Field(description="Where its requests were read.")


class ClientList(FileModel):
    format: Literal[1]
    clients: list[BundledClient]


@cache
def load_clients() -> dict[str, BundledClient]:
    return {client.name: client for client in read_yaml(CLIENT_LIST).parse(ClientList).clients}


@cache
def client_entries() -> list[SharedEntry]:
    """The clients' requests, as they are before they are rendered for a family."""
    files = (read_yaml(path).parse(CaseFile) for path in yaml_files([CLIENT_CASES]))
    return [entry for file in files for entry in file.cases if isinstance(entry, SharedEntry)]


def apis_of(
    clients: Sequence[BundledClient], asked: Sequence[str], offered: Sequence[str], engine: str
) -> list[str]:
    """Those of the APIs in `asked` that the clients use. Each client must keep one."""
    for client in clients:
        uses = f"{client.name} uses the {' or '.join(client.apis)} API"
        if set(client.apis).isdisjoint(offered):
            raise InputError(f"{uses}, and {engine} has only: {', '.join(offered)}")
        if set(client.apis).isdisjoint(asked):
            raise InputError(f"{uses}, which --api leaves out")
    return [api for api in asked if any(api in client.apis for client in clients)]


def find_clients(names: Iterable[str]) -> list[BundledClient]:
    return [_find_client(name) for name in dict.fromkeys(names)]


def _find_client(name: str) -> BundledClient:
    known = load_clients()
    if name not in known:
        hint = suggestion(name.lower(), known) or "."
        raise InputError(f"unknown client `{name}`{hint} The clients: {', '.join(known)}")
    return known[name]


def sent_by(cases: Iterable[AnyCase], clients: Sequence[BundledClient]) -> list[AnyCase]:
    names = {client.name for client in clients}
    return [c for c in cases if isinstance(c.entry, Situation) and names & set(c.entry.clients)]


def sent_to(cases: Iterable[AnyCase], apis: Collection[str]) -> list[AnyCase]:
    """A case that names no API is sent to each."""
    return [c for c in cases if isinstance(c.entry, Situation) and c.entry.api in (None, *apis)]
