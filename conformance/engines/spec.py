"""What is known about an engine without starting it. Each engine's folder lists its `SPECS`.

Workers import this file in an engine's interpreter, so it needs only the standard library.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ParserPackage:
    """A package that only some of an engine's parsers import. It has no dependencies."""

    needed_by: str  # a file in the engine's wheel; releases that have the file need the package
    declared_as: str  # the engine's own requirement of this name is tried first
    # The fallback requirement, if the engine's own is missing or cannot be installed.
    tried: str


@dataclass(frozen=True)
class Recipe:
    """What `env create` needs to build an environment for the engine's wheel."""

    # Modules that must import before the environment counts as complete.
    modules: tuple[str, ...]
    # Packages that the engine imports, but requires only through packages that are not installed.
    undeclared: tuple[str, ...]
    # For a range of releases, requirements that override the engine's own.
    replacements: dict[str, tuple[str, ...]] = field(default_factory=dict)
    imports_torchvision: bool = False
    parser_packages: tuple[ParserPackage, ...] = ()


@dataclass(frozen=True)
class OfficialImage:
    """One of the engine's own container images. A mirror keeps the last part of its name."""

    name: str  # a regular expression for the last part of the image's name
    entry_point: tuple[str, ...]
    working_directory: str
    tag: str = ""  # the prefix of the tags of images that run the server


@dataclass(frozen=True)
class Launch:
    """How a deployment starts the engine. `audit` uses this to find the engine in a file."""

    # The usual command comes first. A command that starts with `-m` follows a Python interpreter.
    commands: tuple[tuple[str, ...], ...]
    images: tuple[OfficialImage, ...] = ()
    # A regular expression for flags that identify the engine behind an unknown entry point.
    typical_flags: str = ""
    # If set, a command starts a server only if one of its flags or variables matches this.
    model_flags: str = ""
    # If set, this finds the release in an image's tag. By default it is a number such as 1.2.3.
    release_in_tag: str = ""
    # Of the environment variables that the engine reads.
    variable_prefixes: tuple[str, ...] = ()
    honoured_variables: frozenset[str] = frozenset()  # the variables that an audit applies
    # Whether the engine searches a chat template's source, so that a stand-in does not replace it.
    reads_template_source: bool = False


@dataclass(frozen=True)
class Identity:
    """How `probe` recognises a running server, and finds its version."""

    owner: str  # the `owned_by` of its models
    version_path: str
    version_key: str
    # If true, the engine's models may have any `owned_by`. A server with an unknown owner is then
    # asked for `version_path`.
    any_owner: bool = False
    own_api: str = ""  # a probe API that only this engine is assumed to serve
    takes_template_arguments: bool = True  # if not, thinking is switched by `reasoning_effort`


@dataclass(frozen=True)
class EngineSpec:
    name: str  # as `--engine` and results name it
    engine_class: str  # `MODULE:CLASS`, relative to the folder. It is imported only when needed.
    options: tuple[str, ...] = ()  # any of `python`, `program`, `tool_parser`, `parser_command`
    front_end_of: str = ""  # for another front end of an engine, that engine's name
    recipe: Recipe | None = None
    launch: Launch | None = None
    identity: Identity | None = None
    # If the engine loads parser plugins, its `PluginTarget` as `MODULE:CLASS`.
    plugin_target: str = ""

    @property
    def product(self) -> str:
        """The engine's name in family files, package indexes and releases.yaml."""
        return self.front_end_of or self.name
