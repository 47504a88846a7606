"""The engines that thinkcheck knows, and starting one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..core.engine_id import BUILTIN
from ..core.errors import InputError
from .spec import EngineSpec, Launch, Recipe

if TYPE_CHECKING:
    from ..suite.family import Family
    from .engine import Engine

# To add an engine, add its folder here. The folder's `__init__.py` lists its `SPECS`.
FOLDERS = [".builtin", ".vllm", ".sglang", ".llama_cpp", ".ollama"]


def engine_specs() -> dict[str, EngineSpec]:
    return {spec.name: spec for _, spec in _registered()}


def find_spec(name: str) -> EngineSpec:
    specs = engine_specs()
    if name not in specs:
        raise InputError(f"engine must be one of {', '.join(specs)}, not `{name}`")
    return specs[name]


def product_of(name: str) -> str:
    """`vllm` for `vllm-rust`. A results file may also name an engine that is not known here."""
    spec = engine_specs().get(name)
    return spec.product if spec else name


def recipes() -> dict[str, Recipe]:
    """The recipe of each engine that `env create` can install."""
    return {name: spec.recipe for name, spec in engine_specs().items() if spec.recipe}


def launches() -> dict[str, Launch]:
    """How each engine that `audit` supports is started in a deployment."""
    return {name: spec.launch for name, spec in engine_specs().items() if spec.launch}


def start_engine(
    name: str,
    families: Mapping[str, Family],
    *,
    variables: Mapping[str, str] | None = None,
    **options: Any,
) -> Engine:
    """`options` are those of `EngineSetup`. One that does not apply to the engine is refused."""
    from .engine import EngineSetup

    spec = find_spec(name)
    require_options(spec, **options)
    engine_class = load_class(spec, spec.engine_class)
    engine: Engine = engine_class(EngineSetup(spec, families, variables=variables, **options))
    return engine


def load_class(spec: EngineSpec, target: str) -> Any:
    """The class that the spec names as `MODULE:CLASS`, relative to the engine's folder."""
    folder = next(folder for folder, other in _registered() if other is spec)
    module, _, class_name = target.partition(":")
    return getattr(import_module(module, folder), class_name)


def require_options(spec: EngineSpec, **options: object) -> None:
    for option, value in options.items():
        if value and option not in spec.options:
            flag = "--" + option.replace("_", "-")
            takers = [name for name, other in engine_specs().items() if option in other.options]
            if takers == [BUILTIN.name]:
                raise InputError(f"{flag} runs in no engine: leave out --engine")
            if spec.name == BUILTIN.name:
                raise InputError(f"{flag} is for {' or '.join(takers)}: give --engine too")
            raise InputError(f"{flag} is for {' or '.join(takers)}, and not for {spec.name}")


def _registered() -> Iterator[tuple[str, EngineSpec]]:
    for folder in FOLDERS:
        module = import_module(folder, __package__)
        for spec in module.SPECS:
            yield module.__name__, spec
