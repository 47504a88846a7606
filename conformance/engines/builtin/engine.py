"""The builtin engine: parser and backend classes, loaded into this process, and parser commands."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache
from importlib.metadata import version
from typing import Any, get_args
from weakref import WeakKeyDictionary

from ...core.command_secrets import without_secrets
from ...core.engine_id import BUILTIN, EngineId
from ...core.errors import InputError
from ...core.exchange import Capability
from ...formats.model import Model
from ...suite.family import Family, find_family
from ...suite.options import ParserCommand
from ..engine import NO_DELIMITERS, Engine, EngineSetup, Subject
from ..worker.checkout import commit_of
from ..worker.serve_command import ServerConfig
from . import SPECS
from .backends import GuardedBackend
from .command.parser import CommandParser
from .command.subject import CommandSubject
from .near_misses import refuse_misspelt_families, refuse_misspelt_members
from .registry import BACKENDS, PARSERS, Registry, reference_parser
from .scope import declared_features
from .shapes import (
    OWN_HOOKS,
    VLLM_HOOKS,
    counts_reasoning_tokens,
    derives_from_vllm,
    has_a_gate,
    members,
    parses_calls,
    shape_of,
)
from .subject import SPLITTER_CAPABILITIES, BuiltinSubject

# No engine renders the prompt here, so there is no rendering to check.
_ALL_CAPABILITIES: frozenset[Capability] = frozenset(get_args(Capability)) - {"rendering"}
_CALLS: frozenset[Capability] = frozenset({"tool_calls"})
_CAPABILITIES = _ALL_CAPABILITIES - _CALLS


class BuiltinEngine(Engine):
    runs_in_process = True

    def __init__(self, setup: EngineSetup) -> None:
        super().__init__(setup)
        self._families = setup.families
        self._parsers: dict[str, Any] = {}
        self._backends: dict[str, Any] = {}
        self._built: WeakKeyDictionary[Model, dict[str, GuardedBackend]] = WeakKeyDictionary()

    @classmethod
    def start(cls, families: Mapping[str, Family]) -> BuiltinEngine:
        return cls(EngineSetup(SPECS[0], families))

    @property
    def id(self) -> EngineId:
        return BUILTIN

    def capabilities(
        self, api: str, parser: str = "", *, closed: bool = False
    ) -> frozenset[Capability]:
        if (found := self._parsers.get(parser)) is None:
            calls = _any_parses_calls(*self._parsers.values()) or self.setup.parser_command
            return _ALL_CAPABILITIES if calls else _CAPABILITIES
        if isinstance(found, CommandParser):
            return found.capabilities
        return _capabilities_of(found, closed=closed)

    def limit(self, parser: str) -> str | None:
        """Why this parser has fewer capabilities than a class with every method."""
        if isinstance(found := self._parsers[parser], CommandParser):
            return f"it is a command that offers {', '.join(found.offers)}"
        return None if has_a_gate(found) else "it has no `is_reasoning_end`"

    def remarks(self) -> list[str]:
        lacking = [
            f"{parser} was not checked on `{name}`, whose family file this run lacks."
            for parser in self._parsers
            for name in self._declared(parser)
            if name not in self._families
        ]
        on_calls = (_remark_on_calls(*named) for named in self._parsers.items())
        return [*lacking, *filter(None, on_calls)]

    @property
    def commits(self) -> dict[str, str]:
        commit = any(map(derives_from_vllm, self._parsers.values())) and commit_of("vllm")
        return {f"vllm {version('vllm')}": commit} if commit else {}

    def registered_parsers(self) -> list[str]:
        """The parsers with an entry point, and a reference parser for each family without one."""
        named = [self.resolve_parser(name) for name in PARSERS.entries()]
        covered = {family for parser in named for family in self._declared(parser)}
        return named + [name for name in self._buildable if name not in covered]

    @cached_property
    def _buildable(self) -> dict[str, Family]:
        taken = PARSERS.entries()
        return {name: f for name, f in self._families.items() if f.closer and name not in taken}

    def resolve_parser(self, spec: str) -> str:
        if isinstance(spec, ParserCommand):
            parser = self._start_command(spec)
        elif spec in self._buildable:
            self._parsers[spec] = reference_parser(self._buildable[spec])
            return spec
        else:
            parser = _load(PARSERS, spec, self._parsers)
            refuse_misspelt_members(spec, self._parsers[parser])
        declared_features(self._parsers[parser], parser)
        declared = self._declared(parser)
        if declared and not any(name in self._families for name in declared):
            try:
                find_family(declared[0], self._families)
            except InputError as error:
                raise InputError(f"{spec}: `families` names an {error}") from None
        refuse_misspelt_families(spec, declared, self._families)
        return parser

    def loaded_parser(self, name: str) -> Any:
        """The class or the `CommandParser` that has this name in results."""
        return self._parsers[name]

    def add_parser(self, name: str, parser_class: Any) -> None:
        """Offer a class that is not on disk, such as one built for a family that was inferred."""
        self._parsers[name] = parser_class

    def _start_command(self, command: ParserCommand) -> str:
        """Start the command. It is named as it names itself, or as typed if that name is taken."""
        found = CommandParser(command)
        name = found.name
        if name in (*self._parsers, NO_DELIMITERS):
            name = without_secrets(command)
        while name in self._parsers:  # two commands may differ only in a secret
            name += "'"
        self._parsers[name] = found
        return name

    def fits(self, parser: str, family: Family) -> bool:
        takes_any = parser == NO_DELIMITERS and not family.is_framed
        declared = self._declared(parser)
        # A sibling has a reference parser of its own, built from its own file.
        is_sibling = family.sibling_of in declared and parser not in self._buildable
        return takes_any or family.name in declared or is_sibling

    def _declared(self, parser: str) -> list[str]:
        declared = getattr(self._parsers[parser], "families", None) or []
        if isinstance(declared, str):  # ("gemma4") without its comma is a string
            return [declared]
        if not isinstance(declared, list | tuple | set | frozenset):
            raise InputError(f"{parser}.families must be a tuple of family names")
        return [str(name) for name in declared]

    def resolve_backend(self, spec: str) -> str:
        return _load(BACKENDS, spec, self._backends)

    def default_backends(self, check: str) -> list[str]:
        return ["llguidance"]

    def subject(self, config: ServerConfig, model: Model) -> Subject:
        if isinstance(found := self._parsers[config.reasoning_parser], CommandParser):
            return CommandSubject(found, model)
        grammars = None if config.backend == "auto" else self.backend(config.backend, model)
        return BuiltinSubject(found, model, grammars)

    def backend(self, name: str, model: Model) -> GuardedBackend:
        built = self._built.setdefault(model, {})
        if name not in built:
            built[name] = GuardedBackend(name, self._backends[name], model)
        return built[name]

    def close(self) -> None:
        self._built.clear()
        for parser in self._parsers.values():
            if isinstance(parser, CommandParser):
                parser.close()


@lru_cache(maxsize=1)
def _any_parses_calls(*parsers: Any) -> bool:
    return any(map(parses_calls, parsers))


@lru_cache(maxsize=256)
def _capabilities_of(parser_class: Any, *, closed: bool) -> frozenset[Capability]:
    capabilities = _ALL_CAPABILITIES if has_a_gate(parser_class) else SPLITTER_CAPABILITIES | _CALLS
    if not parses_calls(parser_class):
        capabilities -= _CALLS
    if not counts_reasoning_tokens(parser_class):
        capabilities -= {"protocol"}
    if closed and has_a_gate(parser_class) and not _gets_every_stream(parser_class):
        capabilities -= {"stream", "deltas"}
    return capabilities


def _gets_every_stream(parser_class: Any) -> bool:
    """Whether the class gets the stream even after a prompt that has ended reasoning.

    As in vLLM, such a stream bypasses any other class that has `is_reasoning_end`.
    """
    asks = members(parser_class, ("parse_delta", "opens_reasoning_in_content"))
    return bool(asks) and shape_of(parser_class) != "plain"


def _remark_on_calls(name: str, parser_class: Any) -> str | None:
    if shape_of(parser_class) != "plain":
        alone = "" if parses_calls(parser_class) else ", with no tool parser"
        return (
            f"{name} was called as vLLM 0.35.0's chat API calls it{alone}. "
            "`--engine vllm` checks the server around it."
        )
    own, unused = (members(parser_class, names) for names in (OWN_HOOKS, VLLM_HOOKS))
    if own and unused:
        hooks = ", ".join(f"`{hook}`" for hook in unused)
        return f"{name} has `{own[0]}`, which vLLM never calls, so nothing used its {hooks}."
    return None


def _load(registry: Registry, spec: str, loaded: dict[str, Any]) -> str:
    """Load a class and return its name in results, which is the whole spec if two names clash."""
    found = registry.load(spec)
    name = spec.rpartition(":")[2]
    if loaded.setdefault(name, found) is not found:
        name = spec
    loaded[name] = found
    return name
